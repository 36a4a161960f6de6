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
)

// interpreter is one shell process.
type interpreter struct {
	host     *Host
	user     string
	dir      string
	dirStack []string
	umask    fs.FileMode
	onCreate func(name string)
	began    time.Duration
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
	options   map[string]bool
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
	leave   leaving
	looping int // how many loops are running
	loops   int // how many loops a break or continue has yet to leave
}

type leaving int

const (
	staying leaving = iota
	breaking
	continuing
	returning
	exiting
)

const maxDepth = 200

func newInterpreter(p *Process, dash bool, script string) *interpreter {
	sh := &interpreter{
		host: p.Host, user: p.User, dir: p.Dir, terminal: p.Terminal, depth: p.depth, dash: dash, script: script,
		detached: p.Background, umask: p.umask, onCreate: p.OnCreate, began: p.Sim().Elapsed(),
		vars:      make(map[string]expand.Variable, len(p.Env)),
		functions: map[string]*syntax.Stmt{}, options: map[string]bool{}, traps: map[string]string{},
		streams: streams{{reader: p.Stdin}, {writer: p.Stdout}, {writer: p.Stderr}},
	}
	for name, value := range p.Env {
		sh.vars[name] = expand.Variable{Set: true, Exported: true, Kind: expand.String, Str: value}
	}
	return sh
}

func (sh *interpreter) sim() *sim.Sim { return sh.host.Sim }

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
	delete(sub.options, "c")
	return &sub
}

// finish ends the shell and returns its status.
func (sh *interpreter) finish() int {
	sh.leave = staying
	sh.runTrap("EXIT")
	for _, closer := range slices.Backward(sh.closers) {
		closer()
	}
	return sh.status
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
		if sh.leave != staying {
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
		switch before, from := text[:bashism.Pos.Offset()], text[bashism.Pos.Offset():]; {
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

func (sh *interpreter) stmts(list []*syntax.Stmt) {
	if len(list) == 0 {
		sh.status = 0
	}
	for _, stmt := range list {
		sh.stmt(stmt)
		if sh.leave != staying {
			return
		}
	}
}

func (sh *interpreter) stmt(stmt *syntax.Stmt) {
	if !sh.sim().Step() {
		sh.exit(1)
		return
	}
	sh.line = stmt.Pos().Line()
	switch {
	case stmt.Background:
		sh.background(stmt)
	case stmt.Negated:
		sh.testing(func() { sh.redirected(stmt) })
		if sh.leave == staying {
			sh.status = statusOf(sh.status != 0)
		}
	default:
		ran := sh.redirected(stmt)
		if sh.status != 0 && sh.leave == staying && sh.tested == 0 && (!ran || failsItself(stmt.Cmd)) {
			sh.runTrap("ERR")
			if sh.options["errexit"] {
				sh.leave = exiting
			}
		}
	}
}

// failsItself is false for compound commands, whose failing part has met set -e or was exempt.
func failsItself(cmd syntax.Command) bool {
	switch cmd := cmd.(type) {
	case *syntax.Block, *syntax.IfClause, *syntax.WhileClause, *syntax.ForClause, *syntax.CaseClause:
		return false
	case *syntax.BinaryCmd:
		return isPipe(cmd)
	}
	return true
}

func statusOf(success bool) int {
	if success {
		return 0
	}
	return 1
}

// testing runs a condition, and reports whether it held.
func (sh *interpreter) testing(run func()) bool {
	sh.tested++
	run()
	sh.tested--
	return sh.status == 0
}

func (sh *interpreter) command(cmd syntax.Command) {
	switch cmd := cmd.(type) {
	case nil:
		sh.status = 0
	case *syntax.CallExpr:
		sh.call(cmd)
	case *syntax.Block:
		sh.stmts(cmd.Stmts)
	case *syntax.Subshell:
		sub := sh.subshell()
		sub.stmts(cmd.Stmts)
		sh.status = sub.finish()
	case *syntax.BinaryCmd:
		if isPipe(cmd) {
			sh.pipeline(cmd)
		} else if held := sh.testing(func() { sh.stmt(cmd.X) }); sh.leave == staying && held == (cmd.Op == syntax.AndStmt) {
			sh.stmt(cmd.Y)
		}
	case *syntax.IfClause:
		sh.ifClause(cmd)
	case *syntax.WhileClause:
		sh.loop(cmd.Do, func() bool { return sh.testing(func() { sh.stmts(cmd.Cond) }) != cmd.Until })
	case *syntax.ForClause:
		sh.forClause(cmd)
	case *syntax.CaseClause:
		sh.caseClause(cmd)
	case *syntax.FuncDecl:
		if cmd.Name == nil { // the parser lets zsh's anonymous functions through
			sh.syntaxError(syntax.ParseError{Pos: cmd.Pos(), Text: "a function needs a name"})
			return
		}
		sh.functions[cmd.Name.Value] = cmd.Body
		sh.status = 0
	case *syntax.DeclClause:
		sh.setStatus(sh.declareClause(cmd))
	case *syntax.TestClause:
		sh.setStatus(statusOf(sh.condition(cmd.X)))
	case *syntax.ArithmCmd:
		sh.setStatus(statusOf(sh.arithmetic(cmd.X) != 0))
	case *syntax.LetClause:
		for _, expr := range cmd.Exprs {
			sh.setStatus(statusOf(sh.arithmetic(expr) != 0))
		}
	case *syntax.TimeClause:
		sh.timeClause(cmd)
	default:
		sh.notSimulated("the shell syntax on line %d", sh.line)
	}
}

// setStatus keeps the status of an error that is ending the shell.
func (sh *interpreter) setStatus(status int) {
	if sh.leave != exiting {
		sh.status = status
	}
}
