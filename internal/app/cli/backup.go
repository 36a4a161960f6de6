package cli

import (
	"path/filepath"

	"github.com/tfdojo/tfdojo/internal/app/store"
)

// dataFlag chooses the data folder. Embed it in a subcommand.
type dataFlag struct {
	Data string `env:"TFDOJO_DATA" placeholder:"DIR" help:"Keep progress in this folder. The default is tfdojo in your configuration folder."`
}

func (f dataFlag) dir() (string, error) {
	if f.Data == "" {
		return store.DefaultDir()
	}
	return filepath.Abs(f.Data)
}

type backupCmd struct {
	File string `arg:"" help:"The file to create."`
	dataFlag
}

func (c *backupCmd) Run(a *app) error {
	dir, err := c.dir()
	if err != nil {
		return err
	}
	if err := store.Backup(a.ctx, dir, c.File); err != nil {
		return err
	}
	a.printf("Wrote %s. To restore it, copy it into an empty folder as %s and serve that folder with --data.\n", c.File, store.FileName)
	return nil
}
