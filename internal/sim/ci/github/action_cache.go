package github

import (
	"slices"
	"strconv"
	"strings"

	"github.com/tfdojo/tfdojo/internal/sim/programs/git"
)

// CacheEntry is one entry of actions/cache. Only the ref that saved it, and refs that derive from that one, can read it.
type CacheEntry struct {
	Key   string
	Ref   string
	Paths string
	Files git.Tree
}

func (u *use) findCache(keys []string) (CacheEntry, bool) {
	refs := []string{u.run.Trigger.Ref, branchPrefix + git.DefaultBranch}
	if pull := u.run.Trigger.Pull; pull != nil {
		refs = slices.Insert(refs, 1, branchPrefix+pull.Base)
	}
	for _, ref := range refs {
		for _, key := range keys {
			if entry := u.matchCache(ref, key); entry.Key != "" {
				return entry, true
			}
		}
	}
	return CacheEntry{}, false
}

// matchCache returns a ref's entry with that very key, or else the newest whose key starts with it.
func (u *use) matchCache(ref, key string) CacheEntry {
	var best CacheEntry
	for _, entry := range u.state.Caches {
		if best.Key == key {
			break
		}
		if entry.Ref == ref && entry.Paths == u.input("path") && strings.HasPrefix(entry.Key, key) {
			best = entry
		}
	}
	return best
}

func (u *use) restoreCache() int {
	primary := u.input("key")
	keys := append([]string{primary}, inputLines(u.input("restore-keys"))...)
	entry, found := u.findCache(keys)
	u.setOutput("cache-primary-key", primary)
	if !found {
		u.logf("Cache not found for input keys: %s", strings.Join(keys, ", "))
		if u.flag("fail-on-cache-miss") {
			return u.fail("Failed to restore cache entry, and fail-on-cache-miss is set.")
		}
		return 0
	}
	files := git.Tree{}
	if !u.flag("lookup-only") {
		for name, file := range entry.Files {
			files[u.resolve(name)] = file
		}
	}
	if err := u.state.Repository.Write(u.disk, "/", files); err != nil {
		return u.fail("%v", err)
	}
	u.setOutput("cache-hit", strconv.FormatBool(entry.Key == primary))
	u.setOutput("cache-matched-key", entry.Key)
	u.logf("Cache restored from key: %s", entry.Key)
	return 0
}

func (u *use) missedCache() bool { return u.step.Outputs["cache-hit"] != "true" }

func (u *use) saveCache() int {
	entry := CacheEntry{Key: u.input("key"), Ref: u.run.Trigger.Ref, Paths: u.input("path"), Files: git.Tree{}}
	found, _ := u.glob(inputLines(entry.Paths), true)
	for name, file := range found {
		if inHome, ok := strings.CutPrefix(name, u.home+"/"); ok {
			name = "~/" + inHome
		}
		entry.Files[name] = file
	}
	old, _ := u.findCache([]string{entry.Key})
	switch {
	case len(found) == 0:
		u.logf("Warning: There are no files at the paths given, so no cache is being saved.")
	case old.Key == entry.Key && old.Ref == entry.Ref:
		u.logf("Failed to save: the key %s is taken, and a cache entry is never replaced.", entry.Key)
	default:
		u.state.Caches = append(u.state.Caches, entry)
		u.logf("Cache saved with key: %s", entry.Key)
	}
	return 0
}
