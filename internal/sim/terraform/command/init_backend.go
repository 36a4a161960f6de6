package command

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/tfdojo/tfdojo/internal/sim/terraform/config"
	"github.com/tfdojo/tfdojo/internal/sim/terraform/render"
	"github.com/tfdojo/tfdojo/internal/sim/terraform/state"
)

// initBackend settles where the state is kept, and returns the state.
func (i *initializer) initBackend(cfg *config.Config) (*state.State, bool) {
	if !i.withBackend {
		return state.New(), true
	}
	var old, next backendChoice
	if i.Backend == nil {
		var ok bool
		old = i.initializedBackend()
		if i.reconfigure {
			old = backendChoice{}
		}
		next, ok = i.wantedBackend(cfg, old)
		if !ok {
			return nil, false
		}
	}
	if next.Type == cloudBackend {
		i.view.Message("initializing_terraform_cloud_message", "\nInitializing HCP Terraform...")
	} else {
		i.view.Message("initializing_backend_message", "\nInitializing the backend...")
	}
	if next.Type == cloudBackend && (i.migrate || i.forceCopy || i.reconfigure) {
		i.fail("Invalid command-line option", "-migrate-state, -force-copy and -reconfigure do not apply to a cloud block. "+
			"Run init without them: it asks before it copies a state.")
		return nil, false
	}
	changed := old.Type != next.Type || jsonText(old.Config, "") != jsonText(next.Config, "")
	// A cloud block can be pointed at another workspace freely, and nothing is copied.
	moves := changed && (old.Type != cloudBackend || next.Type != cloudBackend)
	if moves && old.Type != "" && next.Type != cloudBackend && !i.migrate && !i.forceCopy {
		i.fail("Backend configuration changed", "The state may have to move with it.\n\n"+
			"To copy the state to the new backend, run:\n  terraform init -migrate-state\nTo leave the state where it is, run:\n  terraform init -reconfigure")
		return nil, false
	}
	to := i.storeAt(next, i.workspace())
	if to == nil || !to.read() || moves && !i.migrateState(old, to) {
		return nil, false
	}
	if (next.Type != "" || i.Backend == nil && i.Files.Exists(i.backendFile())) && !i.saveBackend(next) {
		return nil, false
	}
	switch {
	case !changed || next.Type == cloudBackend:
	case next.Type == "":
		i.view.Message("backend_unset_success_message", fmt.Sprintf("\nSuccessfully unset the backend %q. Terraform will now operate locally.", old.Type))
	default:
		i.view.Message("backend_configured_success_message", "\n"+i.announce(fmt.Sprintf(
			"Successfully configured the backend %q! Terraform will automatically\nuse this backend unless the backend configuration changes.", next.Type)))
	}
	return to.current, true
}

// wantedBackend is the block with -backend-config laid over it. An unchanged block keeps the options of the last init.
func (i *initializer) wantedBackend(cfg *config.Config, old backendChoice) (backendChoice, bool) {
	next, ok := i.declaredBackend(cfg)
	switch {
	case !ok:
		return next, false
	case len(*i.backendConfig) == 0 && next.Type == old.Type && next.Hash == old.Hash:
		next.Config = old.Config
	case len(*i.backendConfig) == 0:
	case next.Type == "":
		i.warn("Missing backend configuration", "-backend-config was given, but the configuration has no backend block, so the state stays local.")
		return next, true
	case next.Type == cloudBackend:
		i.fail("Invalid command-line option", "-backend-config does not apply to a cloud block. Use the TF_CLOUD_ variables.")
		return next, false
	}
	for _, option := range *i.backendConfig {
		if name, value, isPair := strings.Cut(option, "="); isPair {
			next.Config[name] = value
			continue
		}
		attributes, read := i.readAttributes(option, "Failed to read file")
		for _, name := range sortedKeys(attributes) {
			value, diags := attributes[name].Expr.Value(nil)
			next.Config[name] = render.ValueJSON(value)
			read = i.report(diags) && read
		}
		ok = ok && read
	}
	return next, ok
}

// migrateState offers to copy the old backend's state to the new one.
func (i *initializer) migrateState(old backendChoice, to *store) bool {
	backend, diags := i.connect(old, i.workspace())
	if !i.report(diags) {
		return false
	}
	from := &store{run: i.run, backend: backend}
	defer func() { i.record.State = to.current }()
	if !from.read() {
		return false
	}
	if lister, ok := backend.(WorkspaceLister); ok {
		if others, _ := lister.Workspaces(); len(others) > 0 {
			i.notSimulated("moving several workspaces to another backend")
			return false
		}
	}
	if from.current.Empty() || string(from.raw) == string(to.raw) {
		return true
	}
	agreed, ok := i.confirmCopy(old, to)
	if !ok || agreed && to.use(i.locking, "migration destination state", func() int { return exitFor(to.replace(from.raw, from.current)) }) != 0 {
		return false
	}
	// The local file is emptied, so that it is not mistaken for the real state. Its backup stays.
	if old.Type == "" && agreed {
		return from.replace(nil, state.New())
	}
	return true
}

func (i *initializer) confirmCopy(old backendChoice, to *store) (agreed, ok bool) {
	if i.forceCopy {
		return true, true
	}
	if !i.input {
		i.fail("Can't ask approval for state migration when interactive input is disabled.", "Run init without -input=false, or give -force-copy.")
		return false, false
	}
	there := "has none"
	if !to.current.Empty() {
		there = "has another, which would be overwritten"
	}
	answer, err := i.ask("Do you want to copy existing state to the new backend?", fmt.Sprintf(
		"The previous %q backend has a state. The new %q backend %s.\nEnter \"yes\" to copy it, or \"no\" to leave it behind.",
		cmp.Or(old.Type, "local"), cmp.Or(to.choice.Type, "local"), there))
	if err != nil {
		i.printf("\n")
		i.fail("Error asking for confirmation: EOF", "Nobody is there to answer. To copy the state without asking, give -force-copy.")
	}
	return answer == "yes", err == nil
}
