package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

const preamble = `tfdojo includes the software below, each part under its own licence. The source of each is
published under the name and version given.

The resource and data source schemas are generated from the Terraform providers aws, null, random,
local and cloudinit (github.com/hashicorp/terraform-provider-NAME), which are under the Mozilla
Public License 2.0. That licence's text stands below, with github.com/hashicorp/hcl/v2.
`

var licenceFile = regexp.MustCompile(`(?i)^(licen[sc]e|copying|notice)([-.].*)?$`)

// notices gathers the licences of all that is linked into the target's binary or bundled into static/.
func notices(target []string) ([]byte, error) {
	folders, err := goModules(target)
	if err != nil {
		return nil, err
	}
	if err := addBrowserPackages(folders); err != nil {
		return nil, err
	}
	text := bytes.NewBufferString(preamble)
	for _, name := range slices.Sorted(maps.Keys(folders)) {
		licence, err := licences(folders[name])
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		fmt.Fprintf(text, "\n%s\n%s\n\n%s", strings.Repeat("=", 80), name, licence)
	}
	return text.Bytes(), nil
}

func goModules(target []string) (map[string]string, error) {
	root, err := goTool(nil, "env", "GOROOT")
	if err != nil {
		return nil, err
	}
	const format = "{{with .Module}}{{if not .Main}}{{.Path}} {{.Version}}\t{{.Dir}}{{end}}{{end}}"
	listing, err := goTool(target, "list", "-deps", "-f", format, "./cmd/tfdojo")
	folders := map[string]string{"The Go standard library": root}
	for line := range strings.SplitSeq(listing, "\n") {
		if name, dir, ok := strings.Cut(line, "\t"); ok {
			folders[name] = dir
		}
	}
	return folders, err
}

func addBrowserPackages(folders map[string]string) error {
	data, err := os.ReadFile("web/client/package-lock.json")
	if err != nil {
		return err
	}
	var lock struct {
		Packages map[string]struct {
			Version string
			Dev     bool
		}
	}
	err = json.Unmarshal(data, &lock)
	for dir, entry := range lock.Packages {
		if dir != "" && !entry.Dev {
			folders["npm "+strings.TrimPrefix(dir, "node_modules/")+" "+entry.Version] = filepath.Join("web/client", dir)
		}
	}
	return err
}

func licences(dir string) (all []byte, err error) {
	entries, err := os.ReadDir(dir)
	for _, entry := range entries {
		if licenceFile.MatchString(entry.Name()) && !entry.IsDir() {
			text, err := os.ReadFile(filepath.Join(dir, entry.Name()))
			if err != nil {
				return nil, err
			}
			all = append(all, text...)
		}
	}
	if err == nil && all == nil {
		err = fmt.Errorf("no licence file in %s", dir)
	}
	return all, err
}
