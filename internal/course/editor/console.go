package editor

import (
	"maps"
	"slices"
	"strings"

	"github.com/tfdojo/tfdojo/internal/course/editor/protocol"
	"github.com/tfdojo/tfdojo/internal/sim/lab"
	"github.com/tfdojo/tfdojo/internal/sim/terraform/command"
)

// terraformFlags lists the flags that subcommands are commonly given.
var terraformFlags = map[string][]string{
	"init":     {"-upgrade", "-reconfigure", "-migrate-state", "-backend=false", "-lockfile=readonly", "-plugin-dir=", "-input=false"},
	"plan":     slices.Concat(planFlags, []string{"-out=", "-destroy", "-detailed-exitcode"}),
	"apply":    slices.Concat(planFlags, []string{"-auto-approve", "-destroy"}),
	"destroy":  {"-auto-approve", "-target=", "-var", "-var-file="},
	"validate": {"-json"},
	"fmt":      {"-check", "-diff", "-recursive", "-write=false"},
	"output":   {"-raw", "-json"},
	"show":     {"-json"},
	"test":     {"-filter=", "-verbose"},
}

var planFlags = []string{"-replace=", "-target=", "-var", "-var-file=", "-refresh-only", "-refresh=false", "-input=false", "-no-color"}

// CompleteCommand offers the words that the last word of a console line could become.
func CompleteCommand(request protocol.Request) protocol.Completions {
	from := strings.LastIndexAny(request.Line, " \t\n") + 1
	word := request.Line[from:]
	commandStart := strings.LastIndexAny(request.Line[:from], "|;&(\n") + 1
	before := strings.Fields(request.Line[commandStart:from])
	var offered []string
	for _, candidate := range wordsAfter(request.Files, before, word) {
		if strings.HasPrefix(candidate, word) {
			offered = append(offered, candidate)
		}
	}
	slices.Sort(offered)
	answer := protocol.Completions{From: toUnits(request.Line, from), Options: []protocol.Option{}}
	for _, label := range slices.Compact(offered) {
		answer.Options = append(answer.Options, protocol.Option{Label: label})
	}
	return answer
}

func wordsAfter(files map[string]string, before []string, word string) []string {
	switch {
	case len(before) == 0:
		return lab.Commands()
	case before[0] != "terraform":
		return slices.Collect(maps.Keys(files))
	}
	if next := subcommandsAfter(before[1:]); next != nil {
		return next
	}
	flag, _, assigned := strings.Cut(word, "=")
	switch {
	case assigned && flag == "-var-file":
		return prefixed(flag+"=", slices.Collect(maps.Keys(files)))
	case assigned:
		return prefixed(flag+"=", addresses(files))
	case strings.HasPrefix(word, "-"):
		return terraformFlags[before[1]]
	case before[1] == "output":
		var names []string
		for _, output := range declared(module(files, "."), "output") {
			names = append(names, output.Label)
		}
		return names
	}
	return addresses(files)
}

// subcommandsAfter lists the words that can go on with the name of a subcommand, such as "mv" after "state".
func subcommandsAfter(typed []string) []string {
	var next []string
	for _, name := range command.Subcommands() {
		if words := strings.Fields(name); len(words) > len(typed) && slices.Equal(words[:len(typed)], typed) {
			next = append(next, words[len(typed)])
		}
	}
	return next
}

// addresses lists the root module's resources and module calls.
func addresses(files map[string]string) []string {
	var all []string
	for _, b := range module(files, ".") {
		switch b.kind {
		case "resource":
			all = append(all, b.label(0)+"."+b.label(1))
		case "module":
			all = append(all, "module."+b.label(0))
		}
	}
	return all
}

func prefixed(prefix string, words []string) []string {
	for index := range words {
		words[index] = prefix + words[index]
	}
	return words
}
