// Package windows runs the few PowerShell and cmd lines that set up WinRM and a first web page.
// It has no variables, pipelines or control flow: any other line is not simulated.
package windows

import (
	"io"
	"path"
	"regexp"
	"strconv"
	"strings"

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
			script += body + "\n"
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
		iis := &httpd.Server{Name: "Microsoft-IIS", User: "root", Sites: []httpd.Site{site}}
		system.Listeners[80] = guest.Listener{Owner: "w3svc", Web: iis}
	}
}

var word = regexp.MustCompile(`"[^"]*"|'[^']*'|\S+`)

// wordsOf returns a line's words without their quotes. A comment has none.
func wordsOf(line string) []string {
	words := word.FindAllString(line, -1)
	if len(words) == 0 || words[0][0] == '#' {
		return nil
	}
	for i, quoted := range words {
		if len(quoted) > 1 && strings.ContainsRune(`"'`, rune(quoted[0])) {
			words[i] = quoted[1 : len(quoted)-1]
		}
	}
	return words
}

// maxDepth is how deeply powershell may start itself.
const maxDepth = 4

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
		words := wordsOf(line)
		if len(words) == 0 {
			continue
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
