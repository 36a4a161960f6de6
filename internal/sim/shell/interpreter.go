package shell

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"
	"time"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"

	"github.com/tfdojo/tfdojo/internal/sim"
	"github.com/tfdojo/tfdojo/internal/sim/vfs"
)

// interpreter is one shell process.
type interpreter struct {
	host     *Host
	user     string
	dir      string
	dirStack []string
	umask    fs.FileMode
	onCreate func(name string)
	began    time.Duration // when $SECONDS was 0
	terminal bool
	detached bool
	depth    int
	// dash is Ubuntu's /bin/sh, which has none of Bash's additions.
	dash bool
	// script is $0. It is empty at the console, where messages carry no line.
	script string
	line   uint
	params []string

	vars      map[string]expand.Variable
	frames    []map[string]expand.Variable // for each running function, what its locals hide
	functions map[string]*syntax.Stmt
	options   map[shellOption]bool
	traps     map[string]string
	streams   streams
	closers   []func()
	jobs      []*job

	status     int
	pipeStatus []string
	// substituted is the status of the statement's last command substitution.
	substituted int
	// tested is above zero inside a condition, where set -e does not apply.
	tested  int
	leave   controlFlow
	looping int // how many loops are running
	loops   int // how many loops a break or continue has yet to leave
}

// controlFlow says why the statements that follow are being skipped.
type controlFlow int

const (
	normalFlow controlFlow = iota
	breaking
	continuing
	returning
	exiting
)

const maxDepth = 200

func newInterpreter(p *Process, dash bool, script string) *interpreter {
	sh := &interpreter{
		host:      p.Host,
		user:      p.User,
		dir:       p.Dir,
		umask:     p.umask,
		onCreate:  p.OnCreate,
		began:     p.Sim().Elapsed(),
		terminal:  p.Terminal,
		detached:  p.Background,
		depth:     p.depth,
		dash:      dash,
		script:    script,
		vars:      make(map[string]expand.Variable, len(p.Env)),
		functions: map[string]*syntax.Stmt{},
		options:   map[shellOption]bool{},
		traps:     map[string]string{},
		streams:   streams{{reader: p.Stdin}, {writer: p.Stdout}, {writer: p.Stderr}},
	}
	for name, value := range p.Env {
		sh.vars[name] = expand.Variable{Set: true, Exported: true, Kind: expand.String, Str: value}
	}
	return sh
}

func (sh *interpreter) sim() *sim.Sim { return sh.host.Sim }

// files is the disk, with the rights of the shell's user.
func (sh *interpreter) files() *vfs.FS { return sh.host.Files.As(sh.user) }

func (sh *interpreter) subshell() *interpreter {
	sub := *sh
	sub.vars = maps.Clone(sh.vars)
	sub.functions = maps.Clone(sh.functions)
	sub.options = maps.Clone(sh.options)
	sub.frames = slices.Clone(sh.frames)
	for i, frame := range sub.frames {
		sub.frames[i] = maps.Clone(frame)
	}
	sub.traps = map[string]string{}
	sub.closers = nil
	sub.jobs = nil
	sub.depth++
	delete(sub.options, commandFromArgument)
	return &sub
}

// finish ends the shell and returns its status.
func (sh *interpreter) finish() int {
	sh.leave = normalFlow
	sh.runTrap("EXIT")
	for _, closer := range slices.Backward(sh.closers) {
		closer()
	}
	return sh.status
}

// source runs text statement by statement, so that what comes before a syntax error takes effect.
func (sh *interpreter) source(text string) {
	if !sh.descend() {
		return
	}
	defer func() { sh.depth-- }()
	language := syntax.LangBash
	if sh.dash {
		language = syntax.LangPOSIX
		text = asDashReads(text)
	}
	empty := true
	for stmt, err := range syntax.NewParser(syntax.Variant(language)).StmtsSeq(strings.NewReader(text)) {
		empty = false
		if err != nil {
			sh.syntaxError(err)
			return
		}
		sh.stmt(stmt)
		if sh.leave != normalFlow {
			return
		}
	}
	if empty {
		sh.status = 0
	}
}

// asDashReads spells out the Bash syntax that dash misreads and the parser would refuse:
// [[ is a command that is not found, and &> is & and then >.
func asDashReads(text string) string {
	for strings.Contains(text, "[[") || strings.Contains(text, "&>") {
		_, err := syntax.NewParser(syntax.Variant(syntax.LangPOSIX)).Parse(strings.NewReader(text), "")
		bashism, ok := errors.AsType[syntax.LangError](err)
		if !ok {
			break
		}
		before := text[:bashism.Pos.Offset()]
		from := text[bashism.Pos.Offset():]
		switch {
		case strings.HasPrefix(from, "[["):
			text = before + `\` + from
		case strings.HasPrefix(from, "&>"):
			text = before + "& " + from[1:]
		default:
			return text
		}
	}
	return text
}

// descend counts one more level of calls, or ends the shell if there are too many. The caller undoes it.
func (sh *interpreter) descend() bool {
	if sh.depth >= maxDepth {
		sh.sim().TooLarge("scripts and functions that call each other more than %d deep", maxDepth)
		sh.exit(1)
		return false
	}
	sh.depth++
	return true
}

func (sh *interpreter) syntaxError(err error) {
	if bashism, ok := errors.AsType[syntax.LangError](err); ok && sh.dash {
		sh.line = bashism.Pos.Line()
		sh.complain("Syntax error: %s: this needs Bash, and /bin/sh is not Bash here", bashism.Feature)
	} else if bad, ok := errors.AsType[syntax.ParseError](err); ok {
		sh.line = bad.Pos.Line()
		sh.complain("syntax error: %s", bad.Text)
	} else {
		sh.complain("syntax error: %s", err)
	}
	sh.exit(2)
}

func (sh *interpreter) exit(status int) {
	sh.status = status
	sh.leave = exiting
}

// faultStatus is Bash's status for a fault of the shell's own. dash has one for them all.
func (sh *interpreter) faultStatus(bash int) int {
	if sh.dash {
		return 2
	}
	return bash
}

func (sh *interpreter) notSimulated(format string, args ...any) int {
	sh.sim().NotSimulated(format, args...)
	sh.exit(1)
	return 1
}

// complain writes the shell's own message, and returns 1.
func (sh *interpreter) complain(format string, args ...any) int {
	prefix := fmt.Sprintf("%s: line %d", sh.script, sh.line)
	switch {
	case sh.script == "":
		prefix = "bash"
	case sh.dash:
		prefix = fmt.Sprintf("%s: %d", sh.script, sh.line)
	}
	fmt.Fprintf(sh.streams.writer(2), "%s: %s\n", prefix, fmt.Sprintf(format, args...))
	return 1
}

func statusOf(success bool) int {
	if success {
		return 0
	}
	return 1
}

// setStatus keeps the status of an error that is ending the shell.
func (sh *interpreter) setStatus(status int) {
	if sh.leave != exiting {
		sh.status = status
	}
}
