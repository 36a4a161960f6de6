package cli

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// damageFile replaces a file with what change makes of it, or removes it if change is nil. It returns the new text.
func damageFile(t *testing.T, file string, change func(sound string) string) string {
	t.Helper()
	sound, _ := os.ReadFile(file) // a folder has no content
	if err := os.RemoveAll(strings.TrimSuffix(file, string(filepath.Separator)+"inside")); err != nil {
		t.Fatal(err)
	}
	if change == nil {
		return ""
	}
	damaged := change(string(sound))
	if err := createFile(file, damaged); err != nil {
		t.Fatal(err)
	}
	return damaged
}

func TestADamagedLabGetsARemedyAndIsKept(t *testing.T) {
	const id = "hand-over-and-adopt"
	needLab := [][]string{{"tf", "apply", "-auto-approve"}, {"sh", "-c", "true"}, {"start", id, "."}, {"lab"}, {"lab", "save"}}
	becomes := func(text string) func(string) string { return func(string) string { return text } }
	for name, damage := range map[string]struct {
		file   string
		change func(sound string) string
		says   string
	}{
		"truncated":   {".tfdojo/lab.json", func(sound string) string { return sound[:len(sound)/2] }, "it is damaged"},
		"empty":       {".tfdojo/lab.json", becomes(""), "it is empty"},
		"null":        {".tfdojo/lab.json", becomes("null"), "it holds no lab"},
		"null world":  {".tfdojo/lab.json", becomes(`{"world":null}`), "it holds no lab"},
		"empty world": {".tfdojo/lab.json", becomes(`{"world":{}}`), "it holds no lab"},
		"no disk":     {".tfdojo/lab.json", becomes(`{"world":{"format":1,"workstation":{"mode":420}}}`), "it has no disk"},
		"null file":   {".tfdojo/lab.json", becomes(`{"world":{"format":1,"workstation":{"children":{"home":null}}}}`), "is null"},
		"newer": {".tfdojo/lab.json", func(sound string) string {
			return regexp.MustCompile(`"format":\d+`).ReplaceAllString(sound, `"format":999`)
		}, "Upgrade tfdojo"},
		"no exercise":   {".tfdojo/exercise.json", becomes("null"), "tfdojo lab reset ID"},
		"not a folder":  {".tfdojo", becomes("my notes"), "this is a file"},
		"not a file":    {".tfdojo/lab.json/inside", becomes("x"), "cannot be used"},
		"only the rest": {".tfdojo/lab.json", nil, "it is missing"},
	} {
		t.Run(name, func(t *testing.T) {
			work := t.TempDir()
			tfdojo(t, work, "start", id, ".")
			file := filepath.Join(work, damage.file)
			damaged := damageFile(t, file, damage.change)

			for _, args := range needLab {
				output, status := tfdojo(t, work, args...)
				if status != wrongUse || !strings.Contains(output, damage.says) || !strings.Contains(output, "tfdojo lab reset") {
					t.Errorf("%v ended with %d:\n%s", args, status, output)
				}
			}
			if output, status := tfdojo(t, work, "check", id, "."); status != 1 || !strings.Contains(output, "Failed: ") {
				t.Errorf("check needs no lab, but ended with %d:\n%s", status, output)
			}
			if now, _ := os.ReadFile(file); string(now) != damaged {
				t.Errorf("the damaged file was overwritten with %.80q", now)
			}

			reset := []string{"lab", "reset"}
			if !strings.Contains(damage.file, "lab.json") {
				reset = append(reset, id)
			}
			output, _ := tfdojo(t, work, reset...)
			if kept, _ := os.ReadDir(filepath.Join(work, ".tfdojo", "replaced", "1")); len(kept) == 0 {
				t.Errorf("the reset kept nothing:\n%s", output)
			}
			if output, _ := tfdojo(t, work, "tf", "plan"); !strings.Contains(output, "No changes") {
				t.Errorf("after the reset:\n%s", output)
			}
		})
	}
}
