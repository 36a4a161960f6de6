package command

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tfdojo/tfdojo/internal/sim/terraform/addr"
	"github.com/tfdojo/tfdojo/internal/sim/terraform/config"
	"github.com/tfdojo/tfdojo/internal/sim/terraform/install"
	"github.com/tfdojo/tfdojo/internal/sim/terraform/render"
	"github.com/tfdojo/tfdojo/internal/sim/terraform/state"
)

// initializer is `terraform init` in progress.
type initializer struct {
	*run
	upgrade, getModules, withBackend bool
	reconfigure, migrate, forceCopy  bool
	lockMode                         string
	pluginDirs, backendConfig        *[]string
	locking                          *locking
}

func (r *run) initialize(args []string) int {
	flags := r.flags("from-module", "ignore-remote-version")
	i := &initializer{run: r, locking: lockFlags(flags)}
	flags.BoolVar(&i.upgrade, "upgrade", false, "Choose the newest providers and modules that the constraints allow.")
	flags.BoolVar(&i.getModules, "get", true, "Do not download modules.")
	flags.BoolVar(&i.withBackend, "backend", true, "Leave the backend alone, as validate allows.")
	flags.BoolVar(&i.withBackend, "cloud", true, "")
	flags.BoolVar(&i.reconfigure, "reconfigure", false, "Switch to the new backend, and leave the old state behind.")
	flags.BoolVar(&i.migrate, "migrate-state", false, "Switch to the new backend, and copy the state to it.")
	flags.BoolVar(&i.forceCopy, "force-copy", false, "Copy the state without asking.")
	flags.StringVar(&i.lockMode, "lockfile", "", "With the `MODE` readonly, fail rather than change the lock file.")
	i.pluginDirs = repeated(flags, "plugin-dir", "Take providers from this `FOLDER` alone.")
	i.backendConfig = repeated(flags, "backend-config", "Add `NAME=VALUE`, or a file of them, to the backend block.")
	asJSON := flags.Bool("json", false, "Write a line of JSON for each step.")
	testDir := testDirFlag(flags)
	variables := variableFlags(flags)
	r.inputFlag(flags)
	if _, ok := r.parse(flags, args, 0, 0); !ok {
		return r.usageExit()
	}
	if *asJSON {
		r.streamJSON()
	}
	switch {
	case i.upgrade && i.readonly():
		return r.fail("The -upgrade flag conflicts with -lockfile=readonly.", "An upgrade has to change the lock file.")
	case i.reconfigure && (i.migrate || i.forceCopy):
		return r.fail("Invalid init options", "Give -migrate-state or -reconfigure, not both.")
	}
	cfg := i.installModules(*variables)
	if cfg == nil {
		return 1
	}
	if isEmpty(cfg) {
		r.view.Message("output_init_empty_message", "Terraform initialized in an empty directory!\n\nThis folder has no .tf files yet. Write one, and run init again.")
		return 0
	}
	required, ok := r.testRequirements(cfg, *testDir)
	return exitFor(ok && i.finish(cfg, required))
}

func (i *initializer) readonly() bool { return i.lockMode == "readonly" }

func (r *run) get(args []string) int {
	flags := r.flags()
	i := &initializer{run: r, getModules: true}
	flags.BoolVar(&i.upgrade, "update", false, "Download modules again, in their newest allowed versions.")
	variables := variableFlags(flags)
	if _, ok := r.parse(flags, args, 0, 0); !ok {
		return r.usageExit()
	}
	return exitFor(i.installModules(*variables) != nil)
}

// installModules loads the configuration, fetching modules as it meets them. It is nil after an error.
func (i *initializer) installModules(variables []variableOption) *config.Config {
	given, ok := i.collectVariables(variables, nil)
	if !ok {
		return nil
	}
	if !i.getModules {
		return i.loadConfig(given)
	}
	var log []string
	modules := install.OpenModules(i.host())
	modules.Upgrade = i.upgrade
	modules.Log = func(format string, args ...any) { log = append(log, fmt.Sprintf(format, args...)) }
	cfg, diags := config.Load(i.Files, i.Dir, config.Options{Resolve: modules.Fetch, Variables: given.constants(), Cache: i.Cache.files})
	if !diags.HasErrors() {
		if err := modules.Save(cfg); err != nil {
			i.fail("Failed to update module manifest", "%s.", err)
			return nil
		}
	}
	i.record.Modules = modules.Fetched
	switch {
	case len(cfg.Root.Calls) == 0 || i.record.Command == "get":
	case i.upgrade:
		i.view.Message("upgrading_modules_message", "Upgrading modules...")
	default:
		i.view.Message("initializing_modules_message", "Initializing modules...")
	}
	for _, line := range log {
		i.view.Advice(line + "\n")
	}
	return i.accept(cfg, diags)
}

// finish installs the configuration's providers, sets up the backend, and installs what only the state still needs.
func (i *initializer) finish(cfg *config.Config, required []install.Requirement) bool {
	before, ok := i.readLock()
	if !ok {
		return false
	}
	i.view.Message("initializing_provider_plugin_from_config_message", "Initializing provider plugins found in the configuration...")
	after := install.Lock{}
	if !i.installProviders(required, before, after) {
		return false
	}
	current, ok := i.initBackend(cfg)
	if !ok {
		return false
	}
	if extra := stateRequirements(current, after); len(extra) > 0 {
		i.view.Message("initializing_provider_plugin_from_state_message", "\nInitializing provider plugins found in the state...")
		if !i.installProviders(extra, before, after) {
			return false
		}
	}
	if !i.updateLock(before, after) {
		return false
	}
	i.flush()
	name := "Terraform"
	if i.record.Backend == cloudBackend {
		name = "HCP Terraform"
	}
	i.view.Message("output_init_success_message", "\n"+i.announce(name+" has been successfully initialized!"))
	if !i.inAutomation() {
		i.view.Message("output_init_success_cli_message", "\n"+render.Wrap(
			`Next, run "terraform plan" to see what would change. Run init again whenever you change a provider, a module or the backend.`))
	}
	return true
}

// announce colours good news, unless it goes into the JSON stream.
func (r *run) announce(text string) string {
	if r.view != render.View(r.human) {
		return text
	}
	return r.paint(render.BoldGreen, text)
}

func stateRequirements(current *state.State, have install.Lock) []install.Requirement {
	var needs []install.Requirement
	for _, source := range current.Providers() {
		if _, locked := have[source]; !locked && source != addr.BuiltIn {
			needs = append(needs, install.Requirement{Source: source})
		}
	}
	return needs
}

func (r *run) providerInstaller() *install.Providers {
	host := r.host()
	host.Log = func(format string, args ...any) { r.view.Message("", fmt.Sprintf(format, args...)) }
	return &install.Providers{Host: host, Settings: r.settings, Catalogue: func(source string) []string { return r.Providers[source].Versions }}
}

// installProviders adds its selections to after.
func (i *initializer) installProviders(required []install.Requirement, before, after install.Lock) bool {
	if i.settings.Unsimulated != "" {
		i.notSimulated("%s", i.settings.Unsimulated)
		return false
	}
	installer := i.providerInstaller()
	installer.Upgrade = i.upgrade
	installer.PluginDirs = *i.pluginDirs
	lock, installed, diags := installer.Install(required, before)
	maps.Copy(after, lock)
	i.record.Installed = append(i.record.Installed, installed...)
	return i.report(diags)
}

func (i *initializer) updateLock(before, after install.Lock) bool {
	switch {
	case before.Equal(after):
		return true
	case i.readonly() && !slices.Equal(before.Sources(), after.Sources()):
		i.fail("Provider dependency changes detected", "The providers that are needed differ from those in the lock file, which is read-only. "+
			`Run "terraform init" without -lockfile=readonly, and commit the lock file.`)
		return false
	case i.readonly():
		i.warn("Provider lock file not updated", "The lock file lacks checksums for this platform, and is read-only. "+
			"To add them, run:\n  terraform providers lock -platform=%s", install.Platform)
		return true
	case len(before) == 0:
		i.view.Message("lock_info", "\n"+render.Wrap("Terraform has created a lock file .terraform.lock.hcl to record the provider selections it made above. "+
			"Commit it, so that every later init makes the same ones."))
	default:
		i.view.Message("dependencies_lock_changes_info", "\n"+render.Wrap("Terraform has made some changes to the provider dependency selections "+
			"recorded in the .terraform.lock.hcl file. Review them, and commit them if you meant them."))
	}
	var unsigned []string
	for _, source := range after.Sources() {
		if hashes := after[source].Hashes; len(hashes) == 1 && !slices.Equal(hashes, before[source].Hashes) {
			unsigned = append(unsigned, addr.ShortSource(source))
		}
	}
	if len(unsigned) > 0 {
		i.warn("Incomplete lock file information for providers", "These did not come from their registry, so the lock file has their checksums for %s only:\n  - %s\n\n"+
			"Init will fail on any other platform. To add one, run:\n  terraform providers lock -platform=darwin_arm64", install.Platform, strings.Join(unsigned, "\n  - "))
	}
	return i.writeLock(after)
}

func (r *run) writeLock(lock install.Lock) bool {
	err := lock.Write(r.Files, r.Dir)
	if err != nil {
		r.fail("Failed to update dependency lock file", "%s.", errors.Unwrap(err))
	}
	return err == nil
}
