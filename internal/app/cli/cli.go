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
)

// app is what a subcommand gets of the outside world.
type app struct {
	ctx            context.Context
	stdin          io.Reader
	stdout, stderr io.Writer
}

func (a *app) printf(format string, args ...any) { _, _ = fmt.Fprintf(a.stdout, format, args...) }

// notify prints messages that are no part of a command's output.
func (a *app) notify(notices ...string) {
	for _, notice := range notices {
		fmt.Fprintln(a.stderr, "tfdojo:", notice)
	}
}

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
	if err == nil {
		return 0
	}
	if code, isStatus := errors.AsType[exitCode](err); isStatus {
		return int(code)
	}
	outside.notify(err.Error())
	return wrongUse
}

func run(outside *app, args []string) error {
	parser, err := kong.New(&commands{},
		kong.Name("tfdojo"),
		kong.Description("Learn how Terraform behaves in production, on a simulated Terraform and AWS."),
		kong.ConfigureHelp(kong.HelpOptions{Compact: true}),
		longHelp,
	)
	if err != nil {
		return err
	}
	parsed, err := parser.Parse(args)
	if err != nil {
		return fmt.Errorf("%w (see tfdojo --help)", err)
	}
	return parsed.Run(outside)
}
