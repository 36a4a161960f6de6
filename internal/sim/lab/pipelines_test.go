package lab_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tfdojo/tfdojo/internal/sim/ci/github"
	"github.com/tfdojo/tfdojo/internal/sim/hcp"
	"github.com/tfdojo/tfdojo/internal/sim/lab"
)

const (
	approvalSetUp = `aws s3api create-bucket --bucket state; aws ssm put-parameter --name /release --type String --value v1
ci environment production --reviewer lead; ci runner --credentials
`
	newRelease = "aws ssm put-parameter --name /release --type String --value v2 --overwrite"
)

func TestTheViewTellsWhatWasAppliedUnreviewed(t *testing.T) {
	for workflow, want := range map[string]string{"again.yml": "terraform_data.site", "saved.yml": ""} {
		world := storyWorld(t, "pipeline_approval", approvalSetUp+"ci run push --workflow "+workflow)
		mustRun(t, world, newRelease+"; ci approve")
		view := viewOf[github.View](world, "pipelines")
		run := view.Runs[0]
		created := hcp.Actions{"terraform_data.site": "create"}
		actions := []hcp.Actions{run.Planned, run.Jobs[1].Reviewed, run.Applied}
		if diff := cmp.Diff([]hcp.Actions{created, created, created}, actions); diff != "" {
			t.Errorf("%s: %s", workflow, diff)
		}
		if got := strings.Join(run.Unreviewed, " "); got != want {
			t.Errorf("%s left %q unreviewed", workflow, got)
		}
	}
}

func TestTheViewSumsUpTheNewestEvent(t *testing.T) {
	world := storyWorld(t, "pipeline_approval", approvalSetUp)
	for _, c := range []struct {
		script, ending string
		passed         bool
	}{
		{"ci run push --workflow saved.yml", "is waiting for approval", false},
		{"ci approve", "passed", true},
		{"ci run pull_request", "did not start", false},
		{"ci run push --workflow saved.yml; ci reject", "failed at the job `apply`, with `The deployment was rejected by lead`", false},
		{"echo x >> main.tf; ! ci run push", "failed at the step `Run terraform init && terraform plan`, with `Error: ", false},
	} {
		mustRun(t, world, c.script)
		view := viewOf[github.View](world, "pipelines")
		if !strings.HasPrefix(view.Last.Ending, c.ending) || view.Last.Passed != c.passed {
			t.Errorf("after %s the pipeline %s, and passed is %t", c.script, view.Last.Ending, view.Last.Passed)
		}
	}
}

func TestACloneOfWaitingRunsChangesApart(t *testing.T) {
	const taggedRelease = "hcp login; git add -A; git commit -m First; git push; " +
		"cd admin; terraform init; terraform apply -auto-approve; git tag 1.0.0; git push --tags"
	for _, c := range []struct{ name, setUp, next string }{
		{"pipeline_approval", approvalSetUp + "ci run push --workflow saved.yml", "ci approve"},
		{"hcp_triggers", taggedRelease, "hcp confirm release"},
	} {
		world := storyWorld(t, c.name, c.setUp)
		before := encoded(t, world)
		twin := world.Clone()
		mustRun(t, twin, c.next)
		if encoded(t, world) != before {
			t.Errorf("%s in a clone changed the original", c.next)
		}
		restored, err := lab.Decode([]byte(before))
		if err != nil {
			t.Fatal(err)
		}
		mustRun(t, restored, c.next)
		if encoded(t, twin) != encoded(t, restored) {
			t.Errorf("%s went otherwise in a stored world", c.next)
		}
	}
}

func BenchmarkPlanApproveApply(b *testing.B) {
	world := storyWorld(b, "pipeline_approval", approvalSetUp)
	for b.Loop() {
		mustRun(b, world.Clone(), "ci run push --workflow saved.yml; ci approve")
	}
}
