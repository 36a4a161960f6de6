package shell

import (
	"bytes"
	"io"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"

	"github.com/tfdojo/tfdojo/internal/sim/vfs"
)

type stream struct {
	reader io.Reader
	writer io.Writer
	file   *openedFile
}

// streams are the file descriptors 0 to 9.
type streams [10]stream

func (s *streams) writer(fd int) io.Writer {
	if s[fd].writer == nil {
		return io.Discard
	}
	return s[fd].writer
}

func (s *streams) stdin() io.Reader {
	if s[0].reader == nil {
		return noInput{}
	}
	return s[0].reader
}

// redirected runs a statement's command, and reports whether its redirections let it.
func (sh *interpreter) redirected(stmt *syntax.Stmt) bool {
	outer := sh.streams
	terminal := sh.terminal
	open := len(sh.closers)
	ok := sh.redirectAll(stmt.Redirs)
	if ok {
		sh.command(stmt.Cmd)
	} else {
		sh.setStatus(sh.faultStatus(1))
	}
	call, isCall := stmt.Cmd.(*syntax.CallExpr)
	if isCall && len(call.Args) == 1 && call.Args[0].Lit() == "exec" {
		sh.releaseClosed(outer)
		return ok // its redirections stay
	}
	if len(stmt.Redirs) > 0 {
		sh.streams = outer
		sh.terminal = terminal
		for _, closer := range slices.Backward(sh.closers[open:]) {
			closer()
		}
		sh.closers = sh.closers[:open]
	}
	return ok
}

// redirectAll stops at the first redirection that fails.
func (sh *interpreter) redirectAll(redirects []*syntax.Redirect) bool {
	for _, redirect := range redirects {
		ok := sh.redirect(redirect)
		if !ok || sh.leave != normalFlow {
			return false
		}
	}
	return true
}

// releaseClosed unlocks the files that this shell had open before, and has no longer.
func (sh *interpreter) releaseClosed(before streams) {
	for _, old := range before {
		if old.file == nil || old.file.owner != sh {
			continue
		}
		stillOpen := slices.ContainsFunc(sh.streams[:], func(s stream) bool { return s.file == old.file })
		if !stillOpen {
			old.file.release()
		}
	}
}

func (sh *interpreter) redirect(r *syntax.Redirect) bool {
	op := r.Op.String()
	fd := 1
	if strings.HasPrefix(op, "<") {
		fd = 0
	}
	if r.N != nil {
		var err error
		fd, err = strconv.Atoi(r.N.Value)
		if err != nil || fd >= len(sh.streams) {
			sh.notSimulated("the file descriptor %s", r.N.Value)
			return false
		}
	}
	if fd == 0 {
		sh.terminal = false
	}
	opened, ok := sh.open(op, r)
	if !ok {
		return false
	}
	sh.streams[fd] = opened
	if strings.HasPrefix(op, "&") {
		sh.streams[2] = opened
	}
	return true
}

func (sh *interpreter) open(op string, r *syntax.Redirect) (stream, bool) {
	switch op {
	case "<<", "<<-":
		return stream{reader: strings.NewReader(sh.document(r))}, true
	case "<<<":
		return stream{reader: strings.NewReader(sh.expandWith(expand.Literal, r.Word) + "\n")}, true
	}
	if reader, ok := r.Word.Parts[0].(*syntax.ProcSubst); ok && reader.Op == syntax.CmdOut {
		return sh.feed(reader.Stmts), true
	}
	name := sh.expandWith(expand.Literal, r.Word)
	switch op {
	case ">&", "<&":
		if name == "-" {
			return stream{}, true
		}
		if fd, err := strconv.Atoi(name); err == nil && fd >= 0 && fd < len(sh.streams) {
			return sh.streams[fd], true
		}
	case "<", ">", ">|", ">>", "&>", "&>>":
		return sh.openFile(op, name)
	}
	sh.notSimulated("the redirection %s%s", op, name)
	return stream{}, false
}

// feed starts the commands of >(...), and returns their input.
func (sh *interpreter) feed(stmts []*syntax.Stmt) stream {
	input := &pipe{sim: sh.sim()}
	sub := sh.subshell()
	sub.readFrom(input)
	reader := sub.start(stmts...)
	sh.closers = append(sh.closers, func() {
		input.close()
		reader.wait()
	})
	return stream{writer: input}
}

func (sh *interpreter) openFile(op, name string) (stream, bool) {
	if strings.HasPrefix(name, "/dev/tcp/") || strings.HasPrefix(name, "/dev/udp/") {
		sh.notSimulated("Bash's %s", name[:len("/dev/tcp")])
		return stream{}, false
	}
	p := sh.process([]string{""})
	var opened stream
	var err error
	switch {
	case op == "<" && name == "/dev/stdin":
		opened = sh.streams[0]
	case op == "<":
		var data []byte
		data, err = p.ReadInput(literalName(name))
		opened.reader = bytes.NewReader(data)
	default:
		opened.writer, err = p.Create(literalName(name), strings.HasSuffix(op, ">>"))
	}
	if err != nil {
		sh.complain("%s: %s", name, vfs.Reason(err))
		return opened, false
	}
	opened.file = &openedFile{name: p.Abs(name), owner: sh}
	sh.closers = append(sh.closers, opened.file.release)
	return opened, true
}

// literalName keeps "-" from being read as a standard stream, which it is to programs but not to the shell.
func literalName(name string) string {
	if name == "-" {
		return "./-"
	}
	return name
}

func (sh *interpreter) document(r *syntax.Redirect) string {
	if r.Hdoc == nil {
		return ""
	}
	body := &syntax.Word{Parts: slices.Clone(r.Hdoc.Parts)}
	for i, part := range body.Parts {
		if text, ok := part.(*syntax.Lit); ok && r.Op == syntax.DashHdoc {
			body.Parts[i] = &syntax.Lit{Value: withoutIndent(text.Value, i == 0)}
		}
	}
	if end := r.Word.Lit(); end == "" || strings.Contains(end, `\`) { // a quoted end marker
		return body.Lit()
	}
	return sh.expandWith(expand.Document, body)
}

func withoutIndent(text string, startsLine bool) string {
	lines := strings.Split(text, "\n")
	for i := range lines {
		if i > 0 || startsLine {
			lines[i] = strings.TrimLeft(lines[i], "\t")
		}
	}
	return strings.Join(lines, "\n")
}
