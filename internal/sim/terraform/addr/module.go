package addr

import (
	"cmp"
	"strconv"
	"strings"
)

// Module is an instance of a module, as Terraform prints it: module.app["blue"].module.dns.
// Without keys it also names a module call in the configuration. Make one with Child or a Parse function.
type Module string

// Root is the root module.
const Root Module = ""

// Step is one module call on the way from the root.
type Step struct {
	Name string
	Key  Key
}

func (m Module) String() string { return string(m) }

// Join puts the module in front of an address within it.
func (m Module) Join(local string) string {
	if m == Root {
		return local
	}
	if local == "" {
		return string(m)
	}
	return string(m) + "." + local
}

// Child is an instance of a module that this one calls.
func (m Module) Child(name string, key Key) Module {
	return Module(m.Join("module." + name + key.String()))
}

// Path builds a module from its steps.
func Path(steps []Step) Module {
	module := Root
	for _, step := range steps {
		module = module.Child(step.Name, step.Key)
	}
	return module
}

// Steps lists the calls that lead here, outermost first.
func (m Module) Steps() []Step {
	var steps []Step
	for rest := string(m); rest != ""; {
		var step Step
		step, rest = firstStep(rest)
		steps = append(steps, step)
	}
	return steps
}

var unescapeTemplate = strings.NewReplacer("$${", "${", "%%{", "%{")

func firstStep(text string) (step Step, rest string) {
	text = strings.TrimPrefix(text, "module.")
	end := strings.IndexAny(text, ".[")
	if end < 0 {
		return Step{Name: text}, ""
	}
	step.Name = text[:end]
	rest = text[end+1:]
	if text[end] == '.' {
		return step, rest
	}
	if quoted, err := strconv.QuotedPrefix(rest); err == nil {
		name, _ := strconv.Unquote(quoted)
		step.Key = StringKey(unescapeTemplate.Replace(name))
		return step, strings.TrimPrefix(rest[len(quoted)+1:], ".")
	}
	digits, rest, _ := strings.Cut(rest, "]")
	index, _ := strconv.Atoi(digits)
	step.Key = IntKey(index)
	return step, strings.TrimPrefix(rest, ".")
}

// Static drops every key.
func (m Module) Static() Module {
	if !strings.Contains(string(m), "[") {
		return m
	}
	static := Root
	for _, step := range m.Steps() {
		static = static.Child(step.Name, NoKey)
	}
	return static
}

// Contains reports whether other is this module instance or lies within it.
func (m Module) Contains(other Module) bool {
	rest, ok := strings.CutPrefix(string(other), string(m))
	return ok && (m == Root || rest == "" || rest[0] == '.')
}

// Compare orders modules as Terraform lists them: shallow ones first.
func (m Module) Compare(other Module) int {
	if m == other {
		return 0
	}
	mine := m.Steps()
	theirs := other.Steps()
	order := cmp.Compare(len(mine), len(theirs))
	for i := 0; order == 0 && i < len(mine); i++ {
		order = cmp.Or(cmp.Compare(mine[i].Name, theirs[i].Name), mine[i].Key.Compare(theirs[i].Key))
	}
	return order
}
