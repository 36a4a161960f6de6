package shell

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"

	"github.com/tfdojo/tfdojo/internal/sim/vfs"
)

func (sh *interpreter) expansion() *expand.Config {
	config := &expand.Config{
		Env:       sh,
		CmdSubst:  sh.substitute,
		ProcSubst: sh.substituteFile,
		NoUnset:   sh.options[nounset],
		NullGlob:  sh.options[nullglob],
		DotGlob:   sh.options[dotglob],
		GlobStar:  sh.options[globstar],
	}
	if !sh.options[noglob] {
		config.ReadDir2 = sh.readDir
	}
	return config
}

// exitOnError ends the shell if an expansion or an assignment failed, as in a script.
func (sh *interpreter) exitOnError(err error) {
	if err == nil || sh.leave == exiting {
		return
	}
	status := sh.faultStatus(1)
	if unset, ok := errors.AsType[expand.UnsetParameterError](err); ok {
		sh.complain("%s: %s", unset.Node.Param.Value, unset.Message)
		if sh.options[commandFromArgument] && !sh.options[errexit] && !sh.dash { // a quirk of bash -c
			status = statusNotFound
		}
	} else {
		sh.complain("%s", err)
	}
	sh.exit(status)
}

func (sh *interpreter) expandWith(how func(*expand.Config, *syntax.Word) (string, error), word *syntax.Word) string {
	if word == nil {
		return ""
	}
	text, err := how(sh.expansion(), word)
	sh.exitOnError(err)
	return text
}

func (sh *interpreter) arithmetic(expr syntax.ArithmExpr) int {
	value, err := expand.Arithm(sh.expansion(), expr)
	sh.exitOnError(err)
	return value
}

func (sh *interpreter) fields(words ...*syntax.Word) []string {
	if sh.dash {
		words = withoutBraces(words)
	}
	fields, err := expand.Fields(sh.expansion(), words...)
	sh.exitOnError(err)
	return fields
}

func wordOf(part syntax.WordPart) *syntax.Word { return &syntax.Word{Parts: []syntax.WordPart{part}} }

// withoutBraces escapes the braces that Bash alone would expand, as in {1..3}.
func withoutBraces(words []*syntax.Word) []*syntax.Word {
	escaped := make([]*syntax.Word, len(words))
	for i, word := range words {
		escaped[i] = &syntax.Word{}
		for _, part := range word.Parts {
			if text, ok := part.(*syntax.Lit); ok && !strings.Contains(text.Value, `\{`) {
				part = &syntax.Lit{Value: strings.ReplaceAll(text.Value, "{", `\{`)}
			}
			escaped[i].Parts = append(escaped[i].Parts, part)
		}
	}
	return escaped
}

func (sh *interpreter) readDir(name string) ([]fs.DirEntry, error) {
	// On Windows the library joins paths with backslashes.
	name = strings.ReplaceAll(name, `\`, "/")
	infos, err := sh.files().ReadDir(vfs.Abs(sh.dir, name))
	entries := make([]fs.DirEntry, len(infos))
	for i, info := range infos {
		entries[i] = info
	}
	return entries, err
}

func (sh *interpreter) substitute(output io.Writer, node *syntax.CmdSubst) error {
	stmts := node.Stmts
	if len(stmts) == 1 && stmts[0].Cmd == nil && len(stmts[0].Redirs) == 1 && !sh.dash { // $(<file)
		cat := &syntax.CallExpr{Args: []*syntax.Word{wordOf(&syntax.Lit{Value: "cat"})}}
		stmts = []*syntax.Stmt{{Cmd: cat, Redirs: stmts[0].Redirs}}
	}
	sh.substituted = sh.capture(output, stmts)
	return nil
}

func (sh *interpreter) capture(output io.Writer, stmts []*syntax.Stmt) int {
	sub := sh.subshell()
	sub.streams[1] = stream{writer: output}
	sub.options[errexit] = sh.options[errexit] && (sh.dash || sh.options[inheritErrexit])
	sub.stmts(stmts)
	return sub.finish()
}

// substituteFile runs the commands of <(...) to their end, and names a file that holds their output.
func (sh *interpreter) substituteFile(node *syntax.ProcSubst) (string, error) {
	if node.Op != syntax.CmdIn {
		sh.notSimulated(">(...), except after a redirection")
		return "", nil
	}
	var output bytes.Buffer
	sh.capture(&output, node.Stmts)
	files := sh.host.Files.As(vfs.Root)
	name := "/dev/fd/" + sh.sim().Text("123456789", 6)
	sh.closers = append(sh.closers, func() { _ = files.RemoveAll(name) }) // root cannot be refused
	return name, files.Put(name, output.String())
}
