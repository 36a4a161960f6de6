package course

import (
	"errors"
	"fmt"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/gohcl"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// Problem is a fault in the course's own files, for its author.
type Problem struct {
	// File is the path from the course's folder.
	File    string
	Line    int
	Message string
}

func (p Problem) Error() string { return fmt.Sprintf("%s:%d: %s", p.File, max(p.Line, 1), p.Message) }

func problemf(file string, line int, format string, args ...any) Problem {
	return Problem{File: file, Line: line, Message: fmt.Sprintf(format, args...)}
}

// asProblem places err at a line of a file, unless it is a Problem and has its own place.
func asProblem(err error, file string, line int) Problem {
	if problem, placed := errors.AsType[Problem](err); placed {
		return problem
	}
	return problemf(file, line, "%v", err)
}

// LineOf is the number of the first line of text that holds part, or 1.
func LineOf(text, part string) int {
	return 1 + strings.Count(text[:max(strings.Index(text, part), 0)], "\n")
}

// decode reads one of the course's own HCL files.
func decode(name, text string, into any) []Problem {
	file, diagnostics := hclsyntax.ParseConfig([]byte(trimHeredocMarkers(text)), name, hcl.InitialPos)
	if !diagnostics.HasErrors() {
		diagnostics = gohcl.DecodeBody(file.Body, nil, into)
	}
	return ProblemsOf(name, diagnostics)
}

// ProblemsOf restates HCL's complaints about the file name.
func ProblemsOf(name string, diagnostics hcl.Diagnostics) []Problem {
	var problems []Problem
	for _, diagnostic := range diagnostics {
		problem := problemf(name, 1, "%s: %s", diagnostic.Summary, diagnostic.Detail)
		if diagnostic.Subject != nil {
			problem.Line = diagnostic.Subject.Start.Line
		}
		problems = append(problems, problem)
	}
	return problems
}
