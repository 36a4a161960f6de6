package shell

import (
	"slices"
	"strings"
)

// Options is a parsed command line.
type Options struct {
	Operands []string
	// InOrder holds the options and the operands as they were given, for a tool to which that matters.
	InOrder []Argument
	values  map[string][]string
}

// Argument is an option with its value, or an operand, which has no Name.
type Argument struct{ Name, Value string }

func (o *Options) add(name string, values ...string) {
	if name == "" {
		o.Operands = append(o.Operands, values...)
	} else {
		o.values[name] = append(o.values[name], values...)
	}
	for _, value := range values {
		o.InOrder = append(o.InOrder, Argument{name, value})
	}
}

// Has reports whether an option was given. name is its first spelling.
func (o Options) Has(name string) bool { return len(o.values[name]) > 0 }

// Value is the last value of an option, or "".
func (o Options) Value(name string) string {
	if all := o.values[name]; len(all) > 0 {
		return all[len(all)-1]
	}
	return ""
}

// Values lists every value of a repeated option.
func (o Options) Values(name string) []string { return o.values[name] }

// Option is one option that a program models.
type Option struct {
	// spellings have no dashes. The first is the option's name.
	spellings  []string
	takesValue bool
}

// Flag is an option that takes no value, such as Flag("s", "silent").
func Flag(spellings ...string) Option { return Option{spellings: spellings} }

// Valued is an option that takes a value, such as Valued("o", "output").
func Valued(spellings ...string) Option { return Option{spellings: spellings, takesValue: true} }

// ParseOptions parses the arguments as GNU tools do. An option that is not among the modelled ones is not simulated.
// When ok is false the fault has been reported, and the command should return 2.
func (p *Process) ParseOptions(modelled ...Option) (options Options, ok bool) {
	return p.parseOptions(modelled, false)
}

// ParseLeadingOptions is ParseOptions for a program such as sudo, whose options end at the first operand.
func (p *Process) ParseLeadingOptions(modelled ...Option) (options Options, ok bool) {
	return p.parseOptions(modelled, true)
}

func (p *Process) parseOptions(modelled []Option, leading bool) (options Options, ok bool) {
	options.values = map[string][]string{}
	for rest := p.Args[1:]; len(rest) > 0; {
		arg := rest[0]
		rest = rest[1:]
		switch {
		case arg == "--":
			options.add("", rest...)
			return options, true
		case len(arg) > 1 && arg[0] == '-':
			rest, ok = options.take(p, modelled, arg, rest)
			if !ok {
				return options, false
			}
		case leading:
			options.add("", append([]string{arg}, rest...)...)
			return options, true
		default:
			options.add("", arg)
		}
	}
	return options, true
}

// take reads one long option or one cluster of short ones, and returns the arguments left.
func (o *Options) take(p *Process, modelled []Option, arg string, rest []string) ([]string, bool) {
	if long, isLong := strings.CutPrefix(arg, "--"); isLong {
		return o.takeLong(p, modelled, long, rest)
	}
	return o.takeShort(p, modelled, arg[1:], rest)
}

func (o *Options) takeLong(p *Process, modelled []Option, long string, rest []string) ([]string, bool) {
	spelling, value, attached := strings.Cut(long, "=")
	name, takesValue := findOption(modelled, spelling)
	switch {
	case name == "":
		p.NotSimulated("the option --%s of %s", spelling, p.Args[0])
		return nil, false
	case takesValue && !attached:
		return o.takeValue(p, name, "--"+spelling, rest)
	}
	o.add(name, value)
	return rest, true
}

func (o *Options) takeShort(p *Process, modelled []Option, letters string, rest []string) ([]string, bool) {
	for letters != "" {
		letter := letters[:1]
		letters = letters[1:]
		name, takesValue := findOption(modelled, letter)
		switch {
		case name == "":
			p.NotSimulated("the option -%s of %s", letter, p.Args[0])
			return nil, false
		case !takesValue:
			o.add(name, "")
		case letters == "":
			return o.takeValue(p, name, "-"+letter, rest)
		default:
			o.add(name, letters)
			return rest, true
		}
	}
	return rest, true
}

// takeValue gives an option the next argument as its value.
func (o *Options) takeValue(p *Process, name, typed string, rest []string) ([]string, bool) {
	if len(rest) == 0 {
		p.Fail("option %s requires an argument", typed)
		return nil, false
	}
	o.add(name, rest[0])
	return rest[1:], true
}

func findOption(modelled []Option, spelling string) (name string, takesValue bool) {
	for _, option := range modelled {
		if slices.Contains(option.spellings, spelling) {
			return option.spellings[0], option.takesValue
		}
	}
	return "", false
}
