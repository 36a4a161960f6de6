package github

import (
	"cmp"
	"fmt"
	"path"
	"strconv"
	"strings"
	"time"

	"github.com/tfdojo/tfdojo/internal/sim/ci/github/workflow"
	"github.com/tfdojo/tfdojo/internal/sim/programs/git"
	"github.com/tfdojo/tfdojo/internal/sim/terraform/state"
	"github.com/tfdojo/tfdojo/internal/sim/vfs"
)

// use is one use of an action.
type use struct {
	*execution
	line int
	// major is the action's major version, or 0 when a commit or a branch is named.
	major int
	// with holds the inputs, by lower-case name.
	with map[string]string
	// vars is the step's whole environment.
	vars map[string]string
}

const actionTime = time.Second

// action prepares a `uses` step.
func (x *execution) action(spec *workflow.Step, env map[string]string) func() int {
	name, version, _ := strings.Cut(spec.Uses, "@")
	u := &use{execution: x, line: spec.Line, with: map[string]string{}, vars: x.process(env).Env}
	if number, isVersion := strings.CutPrefix(version, "v"); isVersion {
		u.major, _ = strconv.Atoi(strings.Split(number, ".")[0])
	}
	for _, input := range sortedKeys(spec.With) {
		u.with[strings.ToLower(input)] = strings.TrimSpace(x.scope.Text(spec.With[input]))
	}
	work := map[string]func() int{
		"actions/checkout":                      u.checkout,
		"actions/cache":                         u.cache,
		"actions/cache/restore":                 u.restoreCache,
		"actions/cache/save":                    u.saveCache,
		"actions/upload-artifact":               u.upload,
		"actions/download-artifact":             u.download,
		"hashicorp/setup-terraform":             u.setUpTerraform,
		"aws-actions/configure-aws-credentials": u.configureCredentials,
	}[strings.ToLower(name)]
	return func() int {
		switch {
		case strings.EqualFold(name, "actions/github-script"):
			return x.notSimulated(spec.Line, "the JavaScript of %s (a `run` step can fail with `exit 1`, or comment with `gh pr comment`)", name)
		case work == nil:
			return x.notSimulated(spec.Line, "the action %s", name)
		}
		x.sim.Sleep(actionTime)
		return work()
	}
}

func (u *use) flag(name string, fallback bool) bool {
	return strings.EqualFold(cmp.Or(u.with[name], strconv.FormatBool(fallback)), "true")
}

// place resolves a path that an action was given. A job's working-directory has no part in it.
func (x *execution) place(name string) string {
	if rest, inHome := strings.CutPrefix(name, "~"); inHome {
		return path.Join(x.home, rest)
	}
	return vfs.Abs(x.workspace, name)
}

func (u *use) checkout() int {
	cause := u.run.Trigger
	repository := &u.state.Repository
	if other := u.with["repository"]; other != "" && path.Base(other) != path.Base(u.name()) {
		return u.notSimulated(u.line, "checking out another repository")
	}
	if u.with["sparse-checkout"] != "" {
		return u.notSimulated(u.line, "a sparse checkout")
	}
	if u.permission("contents") == "none" {
		return u.fail("Repository not found. The job's token cannot read it: a permissions block must include contents: read.")
	}
	ref := cmp.Or(u.with["ref"], cause.Ref)
	branch := strings.TrimPrefix(ref, "refs/heads/")
	sha := cmp.Or(repository.Branches[branch], repository.Tags[strings.TrimPrefix(ref, "refs/tags/")], repository.Find(ref))
	if ref == cause.Ref {
		sha = cause.SHA
	} else if cause.Pull != nil && ref == fmt.Sprintf("refs/pull/%d/head", cause.Pull.Number) {
		sha = cause.Pull.SHA
	}
	if sha == "" {
		return u.fail("A branch or tag with the name '%s' could not be found", ref)
	}
	clone := &git.Clone{Detached: sha, Index: repository.Tree(sha), Shallow: cmp.Or(u.with["fetch-depth"], "1") == "1"}
	if branch != ref || repository.Branches[branch] != "" {
		clone.Detached = ""
		clone.Current = branch
		clone.SetBranch(branch, sha)
	}
	root := u.place(u.with["path"])
	if err := cmp.Or(u.disk.RemoveAll(root), u.disk.MkdirAll(root, 0o755), repository.Write(u.disk, root, clone.Index)); err != nil {
		return u.fail("%v", err)
	}
	u.checkouts = append(u.checkouts, &git.Checkout{
		Clone: clone, Origin: repository, Disk: u.disk, Root: root,
		Pushed: func(update git.Update) { u.pushed(update, false) },
		Refuse: func(update git.Update) string {
			if u.permission("contents") != "write" {
				return "403: the job's token needs contents: write"
			}
			return u.refusePush(update)
		},
	})
	u.step.Outputs["ref"], u.step.Outputs["commit"] = ref, sha
	u.say("HEAD is now at %s %s", git.Short(sha), repository.Commits[sha].Subject())
	return 0
}

func (u *use) setUpTerraform() int {
	u.setUp, u.wrapped = true, u.flag("terraform_wrapper", true)
	u.say("Terraform v%s is ready.", state.TerraformVersion)
	if wanted := cmp.Or(u.with["terraform_version"], "latest"); wanted != "latest" && wanted != state.TerraformVersion {
		u.say("Notice: The lab has this one version, which stands in for %q.", wanted)
	}
	if u.wrapped && (u.major == 1 || u.major == 2) {
		u.say("Notice: The lab's wrapper is that of v3 and later. This version's adds lines to Terraform's output.")
	}
	if token := u.with["cli_config_credentials_token"]; token != "" {
		host := cmp.Or(u.with["cli_config_credentials_hostname"], "app.terraform.io")
		file := u.place(cmp.Or(u.vars["TF_CLI_CONFIG_FILE"], "~/.terraformrc"))
		if err := u.disk.Put(file, fmt.Sprintf("credentials %q {\n  token = %q\n}\n", host, token)); err != nil {
			return u.fail("%v", err)
		}
	}
	return 0
}
