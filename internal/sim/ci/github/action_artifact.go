package github

import (
	"cmp"
	"io/fs"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/tfdojo/tfdojo/internal/sim/ci/github/workflow"
	"github.com/tfdojo/tfdojo/internal/sim/programs/git"
)

const defaultRetentionDays = 90

func (u *use) uploadArtifact() int {
	name := u.input("name")
	paths := u.input("path")
	found, starts := u.glob(inputLines(paths), u.flag("include-hidden-files"))
	_, taken := u.run.Uploads[name]
	switch {
	case len(found) == 0 && u.input("if-no-files-found") == "error":
		return u.fail("No files were found with the provided path: %s. No artifacts will be uploaded.", paths)
	case len(found) == 0:
		u.logf("Warning: No files were found with the provided path: %s. No artifacts will be uploaded.", paths)
		return 0
	case strings.ContainsAny(name, `":<>|*?\/`):
		return u.fail(`The artifact name is not valid: %s. It may not contain any of " : < > | * ? \ /`, name)
	case taken && !u.flag("overwrite"):
		return u.fail("Failed to CreateArtifact: (409) Conflict: an artifact with this name already exists on the workflow run")
	}
	root := u.commonFolder(starts)
	tree := git.Tree{}
	for _, full := range found.Names() {
		u.archive(tree, strings.TrimPrefix(full[len(root):], "/"), full, found[full])
	}
	days, _ := strconv.Atoi(u.input("retention-days"))
	artifact := Artifact{Name: name, Files: list(tree.Names()), RetentionDays: cmp.Or(days, defaultRetentionDays)}
	u.run.Uploads = merged(u.run.Uploads, map[string]git.Tree{name: tree})
	u.run.Artifacts = slices.DeleteFunc(u.run.Artifacts, func(old Artifact) bool { return old.Name == name })
	u.run.Artifacts = append(u.run.Artifacts, artifact)
	u.setOutput("artifact-id", strconv.Itoa(u.run.ID*100+len(u.run.Artifacts)))
	u.logf("Artifact %s has been uploaded: %s", name, strings.Join(artifact.Files, ", "))
	return 0
}

// commonFolder is the deepest folder that holds all of the paths.
func (u *use) commonFolder(paths []string) string {
	for dir := paths[0]; dir != "/"; dir = path.Dir(dir) {
		missesOne := slices.ContainsFunc(paths, func(name string) bool { return !isWithin(name, dir) })
		if !missesOne && u.disk.IsDir(dir) {
			return dir
		}
	}
	return "/"
}

// archive adds a file as an artifact holds it: a link gives way to its target, and modes are lost.
func (u *use) archive(tree git.Tree, name, full string, file git.File) {
	if file.Mode != fs.ModeSymlink {
		tree[name] = git.File{Blob: file.Blob, Mode: 0o644}
		return
	}
	for inner, target := range u.collect(u.disk, full) {
		if target.Mode != fs.ModeSymlink {
			tree[name+inner[len(full):]] = git.File{Blob: target.Blob, Mode: 0o644}
		}
	}
}

func (u *use) downloadArtifacts() int {
	source := u.artifactSource()
	if source == nil {
		return u.fail("Unable to download artifact(s): run %s does not exist, or the token lacks actions: read", u.input("run-id"))
	}
	wanted := u.input("name")
	var names []string
	for _, name := range sortedKeys(source.Uploads) {
		if (wanted == "" || name == wanted) && doublestar.MatchUnvalidated(u.input("pattern"), name) {
			names = append(names, name)
		}
	}
	if wanted != "" && len(names) == 0 {
		return u.fail("Unable to download artifact(s): Artifact not found for name: %s", wanted)
	}
	top := u.resolve(u.input("path"))
	// From v5 on, a lone artifact gets no folder of its own.
	intoTop := wanted != "" || u.flag("merge-multiple") || len(names) == 1 && u.major != 4
	for _, name := range names {
		dir := path.Join(top, name)
		if intoTop {
			dir = top
		}
		if err := u.state.Repository.Write(u.disk, dir, source.Uploads[name]); err != nil {
			return u.fail("%v", err)
		}
		u.logf("Artifact %s has been downloaded to %s", name, dir)
	}
	u.setOutput("download-path", top)
	return 0
}

// artifactSource is the run to download from, or nil if it does not exist or may not be read.
func (u *use) artifactSource() *RunState {
	token := u.input("github-token")
	switch {
	case token == "" || u.input("run-id") == "":
		return u.run
	case token == u.token && u.permission("actions") == workflow.None:
		return nil
	}
	return u.findRun(u.input("run-id"))
}
