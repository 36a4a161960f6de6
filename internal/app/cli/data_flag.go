package cli

import (
	"errors"
	"path/filepath"

	"github.com/tfdojo/tfdojo/internal/app/store"
)

// dataFlag chooses the data folder. Embed it in a subcommand.
type dataFlag struct {
	Data string `env:"TFDOJO_DATA" placeholder:"DIR" help:"${data_help}"`
}

func (f dataFlag) dir() (string, error) {
	if f.Data == "" {
		return store.DefaultDir()
	}
	return filepath.Abs(f.Data)
}

// withProgress opens the progress that the browser shows.
func (f dataFlag) withProgress(use func(*store.Store) error) error {
	dir, err := f.dir()
	if err != nil {
		return err
	}
	progress, err := store.Open(dir)
	if err != nil {
		return err
	}
	return errors.Join(use(progress), progress.Close())
}
