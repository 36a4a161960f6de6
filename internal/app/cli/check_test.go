package cli

import (
	"bufio"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tfdojo/tfdojo/internal/app/store"
)

func TestWatchGradesAndRecordsEachSave(t *testing.T) {
	const id = "ship-new-boot-script"
	work := t.TempDir()
	data := t.TempDir()
	exercise, err := courseFlags{}.exercise(id)
	if err != nil {
		t.Fatal(err)
	}
	if err := writeNew(&app{stdout: t.Output()}, work, exercise.Starter()); err != nil {
		t.Fatal(err)
	}
	watcher := exec.CommandContext(t.Context(), "tfdojo", "check", id, work, "--watch", "--record", "--data", data)
	messages, _ := watcher.StderrPipe()
	if err := watcher.Start(); err != nil {
		t.Fatal(err)
	}
	lines := bufio.NewScanner(messages)
	awaitVerdict := func() {
		for lines.Scan() && !strings.HasPrefix(lines.Text(), "Watching") {
			t.Log(lines.Text())
		}
	}
	awaitVerdict()
	if err := os.WriteFile(filepath.Join(work, "main.tf"), []byte(exercise.Solution()["main.tf"]), 0o600); err != nil {
		t.Fatal(err)
	}
	awaitVerdict()
	_ = watcher.Process.Kill()
	_ = watcher.Wait() // it runs until it is stopped

	recorded, err := store.Open(data)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = recorded.Close() }()
	progress, err := recorded.Progress(t.Context(), store.Local)
	if got := progress[id]; err != nil || !got.Passed() || got.Attempts != 2 {
		t.Errorf("%v %+v", err, got)
	}
}
