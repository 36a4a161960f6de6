package github

import (
	"cmp"
	"fmt"
	"path"
	"strings"

	"github.com/tfdojo/tfdojo/internal/sim/ci/github/workflow"
	"github.com/tfdojo/tfdojo/internal/sim/programs/git"
)

func (u *use) checkout() int {
	repository := &u.state.Repository
	if other := u.input("repository"); other != "" && path.Base(other) != path.Base(u.name()) {
		return u.notSimulated(u.line, "checking out another repository")
	}
	if u.input("sparse-checkout") != "" {
		return u.notSimulated(u.line, "a sparse checkout")
	}
	if u.permission("contents") == workflow.None {
		return u.fail("Repository not found. The job's token cannot read it: a permissions block must include contents: read.")
	}
	ref := cmp.Or(u.input("ref"), u.run.Trigger.Ref)
	sha := u.commitAt(ref)
	if sha == "" {
		return u.fail("A branch or tag with the name '%s' could not be found", ref)
	}
	clone := &git.Clone{Index: repository.Tree(sha), Shallow: u.input("fetch-depth") == "1"}
	if branch, isBranch := strings.CutPrefix(ref, branchPrefix); isBranch || repository.Branches[branch] != "" {
		clone.Current = branch
		clone.SetBranch(branch, sha)
	} else {
		clone.Detached = sha
	}
	root := u.resolve(u.input("path"))
	err := cmp.Or(
		u.disk.RemoveAll(root),
		u.disk.MkdirAll(root, 0o755),
		repository.Write(u.disk, root, clone.Index),
	)
	if err != nil {
		return u.fail("%v", err)
	}
	u.checkouts = append(u.checkouts, &git.Checkout{
		Clone:  clone,
		Origin: repository,
		Disk:   u.disk,
		Root:   root,
		Pushed: func(update git.Update) { u.pushed(update, false) },
		Refuse: u.refuseJobPush,
	})
	u.setOutput("ref", ref)
	u.setOutput("commit", sha)
	u.logf("HEAD is now at %s %s", git.Short(sha), repository.Commits[sha].Subject())
	return 0
}

// commitAt returns the commit that a ref names for this run, or "". The run's own ref stays where the event found it.
func (x *execution) commitAt(ref string) string {
	cause := x.run.Trigger
	switch {
	case ref == cause.Ref:
		return cause.SHA
	case cause.Pull != nil && ref == fmt.Sprintf("refs/pull/%d/head", cause.Pull.Number):
		return cause.Pull.SHA
	}
	repository := &x.state.Repository
	return cmp.Or(
		repository.Branches[strings.TrimPrefix(ref, branchPrefix)],
		repository.Tags[strings.TrimPrefix(ref, tagPrefix)],
		repository.Find(ref),
	)
}

func (x *execution) refuseJobPush(update git.Update) string {
	if x.permission("contents") != workflow.Write {
		return "403: the job's token needs contents: write"
	}
	return x.refusePush(update)
}
