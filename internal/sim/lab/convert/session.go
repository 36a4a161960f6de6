package convert

import (
	"github.com/tfdojo/tfdojo/internal/sim"
	"github.com/tfdojo/tfdojo/internal/sim/lab/stored"
	"github.com/tfdojo/tfdojo/internal/sim/shell"
)

// StoreClock returns the stored form.
func StoreClock(live sim.State) stored.Clock {
	return stored.Clock{
		Elapsed: live.Elapsed,
		Draws:   live.Draws,
	}
}

// LoadClock returns the live form.
func LoadClock(saved stored.Clock) sim.State {
	return sim.State{
		Elapsed: saved.Elapsed,
		Draws:   saved.Draws,
	}
}

// StoreSession returns the stored form.
func StoreSession(live shell.Session) stored.Session {
	return stored.Session{
		Dir:       live.Dir,
		Variables: table(live.Variables, storeShellVariable),
		Functions: live.Functions,
		Status:    live.Status,
	}
}

// LoadSession returns the live form.
func LoadSession(saved stored.Session) shell.Session {
	return shell.Session{
		Dir:       saved.Dir,
		Variables: table(saved.Variables, loadShellVariable),
		Functions: saved.Functions,
		Status:    saved.Status,
	}
}

func storeShellVariable(live shell.Variable) stored.ShellVariable {
	return stored.ShellVariable{
		Value:    live.Value,
		Exported: live.Exported,
	}
}

func loadShellVariable(saved stored.ShellVariable) shell.Variable {
	return shell.Variable{
		Value:    saved.Value,
		Exported: saved.Exported,
	}
}
