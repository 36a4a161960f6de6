//go:build unix

package cli

import (
	"database/sql"
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/tfdojo/tfdojo/internal/app/store"
)

// writeLoad saves drafts and checks answers until the server goes, and remembers what was acknowledged.
type writeLoad struct {
	mu sync.Mutex
	// revisions holds the last one saved, by workspace. A draft's text is its revision's number.
	revisions map[string]int
	attempts  map[int64]string
}

var loadedWorkspaces = []string{"/api/v1/exercises/greet", "/api/v1/exercises/quokka", "/api/v1/playground"}

// start returns once both a draft and an attempt have been acknowledged. wait returns once the server has gone.
func (l *writeLoad) start(t *testing.T, url string) (wait func()) {
	var writers, underWay sync.WaitGroup
	keep := func(write func() bool) {
		underWay.Add(1)
		writers.Go(func() {
			going := write()
			underWay.Done()
			for going {
				going = write()
			}
		})
	}
	for _, workspace := range loadedWorkspaces {
		revision := l.verifyDraft(t, url, workspace)
		keep(func() bool {
			status, _ := ask(http.DefaultClient, "PUT", url+workspace+"/draft", draftOf(revision, strconv.Itoa(revision+1)))
			l.mu.Lock()
			defer l.mu.Unlock()
			if status == http.StatusOK {
				revision++
				l.revisions[workspace] = revision
			}
			return acknowledged(t, status)
		})
	}
	keep(func() bool {
		text := fmt.Sprint("# ", rand.Int())
		status, answer := ask(http.DefaultClient, "POST", url+"/api/v1/exercises/greet/check", draftOf(0, text))
		var verdict struct{ Attempt int64 }
		l.mu.Lock()
		defer l.mu.Unlock()
		if status == http.StatusOK && json.Unmarshal([]byte(answer), &verdict) == nil {
			l.attempts[verdict.Attempt] = text
		}
		return acknowledged(t, status) && len(l.attempts)%10 != 0 // Past MaxAttempts, old ones would go by design.
	})
	underWay.Wait()
	return writers.Wait
}

func acknowledged(t *testing.T, status int) bool {
	if status != 0 && status != http.StatusOK {
		t.Errorf("a write was answered with %d", status)
	}
	return status == http.StatusOK
}

// verifyDraft returns the stored revision, which may be one whose acknowledgement was cut off.
func (l *writeLoad) verifyDraft(t *testing.T, url, workspace string) int {
	var draft store.Draft
	_, text := ask(http.DefaultClient, "GET", url+workspace+"/draft", nil)
	sure(0, json.Unmarshal([]byte(text), &draft))
	l.mu.Lock()
	defer l.mu.Unlock()
	revision := int(draft.Revision)
	if revision < l.revisions[workspace] || revision > 0 && draft.Files["main.tf"] != strconv.Itoa(revision) {
		t.Errorf("%s was acknowledged at revision %d, and holds %s", workspace, l.revisions[workspace], text)
	}
	return revision
}

// verify serves data, and finds in it everything that was acknowledged.
func (l *writeLoad) verify(t *testing.T, data, courseDir string) {
	db := sure(sql.Open("sqlite", filepath.Join(data, store.FileName)))
	var integrity string
	if err := db.QueryRow(`PRAGMA integrity_check`).Scan(&integrity); err != nil || integrity != "ok" {
		t.Errorf("integrity_check: %q, %v", integrity, err)
	}
	sure(0, db.Close())
	url := launch(t, serveCommand(data, "--course", courseDir)).url
	for _, workspace := range loadedWorkspaces {
		l.verifyDraft(t, url, workspace)
	}
	for id, text := range l.attempts {
		expect(t, http.DefaultClient, "GET", fmt.Sprint(url, "/api/v1/exercises/greet/attempts/", id), nil, 200, text)
	}
}

// processesOf lists the folders in /proc of a group's live processes. Elsewhere than on Linux it finds none.
func processesOf(group int) []string {
	return slices.DeleteFunc(sure(filepath.Glob("/proc/[0-9]*")), func(dir string) bool {
		stat := statOf(dir)
		return len(stat) < 3 || stat[0] == "Z" || stat[2] != strconv.Itoa(group)
	})
}

// statOf returns a process's status from its state on, or nothing if it has gone.
func statOf(dir string) []string {
	stat, _ := os.ReadFile(filepath.Join(dir, "stat"))
	return strings.Fields(string(stat[strings.LastIndex(string(stat), ")")+1:]))
}

func TestKillingTheServerLosesNothingAcknowledged(t *testing.T) {
	data := t.TempDir()
	courseDir := smallCourse(t)
	random := rand.New(rand.NewPCG(1, 2))
	load := &writeLoad{revisions: map[string]int{}, attempts: map[int64]string{}}
	var groups []int
	for range 50 {
		server := launch(t, serveCommand(data, "--course", courseDir))
		wait := load.start(t, server.url)
		time.Sleep(time.Duration(random.IntN(20_000)) * time.Microsecond)
		server.kill()
		wait()
		groups = append(groups, server.Process.Pid)
	}
	load.verify(t, data, courseDir)
	eventually(t, "every worker has ended", func() bool {
		return !slices.ContainsFunc(groups, func(group int) bool { return len(processesOf(group)) > 0 })
	})
}

func TestBackupWhileServingCanBeRestored(t *testing.T) {
	data := t.TempDir()
	restored := t.TempDir()
	courseDir := smallCourse(t)
	load := &writeLoad{revisions: map[string]int{}, attempts: map[int64]string{}}
	server := launch(t, serveCommand(data, "--course", courseDir))
	wait := load.start(t, server.url)

	load.mu.Lock()
	before := &writeLoad{revisions: maps.Clone(load.revisions), attempts: maps.Clone(load.attempts)}
	load.mu.Unlock()
	output, err := exec.Command("tfdojo", "backup", filepath.Join(restored, store.FileName), "--data", data).CombinedOutput()
	server.kill()
	wait()
	if err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	before.verify(t, restored, courseDir)
}

func TestFullDiskIsSaidClearly(t *testing.T) {
	data := t.TempDir()
	courseDir := smallCourse(t)
	// To SQLite, a limit on the size of files is a disk that fills.
	limited := serveCommand(data, "--course", courseDir)
	limited.Path = "/bin/sh"
	limited.Args = append([]string{"sh", "-c", `ulimit -f 2048; exec "$@"`, "sh"}, limited.Args...)
	server := launch(t, limited)
	filler := strings.Repeat("#", 100_000)
	saved := 0
	for ; saved < 100; saved++ {
		draft := draftOf(saved, fmt.Sprint(saved+1, filler[saved:]))
		if status, _ := ask(http.DefaultClient, "PUT", server.url+greetDraft, draft); status != http.StatusOK {
			break
		}
	}
	last := fmt.Sprintf(`"%d#`, saved)
	tooMuch := draftOf(saved, strings.Repeat("x", 120_000))
	expect(t, http.DefaultClient, "PUT", server.url+greetDraft, tooMuch, http.StatusInsufficientStorage, "disk is full")
	expect(t, http.DefaultClient, "GET", server.url+greetDraft, nil, http.StatusOK, last)
	server.kill()
	expect(t, http.DefaultClient, "GET", launch(t, serveCommand(data, "--course", courseDir)).url+greetDraft, nil, http.StatusOK, last)
}
