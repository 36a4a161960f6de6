package github

import (
	"crypto/sha256"
	"encoding/hex"
	"path"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/tfdojo/tfdojo/internal/sim/programs/git"
	"github.com/tfdojo/tfdojo/internal/sim/vfs"
)

// resolve makes absolute a path that an action was given. A job's working-directory has no part in it.
func (x *execution) resolve(name string) string {
	if rest, inHome := strings.CutPrefix(name, "~"); inHome {
		return path.Join(x.home, rest)
	}
	return vfs.Abs(x.workspace, name)
}

// isWithin reports whether name is dir or lies below it.
func isWithin(name, dir string) bool { return strings.HasPrefix(name+"/", dir+"/") }

// inputLines splits an input that holds a list, and drops blank lines and comments.
func inputLines(text string) []string {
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
func (x *execution) glob(patterns []string, withHidden bool) (found git.Tree, starts []string) {
	found = git.Tree{}
	for _, pattern := range patterns {
		pattern, excludes := strings.CutPrefix(pattern, "!")
		pattern = x.resolve(pattern)
		start := pattern
		if strings.ContainsAny(pattern, "*?[") {
			start, _ = doublestar.SplitPattern(pattern)
		}
		if !excludes {
			starts = append(starts, start)
		}
		for name, file := range x.collect(x.disk, start) {
			if !doublestar.MatchUnvalidated(pattern, name) && !doublestar.MatchUnvalidated(pattern+"/**/*", name) {
				continue
			}
			hidden := strings.Contains(strings.TrimPrefix(name, path.Dir(start)), "/.")
			if excludes {
				delete(found, name)
			} else if withHidden || !hidden {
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

// collect stores the readable files and links at or below a path, by their full names.
func (g *GitHub) collect(disk *vfs.FS, top string) git.Tree {
	tree := git.Tree{}
	_ = disk.Walk(top, func(name string, info vfs.Info) error { // A missing path holds nothing.
		if info.IsDir() {
			return nil
		}
		if file, err := g.state.Repository.Read(disk, name, info); err == nil {
			tree[name] = file
		}
		return nil
	})
	return tree
}
