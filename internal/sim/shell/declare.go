package shell

import (
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"
)

// declaration is one operand of export, local, readonly or declare.
type declaration struct {
	name   string
	assign *syntax.Assign
}

// attributes are what the options of declare ask for.
type attributes struct {
	global, exported, readOnly, associative bool
}

// add takes in an option's letters, and reports whether each is modelled.
func (a *attributes) add(letters string) bool {
	for _, letter := range letters {
		switch letter {
		case 'g':
			a.global = true
		case 'x':
			a.exported = true
		case 'r':
			a.readOnly = true
		case 'A':
			a.associative = true
		case 'a': // assigning a list makes an indexed array anyway
		default:
			return false
		}
	}
	return true
}

func parseDeclarations(args []string) []declaration {
	var found []declaration
	for _, arg := range args {
		name, value, assigns := strings.Cut(arg, "=")
		one := declaration{name: name}
		if assigns {
			one.assign = &syntax.Assign{Name: &syntax.Lit{Value: name}, Value: wordOf(&syntax.SglQuoted{Value: value})}
		}
		found = append(found, one)
	}
	return found
}

func (sh *interpreter) declareClause(clause *syntax.DeclClause) int {
	var all []declaration
	for _, arg := range clause.Args {
		switch {
		case arg.Name == nil:
			all = append(all, parseDeclarations(sh.fields(arg.Value))...)
		case arg.Naked:
			all = append(all, declaration{name: arg.Name.Value})
		default:
			all = append(all, declaration{name: arg.Name.Value, assign: arg})
		}
	}
	return sh.declare(clause.Variant.Value, all)
}

func (sh *interpreter) declare(builtin string, all []declaration) int {
	if builtin == "local" && len(sh.frames) == 0 {
		return sh.complain("local: can only be used in a function")
	}
	if len(all) == 0 {
		return sh.notSimulated("%s with no name; env lists the environment", builtin)
	}
	var wanted attributes
	switch builtin {
	case "export":
		wanted = attributes{global: true, exported: true}
	case "readonly":
		wanted = attributes{global: true, readOnly: true}
	}
	for _, one := range all {
		switch {
		case strings.HasPrefix(one.name, "-"):
			modelled := wanted.add(one.name[1:])
			if !modelled {
				return sh.notSimulated("%s %s", builtin, one.name)
			}
		case !syntax.ValidName(one.name):
			return sh.complain("%s: `%s': not a valid identifier", builtin, one.name)
		default:
			sh.declareOne(one, wanted)
		}
	}
	return 0
}

func (sh *interpreter) declareOne(one declaration, wanted attributes) {
	old := sh.vars[one.name]
	if len(sh.frames) > 0 && !wanted.global {
		frame := sh.frames[len(sh.frames)-1]
		if _, hidden := frame[one.name]; !hidden {
			frame[one.name] = old
			if one.assign == nil {
				delete(sh.vars, one.name)
			}
		}
	}
	if wanted.associative && old.Kind != expand.Associative {
		sh.vars[one.name] = expand.Variable{Kind: expand.Associative}
	}
	if one.assign != nil {
		sh.assign(one.assign)
	}
	variable := sh.vars[one.name]
	variable.Exported = variable.Exported || wanted.exported
	variable.ReadOnly = variable.ReadOnly || wanted.readOnly
	sh.vars[one.name] = variable
}
