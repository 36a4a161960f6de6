package command_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/tfdojo/tfdojo/internal/sim/terraform/command"
	"github.com/tfdojo/tfdojo/internal/sim/terraform/state"
)

// lostBackend can be locked and read, and is then out of reach.
type lostBackend struct{}

func (lostBackend) Lock(command.LockInfo) error { return nil }
func (lostBackend) Read() ([]byte, error)       { return nil, nil }
func (lostBackend) Write([]byte) error          { return errors.New("no route") }
func (lostBackend) Unlock(string) error         { return errors.New("no route") }

func TestAStateThatCannotBeSavedIsLeftInAFile(t *testing.T) {
	env := folder(t, `resource "terraform_data" "a" {}`)
	env.Backend = lostBackend{}
	record, output := run(env, "apply", "-auto-approve")
	for _, want := range []string{"Failed to save state", "Error releasing the state lock"} {
		if record.Exit != 1 || !strings.Contains(output, want) {
			t.Errorf("exit %d, want 1 and %q in:\n%s", record.Exit, want, output)
		}
	}
	raw, _ := env.Files.ReadFile("/work/errored.tfstate")
	if kept, err := state.Decode(raw); err != nil || len(kept.Instances) != 1 {
		t.Errorf("errored.tfstate holds %s: %v", raw, err)
	}
}
