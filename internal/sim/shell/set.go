package shell

import (
	"slices"
	"strings"
)

var optionLetters = map[rune]string{
	'e': "errexit", 'u': "nounset", 'x': "xtrace", 'f': "noglob", 'a': "allexport", 'E': "errtrace", 'v': "verbose",
}

func (sh *interpreter) set(args []string) int {
	if len(args) == 0 {
		return sh.notSimulated("set with no option; env lists the environment")
	}
	params, ok := sh.setOptions(args, "")
	if !ok {
		if sh.dash {
			sh.exit(2)
		}
		return 2
	}
	if len(params) > 0 || slices.Contains(args, "--") {
		sh.params = params
	}
	return 0
}

// setOptions reads the options of set and sh, and returns the operands. Each of the extra letters
// is an option that goes by that letter.
func (sh *interpreter) setOptions(args []string, extra string) ([]string, bool) {
	for len(args) > 0 && args[0] != "" && strings.Contains("-+", args[0][:1]) {
		flags := args[0]
		args = args[1:]
		if flags == "--" || flags == "-" {
			break
		}
		for _, letter := range flags[1:] {
			name := optionLetters[letter]
			spelled := "-" + string(letter)
			switch {
			case strings.ContainsRune(extra, letter):
				name = string(letter)
			case letter == 'o' && len(args) > 0:
				name = args[0]
				spelled = "-o " + args[0]
				args = args[1:]
				if !sh.knowsOption(name, spelled) {
					return nil, false
				}
			case !sh.knowsOption(name, spelled):
				return nil, false
			}
			sh.options[name] = flags[0] == '-'
		}
	}
	return args, true
}

func (sh *interpreter) knowsOption(name, spelled string) bool {
	bashOnly := name == "pipefail" || name == "errtrace"
	switch {
	case sh.dash && bashOnly, strings.Contains(spelled, "\r"):
		sh.complain("set: Illegal option %s", strings.ReplaceAll(spelled, "\r", "^M"))
	case bashOnly, slices.Contains([]string{"errexit", "nounset", "xtrace", "noglob", "allexport", "verbose"}, name):
		return true
	default:
		sh.notSimulated("the shell option %s", spelled)
	}
	return false
}

func (sh *interpreter) shopt(args []string) int {
	modelled := []string{"nullglob", "dotglob", "globstar", "inherit_errexit"}
	if len(args) < 2 || args[0] != "-s" && args[0] != "-u" {
		return sh.notSimulated("shopt without -s or -u")
	}
	for _, name := range args[1:] {
		if !slices.Contains(modelled, name) {
			return sh.notSimulated("the shell option %s", name)
		}
		sh.options[name] = args[0] == "-s"
	}
	return 0
}
