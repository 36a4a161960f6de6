package command

import (
	"errors"
	"flag"
	"io"
	"math"
	"slices"
	"strings"
	"time"
)

// anyNumber is no limit on a command's operands.
const anyNumber = math.MaxInt

// flags starts a command's options. unsimulated names those that Terraform has and the lab does not.
func (r *run) flags(unsimulated ...string) *flag.FlagSet {
	flags := flag.NewFlagSet(r.record.Command, flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	for _, name := range unsimulated {
		flags.BoolFunc(name, "", func(string) error { return errUnsimulated{name} })
	}
	return flags
}

type errUnsimulated struct{ name string }

func (e errUnsimulated) Error() string { return "not simulated: " + e.name }

// repeated declares an option that may be given several times.
func repeated(flags *flag.FlagSet, name, usage string) *[]string {
	var values []string
	flags.Func(name, usage, func(value string) error {
		values = append(values, value)
		return nil
	})
	return &values
}

// parse reads the options, and checks the number of operands. When ok is false, return usageExit.
func (r *run) parse(flags *flag.FlagSet, args []string, least, most int) (operands []string, ok bool) {
	err := flags.Parse(args)
	name := r.record.Command
	more := "\n\nFor more help on using this command, run:\n  terraform " + r.record.Command + " -help"
	switch {
	case errors.Is(err, flag.ErrHelp) || slices.Contains(flags.Args(), "-help"):
		r.help(flags)
	case err != nil:
		if _, option, found := strings.Cut(err.Error(), errUnsimulated{}.Error()); found {
			r.notSimulated("the option -%s of `terraform %s`", option, name)
		} else {
			r.fail("Failed to parse command-line flags", "%s%s", err, more)
		}
	case flags.NArg() > most && slices.ContainsFunc(flags.Args(), func(arg string) bool { return strings.HasPrefix(arg, "-") }):
		r.fail("Too many command line arguments", "Options must come before %q.%s", flags.Arg(0), more)
	case flags.NArg() > most:
		r.fail("Too many command line arguments", "%q is not expected here. To work in another folder, use the global -chdir option.%s", flags.Arg(most), more)
	case flags.NArg() < least:
		r.fail("Required argument missing", "Usage: terraform %s [options] %s", name, subcommands()[name].operands)
	default:
		return flags.Args(), true
	}
	return nil, false
}

func (r *run) usageExit() int { return exitFor(r.showedHelp) }

func (r *run) help(flags *flag.FlagSet) {
	r.showedHelp = true
	sub := subcommands()[r.record.Command]
	r.printf("%s\n\n  %s.\n\nOptions:\n", strings.TrimSpace("Usage: terraform "+r.record.Command+" [options] "+sub.operands), sub.summary)
	flags.VisitAll(func(option *flag.Flag) {
		value, usage := flag.UnquoteUsage(option)
		if option.DefValue == "true" {
			value = "false"
		}
		if usage != "" {
			r.printf("  %-24s %s\n", strings.TrimSuffix("-"+option.Name+"="+value, "="), usage)
		}
	})
	r.printf("  %-24s %s\n", "-no-color", "Write plain text.")
}

// locking holds the options of every command that writes state.
type locking struct {
	enabled bool
	timeout time.Duration
}

// legacyState lists the options that name state files directly.
var legacyState = []string{"state", "state-out", "backup", "backup-out"}

func lockFlags(flags *flag.FlagSet) *locking {
	l := &locking{}
	flags.BoolVar(&l.enabled, "lock", true, "Do not lock the state. This is unsafe if others may use it.")
	flags.DurationVar(&l.timeout, "lock-timeout", 0, "Wait this `DURATION` for a lock that another holds.")
	return l
}

func (r *run) inputFlag(flags *flag.FlagSet) {
	flags.BoolVar(&r.input, "input", r.input, "Do not ask for missing values. This approves nothing.")
}
