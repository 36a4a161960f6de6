package shell

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"
)

// call runs a simple command.
func (sh *interpreter) call(cmd *syntax.CallExpr) {
	sh.substituted = 0
	args := sh.arguments(cmd.Args)
	// Assignments in front of a command are exported to it, and last only as long as it runs.
	temporary := len(args) > 0
	hidden := map[string]expand.Variable{}
	var traced []string
	for _, assign := range cmd.Assigns {
		name := assign.Name.Value
		if _, seen := hidden[name]; temporary && !seen {
			hidden[name] = sh.vars[name]
		}
		sh.assign(assign)
		variable := sh.vars[name]
		if temporary {
			variable.Exported = true
		}
		if name != "SECONDS" {
			sh.vars[name] = variable
		}
		traced = append(traced, name+"="+variable.String())
	}
	defer sh.restore(hidden)
	if sh.leave != normalFlow {
		return
	}
	sh.trace(traced, args)
	status := sh.substituted
	if len(args) > 0 {
		status = sh.dispatch(args)
	}
	sh.setStatus(status)
	sh.pipeStatus = []string{strconv.Itoa(sh.status)}
}

// arguments expands a command's words. In sh, export is no keyword, yet NAME=$value stays one word.
func (sh *interpreter) arguments(words []*syntax.Word) []string {
	if len(words) == 0 || !slices.Contains([]string{"export", "local", "readonly"}, words[0].Lit()) {
		return sh.fields(words...)
	}
	var args []string
	for _, word := range words {
		if start, ok := word.Parts[0].(*syntax.Lit); ok && strings.Contains(start.Value, "=") {
			args = append(args, sh.expandWith(expand.Literal, word))
		} else {
			args = append(args, sh.fields(word)...)
		}
	}
	return args
}

func (sh *interpreter) trace(assigned, args []string) {
	if !sh.options[xtrace] {
		return
	}
	for _, arg := range args {
		if !sh.dash && (arg == "" || strings.ContainsAny(arg, " \t\n'\"$*?[]<>|&;()")) {
			arg = Quote(arg)
		}
		assigned = append(assigned, arg)
	}
	fmt.Fprintf(sh.streams.writer(2), "+ %s\n", strings.Join(assigned, " "))
}

func (sh *interpreter) dispatch(args []string) int {
	body := sh.functions[args[0]]
	if body == nil {
		return sh.execute(args)
	}
	if !sh.descend() {
		return 1
	}
	params := sh.params
	locals := map[string]expand.Variable{}
	sh.params = args[1:]
	sh.frames = append(sh.frames, locals)
	sh.stmt(body)
	if sh.leave == returning {
		sh.leave = normalFlow
	}
	sh.restore(locals)
	sh.params = params
	sh.frames = sh.frames[:len(sh.frames)-1]
	sh.depth--
	return sh.status
}

// execute runs a builtin or a program.
func (sh *interpreter) execute(args []string) int {
	if builtin := sh.builtin(args[0]); builtin != nil {
		return builtin(args[1:])
	}
	p := sh.process(args)
	return p.launch(func(name, reason string) {
		if sh.dash && reason == commandNotFound {
			reason = "not found"
		}
		sh.complain("%s: %s", name, reason)
	})
}

func (sh *interpreter) process(args []string) *Process {
	return &Process{
		Host:        sh.host,
		Args:        args,
		Env:         sh.environment(),
		Dir:         sh.dir,
		User:        sh.user,
		Stdin:       sh.streams.stdin(),
		Stdout:      sh.streams.writer(1),
		Stderr:      sh.streams.writer(2),
		Terminal:    sh.terminal,
		Background:  sh.detached,
		OnCreate:    sh.onCreate,
		depth:       sh.depth,
		umask:       sh.umask,
		descriptors: &sh.streams,
	}
}
