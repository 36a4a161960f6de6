package shell

import (
	"strings"

	"github.com/tfdojo/tfdojo/internal/sim/vfs"
)

func (sh *interpreter) leaveBy(how controlFlow) builtin {
	return func(args []string) int {
		sh.status = sh.count(args, sh.status) & 0xff
		sh.leave = how
		return sh.status
	}
}

func (sh *interpreter) leaveLoops(how controlFlow) builtin {
	return func(args []string) int {
		if sh.looping > 0 {
			levels := max(sh.count(args, 1), 1)
			sh.loops = min(levels, sh.looping)
			sh.leave = how
		}
		return 0
	}
}

func (sh *interpreter) eval(args []string) int {
	sh.source(strings.Join(args, " "))
	return sh.status
}

func (sh *interpreter) sourceFile(args []string) int {
	if len(args) == 0 {
		return sh.complain("source: filename argument required")
	}
	script, err := sh.process(nil).ReadInput(args[0])
	if err != nil {
		sh.complain("%s: %s", args[0], vfs.Reason(err))
		if sh.dash {
			sh.exit(2)
		}
		return 1
	}
	if len(args) > 1 {
		params := sh.params
		sh.params = args[1:]
		defer func() { sh.params = params }()
	}
	sh.source(string(script))
	if sh.leave == returning {
		sh.leave = normalFlow
	}
	return sh.status
}

func (sh *interpreter) exec(args []string) int {
	if len(args) > 0 {
		clear(sh.traps)
		status := sh.execute(args)
		sh.exit(status)
	}
	return 0
}

func (sh *interpreter) trap(args []string) int {
	if len(args) < 2 {
		return sh.notSimulated("listing traps")
	}
	for _, event := range args[1:] {
		event = strings.ToUpper(event)
		switch {
		case event == "0":
			event = "EXIT"
		case event == "ERR" && sh.dash:
			return sh.complain("trap: ERR: bad trap")
		case event == "DEBUG" || event == "RETURN":
			return sh.notSimulated("the %s trap", event)
		}
		sh.traps[event] = args[0]
		if args[0] == "-" {
			delete(sh.traps, event)
		}
	}
	return 0
}

func (sh *interpreter) runTrap(name string) {
	text := sh.traps[name]
	status := sh.status
	if text == "" {
		return
	}
	delete(sh.traps, name) // a trap does not set itself off
	sh.source(text)
	sh.traps[name] = text
	if sh.leave != exiting {
		sh.status = status
	}
}
