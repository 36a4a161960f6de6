//go:build unix

package upgrade

import "strings"

// The workspaces of the recipe.
const (
	bootScript = api + "/exercises/ship-new-boot-script"
	cutOver    = api + "/exercises/cut-over-to-green"
	approval   = api + "/exercises/apply-the-approved-plan"
	runQueue   = api + "/exercises/unblock-a-run-queue"
	playground = api + "/playground"
)

type draft struct {
	Files    map[string]string `json:"files"`
	Revision int               `json:"revision"`
}

type history struct {
	Attempts []struct {
		ID     int
		Status string
	}
	Snapshots []struct {
		ID     int
		Reason string
	}
}

type hints struct {
	Hints map[string]struct{ Opened []string }
}

func (v *visitor) draft(workspace string) draft {
	v.t.Helper()
	return decode[draft](v.t, v.get(workspace+"/draft"))
}

// edit saves the draft with one replacement.
func (v *visitor) edit(workspace, file, old, replacement string) {
	v.t.Helper()
	current := v.draft(workspace)
	says(v.t, current.Files[file], old)
	current.Files[file] = strings.Replace(current.Files[file], old, replacement, 1)
	v.put(workspace+"/draft", current)
}

// grade checks the draft, and returns the verdict's status.
func (v *visitor) grade(workspace string) string {
	v.t.Helper()
	answer := v.post(workspace+"/check", object{"files": v.draft(workspace).Files})
	return decode[struct{ Status string }](v.t, answer).Status
}

// run types lines that must succeed into a console, and returns the output of the last.
func (v *visitor) run(workspace string, lines ...string) string {
	v.t.Helper()
	var output string
	for _, line := range lines {
		result := decode[struct {
			Output     string
			Exit       int
			NeedsInput bool `json:"needs_input"`
		}](v.t, v.post(workspace+"/console", object{"command": line}))
		if result.Exit != 0 || result.NeedsInput {
			v.t.Fatalf("%s gave %d:\n%s", line, result.Exit, result.Output)
		}
		output = result.Output
	}
	return output
}
