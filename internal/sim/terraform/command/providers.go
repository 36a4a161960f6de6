package command

import (
	"slices"
	"strings"

	"github.com/tfdojo/tfdojo/internal/sim/terraform/addr"
	"github.com/tfdojo/tfdojo/internal/sim/terraform/config"
	"github.com/tfdojo/tfdojo/internal/sim/terraform/install"
	"github.com/tfdojo/tfdojo/internal/sim/terraform/render"
	"github.com/tfdojo/tfdojo/internal/sim/terraform/state"
)

func (r *run) version(args []string) int {
	flags := r.flags()
	asJSON := flags.Bool("json", false, "Write JSON.")
	if _, ok := r.parse(flags, args, 0, anyNumber); !ok {
		return r.usageExit()
	}
	lock, _ := install.ReadLock(r.Files, r.Dir)
	if *asJSON {
		render.JSON(r.Stdout, render.Object{
			"terraform_version": state.TerraformVersion, "platform": install.Platform,
			"provider_selections": lock.Versions(), "terraform_outdated": false,
		}, "  ")
		return 0
	}
	r.printf("Terraform v%s\non %s\n", state.TerraformVersion, install.Platform)
	for _, source := range lock.Sources() {
		r.printf("+ provider %s v%s\n", source, lock[source].Version)
	}
	return 0
}

func (r *run) providers(args []string) int {
	flags := r.flags()
	variables := variableFlags(flags)
	if _, ok := r.parse(flags, args, 0, 0); !ok {
		return r.usageExit()
	}
	_, cfg, s := r.openFolder(*variables)
	if s == nil || !s.read() {
		return 1
	}
	if isEmpty(cfg) {
		return r.fail("No configuration files", "This folder has no .tf files.")
	}
	r.printf("\nProviders required by configuration:\n.\n")
	r.providerTree(cfg.Root, "")
	if sources := s.current.Providers(); len(sources) > 0 {
		r.printf("\nProviders required by state:\n")
		for _, source := range sources {
			r.printf("\n    provider[%s]\n", source)
		}
	}
	r.printf("\n")
	return 0
}

func (r *run) providerTree(module *config.Module, indent string) {
	alone := *module
	alone.Children = nil
	var lines []string
	for _, need := range requirements(&config.Config{Root: &alone}) {
		lines = append(lines, strings.TrimSpace("provider["+need.Source+"] "+need.Wanted()))
	}
	if slices.ContainsFunc(module.SortedResources(), func(r *config.Resource) bool { return module.ProviderSource(r.Provider.Name) == addr.BuiltIn }) {
		lines = append(lines, "provider["+addr.BuiltIn+"]")
	}
	for _, name := range sortedKeys(module.Children) {
		lines = append(lines, "module."+name)
	}
	for i, line := range lines {
		branch := "├── "
		below := "│   "
		if i == len(lines)-1 {
			branch = "└── "
			below = "    "
		}
		r.printf("%s%s%s\n", indent, branch, line)
		if name, isModule := strings.CutPrefix(line, "module."); isModule {
			r.providerTree(module.Children[name], indent+below)
		}
	}
}

// neededProviders lists the configuration's providers, with the lock file.
func (r *run) neededProviders() ([]install.Requirement, install.Lock, bool) {
	given, ok := r.collectVariables(nil, nil)
	if !ok {
		return nil, nil, false
	}
	cfg := r.loadConfig(given)
	if cfg == nil {
		return nil, nil, false
	}
	lock, ok := r.readLock()
	return requirements(cfg), lock, ok
}

const platformUsage = "Include this `OS_ARCH`, such as darwin_arm64. It may be repeated."

func (r *run) providersLock(args []string) int {
	flags := r.flags("enable-plugin-cache", "test-directory")
	platforms := repeated(flags, "platform", platformUsage)
	folder := flags.String("fs-mirror", "", "Read the packages in this `FOLDER`, not the registry's.")
	url := flags.String("net-mirror", "", "Read the packages at this `URL`, not the registry's.")
	only, ok := r.parse(flags, args, 0, anyNumber)
	if !ok {
		return r.usageExit()
	}
	required, lock, ok := r.neededProviders()
	if !ok {
		return 1
	}
	for i, name := range only {
		only[i], _ = addr.ParseSource(name)
		if !slices.ContainsFunc(required, func(need install.Requirement) bool { return need.Source == only[i] }) {
			return r.fail("Invalid provider argument", "The configuration does not need a provider %s.", name)
		}
	}
	required = slices.DeleteFunc(required, func(need install.Requirement) bool { return len(only) > 0 && !slices.Contains(only, need.Source) })
	from := install.Method{Kind: install.Direct}
	switch {
	case *folder != "" && *url != "":
		return r.fail("Invalid installation method options", "Give -fs-mirror or -net-mirror, not both.")
	case *folder != "":
		from = install.Method{Kind: install.FilesystemMirror, Location: *folder}
	case *url != "":
		from = install.Method{Kind: install.NetworkMirror, Location: *url}
	}
	if !r.report(r.providerInstaller().Hash(required, lock, from, *platforms)) || !r.writeLock(lock) {
		return 1
	}
	r.printf("\n%s Terraform has updated the lock file. Review the change, and commit it.\n", r.announce("Success!"))
	return 0
}

func (r *run) providersMirror(args []string) int {
	flags := r.flags()
	platforms := repeated(flags, "platform", platformUsage)
	useLock := flags.Bool("lock-file", true, "Take the newest allowed versions, not the locked ones.")
	operands, ok := r.parse(flags, args, 1, 1)
	if !ok {
		return r.usageExit()
	}
	required, lock, ok := r.neededProviders()
	installer := r.providerInstaller()
	installer.Upgrade = !*useLock
	return exitFor(ok && r.report(installer.Mirror(required, lock, r.abs(operands[0]), *platforms)))
}
