// Package windows runs the few PowerShell and cmd lines that set up WinRM and a first web page.
// It has no variables, pipelines or control flow: any other line is not simulated.
package windows

import (
	"cmp"
	"fmt"
	"io"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tfdojo/tfdojo/internal/sim/machine/guest"
	"github.com/tfdojo/tfdojo/internal/sim/machine/httpd"
)

// The ports of WinRM.
const (
	HTTPPort  = 5985
	HTTPSPort = 5986
)

// Path is where a Windows path lies on the virtual disk.
func Path(name string) string {
	name = strings.ReplaceAll(name, `\`, "/")
	if len(name) > 1 && name[1] == ':' {
		name = name[2:]
	} else if !strings.HasPrefix(name, "/") {
		name = "/Users/Administrator/" + name
	}
	return path.Clean("/" + name)
}

// Script returns what user data holds between <powershell> or <script> tags.
func Script(userData string) (script string, ok bool) {
	for _, tag := range []string{"script", "powershell"} {
		if _, rest, opened := strings.Cut(userData, "<"+tag+">"); opened {
			body, _, closed := strings.Cut(rest, "</"+tag+">")
			script = script + body + "\n"
			ok = ok || closed
		}
	}
	return script, ok
}

// OpenPorts starts the listeners that the system's settings call for.
func OpenPorts(system *guest.System) {
	system.Listeners[HTTPPort] = guest.Listener{Owner: "winrm"}
	if system.WinRM.HTTPS {
		system.Listeners[HTTPSPort] = guest.Listener{Owner: "winrm"}
	}
	if system.Packages["web-server"] {
		site := httpd.Site{Port: 80, Rule: httpd.Rule{Root: "/inetpub/wwwroot", Index: []string{"index.html", "iisstart.htm"}}}
		system.Listeners[80] = guest.Listener{Owner: "w3svc", Web: &httpd.Server{Name: "Microsoft-IIS", User: "root", Sites: []httpd.Site{site}}}
	}
}

var word = regexp.MustCompile(`"[^"]*"|'[^']*'|\S+`)

type session struct {
	*guest.Guest
	output io.Writer
	depth  int
}

// Run runs a script and returns its exit status.
func Run(g *guest.Guest, script string, output io.Writer) int {
	defer OpenPorts(g.System)
	return session{Guest: g, output: output}.run(script)
}

func (s session) run(script string) (exit int) {
	script = strings.NewReplacer("`\r\n", " ", "`\n", " ").Replace(script)
	for line := range strings.Lines(script) {
		words := word.FindAllString(line, -1)
		if len(words) == 0 || words[0][0] == '#' {
			continue
		}
		for i, quoted := range words {
			if len(quoted) > 1 && strings.ContainsRune(`"'`, rune(quoted[0])) {
				words[i] = quoted[1 : len(quoted)-1]
			}
		}
		name := strings.TrimSuffix(strings.ToLower(words[0]), ".exe")
		if name == "exit" {
			exit, _ = strconv.Atoi(words[len(words)-1])
			return exit
		}
		known := s.configure(name, words, strings.ToLower(line))
		exit = 0
		if !known {
			exit, known = s.command(name, words[1:])
		}
		if !known {
			s.Host.Sim.NotSimulated("the Windows command %q", strings.TrimSpace(line))
			return 1
		}
	}
	return exit
}

// configure carries out a line that sets up WinRM, and reports whether it was one.
func (s session) configure(name string, words []string, line string) bool {
	has := func(parts ...string) bool {
		return !slices.ContainsFunc(parts, func(part string) bool { return !strings.Contains(line, part) })
	}
	settings := &s.WinRM
	switch {
	case name == "net" && len(words) == 4 && has(" user ", "administrator"):
		settings.Password = words[3]
	case name == "winrm" && has("create", "https"), name == "new-item" && has("wsman:", "https"):
		settings.HTTPS = true
	case (name == "winrm" || name == "set-item") && has("service", "basic"):
		settings.Basic = has("true")
	case (name == "winrm" || name == "set-item") && has("service", "allowunencrypted"):
		settings.Unencrypted = has("true")
	case name == "netsh" && has("advfirewall"), name == "new-netfirewallrule":
		settings.HTTPOpen = settings.HTTPOpen || has("5985") || has("state off")
		settings.HTTPSOpen = settings.HTTPSOpen || has("5986") || has("state off")
	default:
		return name == "winrm" || name == "enable-psremoting" || name == "set-executionpolicy" || name == "$erroractionpreference" ||
			has("new-selfsignedcertificate") || name == "set-item" && has("wsman:") ||
			has("winrm") && slices.Contains([]string{"net", "sc", "restart-service", "start-service", "stop-service", "set-service"}, name)
	}
	return true
}

// argument returns a named argument, or else the one at a position among those with no name.
func argument(args []string, name string, position int) string {
	var unnamed []string
	for i := 0; i < len(args); i++ {
		switch flag := strings.ToLower(args[i]); {
		case flag == name && i+1 < len(args):
			return args[i+1]
		case flag == "-force" || flag == "-includemanagementtools":
		case strings.HasPrefix(flag, "-"):
			i++
		default:
			unnamed = append(unnamed, args[i])
		}
	}
	if position < len(unnamed) {
		return unnamed[position]
	}
	return ""
}

func (s session) command(name string, args []string) (exit int, known bool) {
	if name == "powershell" && s.depth < 4 {
		return s.powershell(args), true
	}
	if slices.ContainsFunc(args, func(arg string) bool { return arg == "|" || arg == ">" || strings.ContainsAny(arg, "$;") }) {
		return 1, false
	}
	var err error
	switch file := Path(argument(args, "-path", 0)); name {
	case "echo", "write-host", "write-output":
		fmt.Fprintln(s.output, strings.Join(args, " "))
	case "hostname":
		fmt.Fprintln(s.output, s.Host.Name)
	case "whoami":
		fmt.Fprintln(s.output, s.Host.Name+`\administrator`)
	case "mkdir", "new-item":
		if name == "new-item" && !strings.EqualFold(argument(args, "-itemtype", 9), "directory") {
			return 1, false
		}
		err = s.Disk.MkdirAll(file, 0o755)
	case "set-content":
		err = s.Disk.WriteFile(file, []byte(argument(args, "-value", 1)+"\r\n"), 0o644)
	case "get-content", "type":
		var data []byte
		data, err = s.Disk.ReadFile(file)
		fmt.Fprint(s.output, string(data))
	case "install-windowsfeature", "add-windowsfeature":
		return 0, strings.EqualFold(argument(args, "-name", 0), "web-server") && s.installIIS()
	default:
		return 1, false
	}
	if err != nil {
		fmt.Fprintf(s.output, "%s: %v\n", name, err)
		return 1, true
	}
	return 0, true
}

func (s session) installIIS() bool {
	s.Host.Sim.Sleep(time.Minute)
	s.Packages["web-server"] = true
	return s.Disk.Put("/inetpub/wwwroot/iisstart.htm", "<html><body>IIS Windows Server</body></html>\n") == nil
}

func (s session) powershell(args []string) int {
	s.depth++
	for len(args) > 1 && strings.HasPrefix(args[0], "-") {
		flag := strings.ToLower(args[0])
		args = args[1:]
		if flag == "-executionpolicy" {
			args = args[1:]
		}
		if flag != "-file" {
			continue
		}
		script, err := s.Disk.ReadFile(Path(args[0]))
		if err != nil {
			fmt.Fprintf(s.output, "The file %s does not exist.\n", args[0])
			return 1
		}
		return s.run(string(script))
	}
	return s.run(cmp.Or(strings.Join(args, " "), "exit 0"))
}
