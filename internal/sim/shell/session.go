package shell

import (
	"maps"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"
)

// Session is what a console remembers from one line to the next.
type Session struct {
	Dir       string
	Variables map[string]Variable
	// Functions holds the text of each body.
	Functions map[string]string
	// Status is $?.
	Status int
}

// Variable is a string variable of a Session.
type Variable struct {
	Value    string
	Exported bool
}

// Continue runs Bash text where session left off.
// It returns the status and the session after, and leaves the given one as it was.
func (p *Process) Continue(session Session, script string) (int, Session) {
	sh := newInterpreter(p, false, "")
	if p.Files().IsDir(session.Dir) && session.Dir != "" {
		sh.dir = session.Dir
	}
	for name, variable := range session.Variables {
		sh.vars[name] = expand.Variable{Set: true, Kind: expand.String, Str: variable.Value, Exported: variable.Exported}
	}
	for _, name := range slices.Sorted(maps.Keys(session.Functions)) {
		sh.source(name + "() " + session.Functions[name])
	}
	sh.status = session.Status
	sh.source(script)
	status := sh.finish()
	after := sh.session(p.Env)
	after.Status = status
	return status, after
}

// session leaves out what the shell merely inherited.
func (sh *interpreter) session(inherited map[string]string) Session {
	session := Session{Dir: sh.dir, Variables: map[string]Variable{}, Functions: map[string]string{}}
	for name, variable := range sh.vars {
		if !variable.Set || variable.Kind != expand.String {
			continue
		}
		if given, ok := inherited[name]; !ok || given != variable.Str {
			session.Variables[name] = Variable{Value: variable.Str, Exported: variable.Exported}
		}
	}
	for name, body := range sh.functions {
		var printed strings.Builder
		if err := syntax.NewPrinter().Print(&printed, body); err == nil {
			session.Functions[name] = printed.String()
		}
	}
	return session
}

// Incomplete reports whether a console should wait for more lines before it runs text.
func Incomplete(text string) bool {
	file, err := syntax.NewParser().Parse(strings.NewReader(text), "")
	return syntax.IsIncomplete(err) || strings.HasSuffix(text, "\\\n") || err == nil && hasOpenHeredoc(file)
}

// hasOpenHeredoc is needed because the parser, as Bash does in a script, ends a heredoc where the text ends.
func hasOpenHeredoc(file *syntax.File) bool {
	for node := range syntax.Preorder(file) {
		redirect, ok := node.(*syntax.Redirect)
		if ok && (redirect.Op == syntax.Hdoc || redirect.Op == syntax.DashHdoc) && !redirect.ClosePos.IsValid() {
			return true
		}
	}
	return false
}
