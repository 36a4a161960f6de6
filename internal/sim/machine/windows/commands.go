package windows

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"
)

// onlyByName is the position of an argument that has none.
const onlyByName = 9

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
	if name == "powershell" && s.depth < maxDepth {
		return s.powershell(args), true
	}
	if slices.ContainsFunc(args, func(arg string) bool { return arg == "|" || arg == ">" || strings.ContainsAny(arg, "$;") }) {
		return 1, false
	}
	var err error
	file := Path(argument(args, "-path", 0))
	switch name {
	case "echo", "write-host", "write-output":
		fmt.Fprintln(s.output, strings.Join(args, " "))
	case "hostname":
		fmt.Fprintln(s.output, s.Host.Name)
	case "whoami":
		fmt.Fprintln(s.output, s.Host.Name+`\administrator`)
	case "mkdir", "new-item":
		if name == "new-item" && !strings.EqualFold(argument(args, "-itemtype", onlyByName), "directory") {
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
		if !strings.EqualFold(argument(args, "-name", 0), "web-server") {
			return 1, false
		}
		err = s.installIIS()
		return 0, err == nil
	default:
		return 1, false
	}
	if err != nil {
		fmt.Fprintf(s.output, "%s: %v\n", name, err)
		return 1, true
	}
	return 0, true
}

func (s session) installIIS() error {
	s.Host.Sim.Sleep(time.Minute)
	s.Packages["web-server"] = true
	return s.Disk.Put("/inetpub/wwwroot/iisstart.htm", "<html><body>IIS Windows Server</body></html>\n")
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
