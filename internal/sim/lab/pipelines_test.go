package lab_test

import (
	"bytes"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tfdojo/tfdojo/internal/sim/ci/github"
	"github.com/tfdojo/tfdojo/internal/sim/hcp"
	"github.com/tfdojo/tfdojo/internal/sim/lab"
)

const (
	approvalScene = `aws s3api create-bucket --bucket state; aws ssm put-parameter --name /release --type String --value v1
ci environment production --reviewer lead; ci runner --credentials
`
	newRelease = "aws ssm put-parameter --name /release --type String --value v2 --overwrite"
)

func TestTheViewTellsWhatWasAppliedUnreviewed(t *testing.T) {
	for workflow, want := range map[string]string{"again.yml": "terraform_data.site", "saved.yml": ""} {
		world := staged(t, "pipeline_approval", approvalScene+"ci run push --workflow "+workflow)
		play(t, world, newRelease+"; ci approve")
		view, _ := world.View("pipelines").(github.View)
		run := view.Runs[0]
		created := hcp.Actions{"terraform_data.site": "create"}
		if diff := cmp.Diff([]hcp.Actions{created, created, created}, []hcp.Actions{run.Planned, run.Jobs[1].Reviewed, run.Applied}); diff != "" {
			t.Errorf("%s: %s", workflow, diff)
		}
		if got := strings.Join(run.Unreviewed, " "); got != want {
			t.Errorf("%s left %q unreviewed", workflow, got)
		}
	}
}

func TestTheViewSumsUpTheNewestEvent(t *testing.T) {
	world := staged(t, "pipeline_approval", approvalScene)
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
		play(t, world, c.script)
		view, _ := world.View("pipelines").(github.View)
		if !strings.HasPrefix(view.Last.Ending, c.ending) || view.Last.Passed != c.passed {
			t.Errorf("after %s the pipeline %s, and passed is %t", c.script, view.Last.Ending, view.Last.Passed)
		}
	}
}

func TestACloneOfWaitingRunsChangesApart(t *testing.T) {
	for _, c := range []struct{ name, setUp, next string }{
		{"pipeline_approval", approvalScene + "ci run push --workflow saved.yml", "ci approve"},
		{"hcp_triggers", "hcp login; git add -A; git commit -m First; git push; cd admin; terraform init; terraform apply -auto-approve; git tag 1.0.0; git push --tags", "hcp confirm release"},
	} {
		world := staged(t, c.name, c.setUp)
		encode := func(w *lab.World) []byte {
			data, err := w.Encode()
			if err != nil {
				t.Fatal(err)
			}
			return data
		}
		before := encode(world)
		twin := world.Clone()
		play(t, twin, c.next)
		if !bytes.Equal(before, encode(world)) {
			t.Errorf("%s in a clone changed the original", c.next)
		}
		restored, err := lab.Decode(before)
		if err != nil {
			t.Fatal(err)
		}
		play(t, restored, c.next)
		if !bytes.Equal(encode(twin), encode(restored)) {
			t.Errorf("%s went otherwise in a stored world", c.next)
		}
	}
}

func BenchmarkPlanApproveApply(b *testing.B) {
	scene := staged(b, "pipeline_approval", approvalScene)
	for b.Loop() {
		play(b, scene.Clone(), "ci run push --workflow saved.yml; ci approve")
	}
}
