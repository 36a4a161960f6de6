package grade_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tfdojo/tfdojo/internal/course"
	"github.com/tfdojo/tfdojo/internal/course/grade"
	"github.com/tfdojo/tfdojo/internal/course/submission"
	"github.com/tfdojo/tfdojo/internal/sim/lab"
)

func TestPastedLinesStayWholeIfTheyShareAShell(t *testing.T) {
	for text, want := range map[string]int{
		"a=1\nexport b=2\necho $a $b":          3,
		"set -e\nfalse":                        1,
		"a | b\necho ${PIPESTATUS[0]}":         1,
		"sleep 5 &\nwait":                      1,
		"{\nterraform apply\ncurl $address\n}": 1,
		"echo (\nls":                           1,
	} {
		if got := grade.Pasted(text); len(got) != want {
			t.Errorf("%q is cut into %q", text, got)
		}
	}
}

func TestWriteRunbook(t *testing.T) {
	const starter = "# Say both.\necho bad\n"
	exercise, err := grade.Prepare(course.Bundle{ID: "runbook", Files: course.Files{
		"start/runbook.sh": starter, "start/word": "one\n",
		"exercise.hcl": `
title   = "Words"
minutes = 1
runbook = "runbook.sh"
scenario "s" {
  step "run" { runbook = true }
}
check "both" {
  goal      = "It says both"
  condition = s.run.stdout == "one\ntwo\n"
  failure   = "It does not."
}`,
	}})
	if err != nil {
		t.Fatal(err)
	}
	one := course.Files{"word": "one\n"}
	two := course.Files{"word": "two\n"}
	for name, test := range map[string]struct {
		runbook string
		typed   []submission.Typed
		want    string
	}{
		"an edit that does not matter": {
			starter, []submission.Typed{{Command: "echo one", Files: one}, {Command: "cat word", Files: two}},
			"# Say both.\n# From the console:\necho one\ncat word\n",
		},
		"an edit between commands": {
			starter, []submission.Typed{{Command: "cat word", Files: one}, {Command: "cat word", Files: two}},
			"# Say both.\n# From the console:\ncat >'word' <<'EOF'\none\nEOF\ncat word\ncat >'word' <<'EOF'\ntwo\nEOF\ncat word\n",
		},
		"own lines, and a second time": {
			starter + "echo one\n# From the console:\necho old\n", []submission.Typed{{Command: "cat word", Files: two}},
			"# Say both.\necho one\n# From the console:\ncat word\n",
		},
		"an own line that spoils it": {
			"# Mine.\necho wrong\n", []submission.Typed{{Command: "echo one; echo two", Files: two}},
			"# Mine.\n# From the console:\necho one; echo two\n",
		},
		"answers": {
			"", []submission.Typed{{Command: "cat", Answers: []string{"one", "two", lab.EndOfInput}, Files: two}},
			"# From the console:\n{\ncat\n} <<'EOF'\none\ntwo\nEOF\n",
		},
	} {
		written, err := exercise.WriteRunbook(course.Files{"runbook.sh": test.runbook, "word": "two\n"}, test.typed)
		got := written.Text
		if diff := cmp.Diff(test.want, got); err != nil || diff != "" {
			t.Errorf("%s: %v\n%s", name, err, diff)
		}
		if verdict := summary(t, exercise, course.Files{"runbook.sh": got, "word": "two\n"}); verdict != "passed\n" {
			t.Errorf("%s: %s", name, verdict)
		}
	}

	// An edit that was written in would hide the learner's next one.
	unfinished, err := exercise.WriteRunbook(course.Files{"word": "two\n"}, []submission.Typed{{Command: "cat word", Files: one}})
	if err != nil || unfinished.Text != "# From the console:\ncat word\n" {
		t.Errorf("unfinished work: %v\n%s", err, unfinished.Text)
	}
}
