package cli

import (
	"io"

	"github.com/tfdojo/tfdojo/internal/app/folder"
	"github.com/tfdojo/tfdojo/internal/sim/lab"
)

type tfCmd struct {
	Args []string `arg:"" optional:"" help:"Terraform's own command and flags."`
}

func (c *tfCmd) Run(a *app) error {
	return withTerminal(a, func(t *terminal) error {
		return t.run(folder.Request{Terraform: append([]string{}, c.Args...)})
	})
}

type shCmd struct {
	Script *string `short:"c" name:"command" placeholder:"SCRIPT" help:"Run this Bash text, in place of reading commands."`
}

func (c *shCmd) Run(a *app) error {
	return withTerminal(a, func(t *terminal) error {
		if c.Script != nil {
			return t.run(folder.Request{Script: lab.Script{Text: *c.Script}})
		}
		if t.keys != nil {
			return t.interact()
		}
		text, err := io.ReadAll(t.input)
		if err != nil {
			return err
		}
		return t.run(folder.Request{Script: lab.Script{Text: string(text)}})
	})
}
