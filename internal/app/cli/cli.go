// Package cli is tfdojo's subcommands.
package cli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/alecthomas/kong"

	"github.com/tfdojo/tfdojo/internal/app/worker"
	"github.com/tfdojo/tfdojo/internal/course"
)

// app is what a subcommand gets of the outside world.
type app struct {
	ctx            context.Context
	stdin          io.Reader
	stdout, stderr io.Writer
}

func (a *app) printf(format string, args ...any) { _, _ = fmt.Fprintf(a.stdout, format, args...) }

func (a *app) printJSON(value any) error {
	encoder := json.NewEncoder(a.stdout)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}

// exitCode, as an error, ends the program with that status and no message.
type exitCode int

func (code exitCode) Error() string { return fmt.Sprintf("exit status %d", int(code)) }

// wrongUse is the status for any other error, so that 1 always means a verdict or a finding.
const wrongUse = 2

// Main runs the program and returns its exit status.
func Main() int {
	worker.Main()
	outside := &app{ctx: context.Background(), stdin: os.Stdin, stdout: os.Stdout, stderr: os.Stderr}
	err := run(outside, os.Args[1:])
	if code := exitCode(0); err == nil || errors.As(err, &code) {
		return int(code)
	}
	_, _ = fmt.Fprintln(outside.stderr, "tfdojo:", err)
	return wrongUse
}

func run(outside *app, args []string) error {
	parser, err := kong.New(&commands{}, kong.Name("tfdojo"), kong.ConfigureHelp(kong.HelpOptions{Compact: true}),
		kong.Description("Learn how Terraform behaves in production, on a simulated Terraform and AWS."))
	if err != nil {
		return err
	}
	parsed, err := parser.Parse(args)
	if err != nil {
		return fmt.Errorf("%w (see tfdojo --help)", err)
	}
	return parsed.Run(outside)
}

// courseFlags choose the course. Embed them in a subcommand.
type courseFlags struct {
	Course    string   `env:"TFDOJO_COURSE" placeholder:"DIR" help:"Use the course in this folder in place of the built-in one."`
	AddCourse []string `env:"TFDOJO_ADD_COURSE" placeholder:"DIR" help:"Add the course in this folder to it."`
}

func (f courseFlags) sources() []course.Source {
	sources := []course.Source{course.Builtin()}
	if f.Course != "" {
		sources[0] = course.Folder(f.Course)
	}
	for _, dir := range f.AddCourse {
		sources = append(sources, course.Folder(dir))
	}
	return sources
}
