package cli

import "github.com/tfdojo/tfdojo/internal/app/store"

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
