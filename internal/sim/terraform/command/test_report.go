package command

import (
	"fmt"

	"github.com/tfdojo/tfdojo/internal/sim/terraform/render"
	"github.com/tfdojo/tfdojo/internal/sim/terraform/testfile"
)

func (t *testSuite) reportAbstract(files []*testfile.File) {
	if t.stream == nil {
		return
	}
	abstract := map[string][]string{}
	runs := 0
	for _, file := range files {
		abstract[file.Name] = []string{}
		runs += len(file.Runs)
		for _, block := range file.Runs {
			abstract[file.Name] = append(abstract[file.Name], block.Name)
		}
	}
	message := fmt.Sprintf("Found %d files and %d run blocks", len(files), runs)
	t.stream.Emit("test_abstract", message, render.Object{"test_abstract": abstract})
}

// testPhase is how far a file or a run has come, in the word of the JSON stream.
type testPhase string

const (
	testStarting testPhase = "starting"
	testTeardown testPhase = "teardown"
	testComplete testPhase = "complete"
)

// testProgress is one line of news about a file, or about one of its runs.
type testProgress struct {
	file string
	// run is "" for the file itself.
	run   string
	phase testPhase
	// status is "" until the phase is testComplete.
	status string
}

func (p testProgress) wording() (string, render.Color) {
	switch {
	case p.phase == testStarting:
		return "in progress", ""
	case p.phase == testTeardown:
		return "tearing down", ""
	case p.status == testSkip:
		return testSkip, ""
	case p.status == testPass:
		return testPass, render.Green
	}
	return testFail, render.Red
}

func (t *testSuite) reportProgress(p testProgress) {
	word, color := p.wording()
	switch {
	case t.stream != nil:
		t.streamProgress(p, word)
	case p.run == "":
		t.printf("%s... %s\n", p.file, t.paint(color, word))
	case p.phase == testComplete:
		t.printf("  run %q... %s\n", p.run, t.paint(color, word))
	}
}

func (t *testSuite) streamProgress(p testProgress, word string) {
	kind := "test_file"
	subject := p.file
	fields := render.Object{"path": p.file, "progress": p.phase}
	t.stream.Labels = render.Object{"@testfile": p.file}
	if p.run != "" {
		kind = "test_run"
		subject = fmt.Sprintf("  %q", p.run)
		fields["run"] = p.run
		t.stream.Labels["@testrun"] = p.run
	}
	if p.status != "" {
		fields["status"] = p.status
	}
	t.stream.Emit(kind, subject+"... "+word, render.Object{kind: fields})
}

func (t *testSuite) summarize(status string) {
	count := map[string]int{}
	for _, result := range t.record.Tests {
		count[result.Status]++
	}
	verdict := "Success!"
	color := render.Green
	if status != testPass {
		verdict = "Failure!"
		color = render.Red
	}
	totals := fmt.Sprintf(" %d passed, %d failed", count[testPass], count[testFail]+count[testError])
	if count[testSkip] > 0 {
		totals += fmt.Sprintf(", %d skipped", count[testSkip])
	}
	if t.stream == nil {
		t.printf("\n%s%s.\n", t.paint(color, verdict), totals)
		return
	}
	t.stream.Labels = nil
	summary := render.Object{
		"status":  status,
		"passed":  count[testPass],
		"failed":  count[testFail],
		"errored": count[testError],
		"skipped": count[testSkip],
	}
	t.stream.Emit("test_summary", verdict+totals+".", render.Object{"test_summary": summary})
}
