package shell

import (
	"slices"
	"strings"
)

// shellOption is an option of set, shopt or the shell's command line, by its name there.
type shellOption string

const (
	allexport shellOption = "allexport"
	errexit   shellOption = "errexit"
	errtrace  shellOption = "errtrace"
	noglob    shellOption = "noglob"
	nounset   shellOption = "nounset"
	pipefail  shellOption = "pipefail"
	verbose   shellOption = "verbose"
	xtrace    shellOption = "xtrace"

	dotglob        shellOption = "dotglob"
	globstar       shellOption = "globstar"
	inheritErrexit shellOption = "inherit_errexit"
	nullglob       shellOption = "nullglob"

	commandFromArgument shellOption = "c"
	commandsFromStdin   shellOption = "s"
	loginShell          shellOption = "l"
)

var (
	posixOptions = []shellOption{allexport, errexit, noglob, nounset, verbose, xtrace}
	bashOptions  = []shellOption{errtrace, pipefail}
	shoptOptions = []shellOption{dotglob, globstar, inheritErrexit, nullglob}
)

var optionLetters = map[rune]shellOption{
	'a': allexport, 'e': errexit, 'E': errtrace, 'f': noglob, 'u': nounset, 'v': verbose, 'x': xtrace,
}

// startupOptionLetters are those that the shell's command line takes and set does not.
var startupOptionLetters = map[rune]shellOption{'c': commandFromArgument, 's': commandsFromStdin, 'l': loginShell}

func (sh *interpreter) set(args []string) int {
	if len(args) == 0 {
		return sh.notSimulated("set with no option; env lists the environment")
	}
	params, ok := sh.setOptions(args, nil)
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

// setOptions reads the options of set and sh, with any extra letters, and returns the operands.
func (sh *interpreter) setOptions(args []string, extra map[rune]shellOption) ([]string, bool) {
	for len(args) > 0 && (strings.HasPrefix(args[0], "-") || strings.HasPrefix(args[0], "+")) {
		cluster := args[0]
		args = args[1:]
		if cluster == "--" || cluster == "-" {
			break
		}
		on := cluster[0] == '-'
		for _, letter := range cluster[1:] {
			if option, isExtra := extra[letter]; isExtra {
				sh.options[option] = on
				continue
			}
			option := optionLetters[letter]
			spelled := "-" + string(letter)
			if letter == 'o' && len(args) > 0 {
				option = shellOption(args[0])
				spelled = "-o " + args[0]
				args = args[1:]
			}
			if !sh.checkOption(option, spelled) {
				return nil, false
			}
			sh.options[option] = on
		}
	}
	return args, true
}

// checkOption reports an option that this shell lacks, and returns whether it has it.
func (sh *interpreter) checkOption(option shellOption, spelled string) bool {
	bashOnly := slices.Contains(bashOptions, option)
	switch {
	case sh.dash && bashOnly, strings.Contains(spelled, "\r"):
		sh.complain("set: Illegal option %s", strings.ReplaceAll(spelled, "\r", "^M"))
	case bashOnly, slices.Contains(posixOptions, option):
		return true
	default:
		sh.notSimulated("the shell option %s", spelled)
	}
	return false
}

func (sh *interpreter) shopt(args []string) int {
	if len(args) < 2 || args[0] != "-s" && args[0] != "-u" {
		return sh.notSimulated("shopt without -s or -u")
	}
	for _, name := range args[1:] {
		option := shellOption(name)
		if !slices.Contains(shoptOptions, option) {
			return sh.notSimulated("the shell option %s", name)
		}
		sh.options[option] = args[0] == "-s"
	}
	return 0
}
