package httpd

import (
	"errors"
	"fmt"
	"strings"

	"github.com/tfdojo/tfdojo/internal/sim/vfs"
)

// Apache loads the files that match the patterns, in order. The error is Apache's own complaint,
// or Unmodelled.
func Apache(disk *vfs.FS, patterns ...string) ([]Site, error) {
	config := apacheConfig{main: Site{Rule: Rule{Root: "/var/www/html", Index: []string{"index.html"}}}}
	config.current = &config.main
	for _, pattern := range patterns {
		for _, file := range glob(disk, pattern) {
			if err := config.readFile(disk, file); err != nil {
				return nil, err
			}
		}
	}
	if len(config.ports) == 0 {
		return nil, errors.New("no listening sockets available, shutting down")
	}
	var sites []Site
	for _, port := range config.ports {
		for _, host := range config.hosts {
			if host.Port == port {
				sites = append(sites, *host)
			}
		}
		config.main.Port = port
		sites = append(sites, config.main)
	}
	return sites, nil
}

type apacheConfig struct {
	ports   []int
	main    Site
	hosts   []*Site
	current *Site
}

func (c *apacheConfig) readFile(disk *vfs.FS, file string) error {
	data, err := disk.ReadFile(file)
	if err != nil {
		return fmt.Errorf("could not open configuration file %s: %s", file, vfs.Reason(err))
	}
	for line := range strings.Lines(string(data)) {
		words := strings.Fields(strings.Trim(line, " \t\r\n<>"))
		if err := c.read(words); err != nil {
			return err
		}
	}
	return nil
}

func (c *apacheConfig) read(words []string) error {
	if len(words) == 0 || words[0][0] == '#' {
		return nil
	}
	name := strings.ToLower(words[0])
	value := strings.Trim(words[len(words)-1], `"`)
	switch name {
	case "listen", "virtualhost":
		port, err := portOf(value)
		if err != nil {
			return fmt.Errorf("syntax error: %s needs a port", words[0])
		}
		if name == "listen" {
			c.ports = append(c.ports, port)
			break
		}
		c.current = &Site{Port: port, Rule: c.main.Rule}
		c.hosts = append(c.hosts, c.current)
	case "/virtualhost":
		c.current = &c.main
	case "documentroot":
		c.current.Rule.Root = value
	case "directoryindex":
		c.current.Rule.Index = words[1:]
	case "servername", "serveralias":
		c.current.Names = append(c.current.Names, words[1:]...)
	case "serveradmin", "errorlog", "customlog", "loglevel", "directory", "/directory", "options", "allowoverride":
		// These tune things that the lab cannot observe.
	default:
		if name != "require" || value != "granted" {
			return Unmodelled(fmt.Sprintf("the Apache directive %q", words[0]))
		}
	}
	return nil
}
