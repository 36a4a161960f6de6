package github

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"io/fs"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/tfdojo/tfdojo/internal/sim/programs/git"
)

func lines(text string) []string {
	var found []string
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		if line != "" && line[0] != '#' {
			found = append(found, line)
		}
	}
	return found
}

// glob finds files as the actions' toolkit does: a folder stands for all below it, and a pattern
// that starts with "!" takes files away. It also returns where each search began.
func (x *execution) glob(patterns []string, hidden bool) (found git.Tree, starts []string) {
	found = git.Tree{}
	for _, pattern := range patterns {
		pattern, excludes := strings.CutPrefix(pattern, "!")
		pattern = x.place(pattern)
		start := pattern
		if strings.ContainsAny(pattern, "*?[") {
			start, _ = doublestar.SplitPattern(pattern)
		}
		if !excludes {
			starts = append(starts, start)
		}
		for name, file := range x.collect(x.disk, start) {
			switch {
			case !doublestar.MatchUnvalidated(pattern, name) && !doublestar.MatchUnvalidated(pattern+"/**/*", name):
			case excludes:
				delete(found, name)
			case hidden || !strings.Contains(strings.TrimPrefix(name, path.Dir(start)), "/."):
				found[name] = file
			}
		}
	}
	return found, starts
}

func (x *execution) hashFiles(patterns []string) string {
	found, _ := x.glob(patterns, true)
	all := sha256.New()
	hashed := false
	for _, name := range found.Names() {
		if strings.HasPrefix(name, x.workspace+"/") {
			one := sha256.Sum256(x.state.Repository.Blobs[found[name].Blob])
			all.Write(one[:])
			hashed = true
		}
	}
	if !hashed {
		return ""
	}
	return hex.EncodeToString(all.Sum(nil))
}

// retired fails a version of the artifact actions that GitHub has turned off.
func (u *use) retired() bool {
	if u.major == 0 || u.major >= 4 {
		return false
	}
	u.fail("GitHub no longer runs %s. Use v4 or later.", u.step.Uses)
	return true
}

func (u *use) upload() int {
	name := cmp.Or(u.with["name"], "artifact")
	found, starts := u.glob(lines(u.with["path"]), u.flag("include-hidden-files", false))
	_, taken := u.run.Uploads[name]
	switch missing := cmp.Or(u.with["if-no-files-found"], "warn"); {
	case u.retired():
		return 1
	case u.with["path"] == "":
		return u.fail("Input required and not supplied: path")
	case len(found) == 0 && missing == "error":
		return u.fail("No files were found with the provided path: %s. No artifacts will be uploaded.", u.with["path"])
	case len(found) == 0:
		u.say("Warning: No files were found with the provided path: %s. No artifacts will be uploaded.", u.with["path"])
		return 0
	case strings.ContainsAny(name, "\":<>|*?\\/"):
		return u.fail(`The artifact name is not valid: %s. It may not contain any of " : < > | * ? \ /`, name)
	case taken && !u.flag("overwrite", false):
		return u.fail("Failed to CreateArtifact: (409) Conflict: an artifact with this name already exists on the workflow run")
	}
	root := starts[0]
	for slices.ContainsFunc(starts, func(start string) bool { return !strings.HasPrefix(start+"/", root+"/") }) && root != "/" || !u.disk.IsDir(root) {
		root = path.Dir(root)
	}
	tree := git.Tree{}
	for _, full := range found.Names() {
		u.archive(tree, strings.TrimPrefix(full[len(root):], "/"), full, found[full])
	}
	days, _ := strconv.Atoi(u.with["retention-days"])
	u.run.Uploads = merged(u.run.Uploads, map[string]git.Tree{name: tree})
	u.run.Artifacts = append(slices.DeleteFunc(u.run.Artifacts, func(old Artifact) bool { return old.Name == name }),
		Artifact{Name: name, Files: list(tree.Names()), RetentionDays: cmp.Or(days, 90)})
	u.step.Outputs["artifact-id"] = strconv.Itoa(u.run.ID*100 + len(u.run.Artifacts))
	u.say("Artifact %s has been uploaded: %s", name, strings.Join(tree.Names(), ", "))
	return 0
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

func (u *use) download() int {
	if u.retired() {
		return 1
	}
	uploads := u.run.Uploads
	name := u.with["name"]
	if u.with["github-token"] != "" && u.with["run-id"] != "" {
		other := u.findRun(u.with["run-id"])
		if other == nil || u.with["github-token"] == u.token && u.permission("actions") == "none" {
			return u.fail("Unable to download artifact(s): run %s does not exist, or the token lacks actions: read", u.with["run-id"])
		}
		uploads = other.Uploads
	}
	names := slices.DeleteFunc(sortedKeys(uploads), func(have string) bool {
		return name != "" && have != name || !doublestar.MatchUnvalidated(cmp.Or(u.with["pattern"], "*"), have)
	})
	if name != "" && len(names) == 0 {
		return u.fail("Unable to download artifact(s): Artifact not found for name: %s", name)
	}
	top := u.place(u.with["path"])
	for _, one := range names {
		dir := path.Join(top, one)
		if name != "" || u.flag("merge-multiple", false) || len(names) == 1 && u.major != 4 {
			dir = top
		}
		if err := u.state.Repository.Write(u.disk, dir, uploads[one]); err != nil {
			return u.fail("%v", err)
		}
		u.say("Artifact %s has been downloaded to %s", one, dir)
	}
	u.step.Outputs["download-path"] = top
	return 0
}

// cacheEntry is one entry of actions/cache. Only the ref that saved it, and refs that derive from that one, can read it.
type cacheEntry struct {
	Key   string   `json:"key"`
	Ref   string   `json:"ref"`
	Paths string   `json:"paths"`
	Files git.Tree `json:"files"`
}

func (u *use) cache() int {
	exit := u.restoreCache()
	if exit == 0 && u.step.Outputs["cache-hit"] != "true" {
		u.post = append(u.post, postStep{"Post " + u.step.Name, u.saveCache})
	}
	return exit
}

func (u *use) findCache(keys []string) (cacheEntry, bool) {
	refs := []string{u.run.Trigger.Ref, "refs/heads/" + git.DefaultBranch}
	if pull := u.run.Trigger.Pull; pull != nil {
		refs = slices.Insert(refs, 1, "refs/heads/"+pull.Base)
	}
	for _, ref := range refs {
		for _, key := range keys {
			var newest cacheEntry
			for _, entry := range u.state.Caches {
				if entry.Ref == ref && entry.Paths == u.with["path"] && strings.HasPrefix(entry.Key, key) && newest.Key != key {
					newest = entry
				}
			}
			if newest.Key != "" {
				return newest, true
			}
		}
	}
	return cacheEntry{}, false
}

func (u *use) restoreCache() int {
	if u.with["key"] == "" || u.with["path"] == "" {
		return u.fail("Input required and not supplied: key and path")
	}
	keys := append([]string{u.with["key"]}, lines(u.with["restore-keys"])...)
	entry, found := u.findCache(keys)
	u.step.Outputs["cache-primary-key"] = keys[0]
	if !found {
		u.say("Cache not found for input keys: %s", strings.Join(keys, ", "))
		if u.flag("fail-on-cache-miss", false) {
			return u.fail("Failed to restore cache entry, and fail-on-cache-miss is set.")
		}
		return 0
	}
	files := git.Tree{}
	for name, file := range entry.Files {
		if !u.flag("lookup-only", false) {
			files[u.place(name)] = file
		}
	}
	if err := u.state.Repository.Write(u.disk, "/", files); err != nil {
		return u.fail("%v", err)
	}
	u.step.Outputs["cache-hit"], u.step.Outputs["cache-matched-key"] = strconv.FormatBool(entry.Key == keys[0]), entry.Key
	u.say("Cache restored from key: %s", entry.Key)
	return 0
}

func (u *use) saveCache() int {
	entry := cacheEntry{Key: u.with["key"], Ref: u.run.Trigger.Ref, Paths: u.with["path"], Files: git.Tree{}}
	found, _ := u.glob(lines(entry.Paths), true)
	for name, file := range found {
		if inHome, ok := strings.CutPrefix(name, u.home+"/"); ok {
			name = "~/" + inHome
		}
		entry.Files[name] = file
	}
	switch old, _ := u.findCache([]string{entry.Key}); {
	case len(found) == 0:
		u.say("Warning: There are no files at the paths given, so no cache is being saved.")
	case old.Key == entry.Key && old.Ref == entry.Ref:
		u.say("Failed to save: the key %s is taken, and a cache entry is never replaced.", entry.Key)
	default:
		u.state.Caches = append(u.state.Caches, entry)
		u.say("Cache saved with key: %s", entry.Key)
	}
	return 0
}
