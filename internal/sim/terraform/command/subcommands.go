package command

import (
	"slices"
	"strings"
)

type subcommand struct {
	// run is nil for a real subcommand that is not simulated.
	run      func(*run, []string) int
	operands string
	summary  string
}

func subcommands() map[string]subcommand {
	return map[string]subcommand{
		"":                 {run: func(r *run, _ []string) int { r.usage(""); return exitNoCommand }},
		"help":             {run: func(r *run, _ []string) int { r.usage(""); return 0 }},
		"init":             {(*run).initialize, "", "Prepare the working folder for other commands"},
		"validate":         {(*run).validate, "", "Check whether the configuration is valid"},
		"plan":             {(*run).plan, "", "Show the changes that the configuration calls for"},
		"apply":            {(*run).apply, "[PLAN]", "Create or update infrastructure"},
		"destroy":          {(*run).destroy, "", "Destroy everything in the state"},
		"refresh":          {(*run).refresh, "", "Update the state to match the real objects"},
		"fmt":              {(*run).format, "[TARGET...]", "Rewrite files in the standard style"},
		"show":             {(*run).show, "[FILE]", "Show the state or a saved plan"},
		"output":           {(*run).output, "[NAME]", "Show the root module's outputs"},
		"version":          {(*run).version, "", "Show the versions of Terraform and its providers"},
		"get":              {(*run).get, "", "Install the modules that the configuration calls"},
		"console":          {(*run).console, "", "Evaluate expressions, one a line"},
		"graph":            {(*run).graph, "", "Show the order among resources, in the DOT language"},
		"import":           {(*run).importObject, "ADDRESS ID", "Put an existing object into the state"},
		"taint":            {(*run).taint, "ADDRESS", "Mark an object for replacement"},
		"untaint":          {(*run).untaint, "ADDRESS", "Take the tainted mark off an object"},
		"test":             {(*run).test, "", "Run the module's .tftest.hcl files"},
		"force-unlock":     {(*run).forceUnlock, "LOCK_ID", "Release a state lock that was left behind"},
		"providers":        {(*run).providers, "", "Show which providers each module needs"},
		"providers lock":   {(*run).providersLock, "[PROVIDER...]", "Record checksums for several platforms"},
		"providers mirror": {(*run).providersMirror, "FOLDER", "Copy the providers into a mirror"},
		"state":            {(*run).group, "", "Read and edit the state"},
		"state list":       {(*run).stateList, "[ADDRESS...]", "List the addresses in the state"},
		"state show":       {(*run).stateShow, "ADDRESS", "Show one object"},
		"state mv":         {(*run).stateMove, "SOURCE DESTINATION", "Give objects a new address"},
		"state rm":         {(*run).stateRemove, "ADDRESS...", "Forget objects without destroying them"},
		"state pull":       {(*run).statePull, "", "Print the state file"},
		"state push":       {(*run).statePush, "FILE", "Replace the state with a file"},
		"workspace":        {(*run).group, "", "Keep several states for one configuration"},
		"workspace list":   {(*run).workspaceList, "", "List the workspaces"},
		"workspace show":   {(*run).workspaceShow, "", "Name the selected workspace"},
		"workspace new":    {(*run).workspaceNew, "NAME", "Make a workspace and select it"},
		"workspace select": {(*run).workspaceSelect, "NAME", "Select a workspace"},
		"workspace delete": {(*run).workspaceDelete, "NAME", "Delete an empty workspace"},

		"login": {}, "logout": {}, "metadata": {}, "modules": {}, "query": {}, "stacks": {},
		"providers schema": {}, "state identities": {}, "state replace-provider": {},
	}
}

// Subcommands lists the simulated subcommands in order, such as "plan" and "state mv".
func Subcommands() []string {
	table := subcommands()
	return slices.DeleteFunc(sortedKeys(table), func(name string) bool { return table[name].summary == "" })
}

// group is a command that only holds others.
func (r *run) group(args []string) int {
	r.usage(r.record.Command + " ")
	return exitFor(slices.Contains(args, "-help"))
}

func (r *run) usage(prefix string) {
	r.printf("Usage: terraform [global options] %s<subcommand> [args]\n\nSubcommands:\n", prefix)
	table := subcommands()
	for _, name := range Subcommands() {
		if own, ok := strings.CutPrefix(name, prefix); ok && !strings.Contains(own, " ") {
			r.printf("  %-13s %s\n", own, table[name].summary)
		}
	}
	r.printf(`
Global options, which go before the subcommand:
  -chdir=DIR    Work in another folder.
  -help         Show this text, or a subcommand's options.
  -version      The same as the version subcommand.
`)
}
