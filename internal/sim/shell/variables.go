package shell

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"

	"github.com/tfdojo/tfdojo/internal/sim/vfs"
)

func text(value string) expand.Variable {
	return expand.Variable{Set: true, Kind: expand.String, Str: value}
}

func list(items []string) expand.Variable {
	return expand.Variable{Set: true, Kind: expand.Indexed, List: append([]string{}, items...)}
}

// Get gives the expander a variable or a special parameter.
func (sh *interpreter) Get(name string) expand.Variable {
	switch name {
	case "@", "*":
		return list(sh.params)
	case "#":
		return text(strconv.Itoa(len(sh.params)))
	case "?":
		return text(strconv.Itoa(sh.status))
	case "$":
		return text(strconv.Itoa(shellPID))
	case "!":
		return text(strconv.Itoa(shellPID + len(sh.jobs)))
	case "0":
		return text(sh.script)
	case "PWD":
		return text(sh.dir)
	case "PPID":
		return text("1")
	}
	if number, err := strconv.Atoi(name); err == nil && number > 0 && number <= len(sh.params) {
		return text(sh.params[number-1])
	}
	// Left unanswered, ~user would be looked up on the host.
	if user, ok := strings.CutPrefix(name, "HOME "); ok {
		return text(vfs.Home(user))
	}
	if variable, ok := sh.vars[name]; ok || sh.dash {
		return variable
	}
	return sh.bashVariable(name)
}

func (sh *interpreter) bashVariable(name string) expand.Variable {
	switch name {
	case "RANDOM":
		return text(strconv.Itoa(sh.sim().Rand().IntN(1 << 15)))
	case "SECONDS":
		return text(strconv.Itoa(int((sh.sim().Elapsed() - sh.began).Seconds())))
	case "UID", "EUID":
		if sh.user == vfs.Root {
			return text("0")
		}
		return text("1000")
	case "HOSTNAME":
		return text(sh.host.Name)
	case "LINENO":
		return text(strconv.Itoa(int(sh.line)))
	case "PIPESTATUS":
		return list(sh.pipeStatus)
	case "BASH_SOURCE":
		return list([]string{sh.script})
	case "BASH_VERSION":
		return text("5.2.21(1)-release")
	}
	return expand.Variable{}
}

// Each visits the variables by name.
func (sh *interpreter) Each(visit func(string, expand.Variable) bool) {
	for _, name := range slices.Sorted(maps.Keys(sh.vars)) {
		if !visit(name, sh.vars[name]) {
			return
		}
	}
}

// Set changes a variable's value and keeps its attributes.
func (sh *interpreter) Set(name string, value expand.Variable) error {
	old := sh.vars[name]
	if old.ReadOnly {
		return fmt.Errorf("%s: readonly variable", name)
	}
	if name == "SECONDS" && !sh.dash {
		sh.began = sh.sim().Elapsed()
		return nil
	}
	value.Exported = old.Exported || sh.options[allexport]
	sh.vars[name] = value
	return nil
}

func (sh *interpreter) setString(name, value string) {
	err := sh.Set(name, text(value))
	sh.exitOnError(err)
}

func (sh *interpreter) setList(name string, items []string) {
	err := sh.Set(name, list(items))
	sh.exitOnError(err)
}

func (sh *interpreter) environment() map[string]string {
	env := make(map[string]string, len(sh.vars))
	for name, variable := range sh.vars {
		if variable.Exported && variable.Set && variable.Kind == expand.String {
			env[name] = variable.Str
		}
	}
	return env
}

func (sh *interpreter) assign(a *syntax.Assign) {
	err := sh.Set(a.Name.Value, sh.assigned(a))
	sh.exitOnError(err)
}

// assigned is the value that a gives its variable.
func (sh *interpreter) assigned(a *syntax.Assign) expand.Variable {
	old := sh.vars[a.Name.Value]
	if a.Array == nil {
		value := sh.expandWith(expand.AssignValue, a.Value)
		if a.Index != nil {
			return sh.withElement(old, a.Index, value)
		}
		if a.Append {
			value = old.String() + value
		}
		return text(value)
	}
	if !a.Append {
		old = expand.Variable{Kind: old.Kind}
	}
	old.Set = true
	if old.Kind != expand.Associative {
		old = list(old.List)
	}
	for _, element := range a.Array.Elems {
		if element.Index != nil {
			old = sh.withElement(old, element.Index, sh.expandWith(expand.Literal, element.Value))
		} else {
			old.List = append(old.List, sh.fields(element.Value)...)
		}
	}
	return old
}

func (sh *interpreter) withElement(array expand.Variable, index syntax.ArithmExpr, value string) expand.Variable {
	if key, ok := index.(*syntax.Word); ok && array.Kind == expand.Associative {
		entries := map[string]string{}
		maps.Copy(entries, array.Map)
		entries[sh.expandWith(expand.Literal, key)] = value
		return expand.Variable{Set: true, Kind: expand.Associative, Map: entries}
	}
	array = list(array.List)
	switch at := sh.arithmetic(index); {
	case at == len(array.List):
		array.List = append(array.List, value)
	case at >= 0 && at < len(array.List):
		array.List[at] = value
	default:
		sh.notSimulated("a shell array with gaps")
	}
	return array
}

func (sh *interpreter) unset(args []string) int {
	for _, name := range args {
		switch {
		case sh.vars[name].ReadOnly:
			return sh.complain("unset: %s: cannot unset: readonly variable", name)
		case strings.Contains(name, "["):
			return sh.notSimulated("unset of one element")
		case args[0] == "-f":
			delete(sh.functions, name)
		default:
			delete(sh.vars, name)
		}
	}
	return 0
}

// restore brings back the variables that locals or temporary assignments hid.
func (sh *interpreter) restore(hidden map[string]expand.Variable) {
	for name, variable := range hidden {
		sh.vars[name] = variable
		if !variable.Declared() {
			delete(sh.vars, name)
		}
	}
}
