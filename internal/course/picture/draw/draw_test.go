package draw

import (
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tfdojo/tfdojo/internal/course/picture"
	"github.com/tfdojo/tfdojo/internal/sim/aws/traffic"
	"github.com/tfdojo/tfdojo/internal/sim/ci/github"
	"github.com/tfdojo/tfdojo/internal/sim/hcp"
	"github.com/tfdojo/tfdojo/internal/sim/lab"
)

func draw(t *testing.T, world *lab.World, main, script string) picture.Set {
	t.Helper()
	if err := world.SetFiles(map[string]string{"main.tf": main}); err != nil {
		t.Fatal(err)
	}
	return Pictures(script, world, world.Run(lab.Script{Text: script}))
}

func same[T any](t *testing.T, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestPicturesOfASecondApply(t *testing.T) {
	const chain = `
resource "terraform_data" "a" { triggers_replace = 1 }
resource "terraform_data" "b" { input = terraform_data.a.id }
resource "terraform_data" "still" {}
`
	world := lab.New()
	draw(t, world, chain+`resource "terraform_data" "gone" {}`, "terraform apply -auto-approve")
	set := draw(t, world, strings.Replace(chain, "= 1", "= 2", 1), "terraform apply -auto-approve")

	same(t, set.Plan.Changes, []picture.Change{
		{Address: "terraform_data.a", Action: "replace", Cause: "forced by triggers_replace"},
		{Address: "terraform_data.b", Action: "update"},
		{Address: "terraform_data.gone", Action: "delete"},
	})
	if !strings.Contains(set.Plan.Diff, "terraform_data.a must be replaced") {
		t.Errorf("the diff is:\n%s", set.Plan.Diff)
	}
	same(t, set.Graph.Edges, []picture.Edge{{From: "terraform_data.a", To: "terraform_data.b"}})
	same(t, set.Graph.Text, []string{
		"terraform_data.a (replace) waits for nothing.",
		"terraform_data.b (update) waits for terraform_data.a.",
		"terraform_data.gone (delete) waits for nothing.",
		"terraform_data.still waits for nothing.",
	})
	var kinds []string
	lane := slices.IndexFunc(set.Timeline.Lanes, func(l picture.Lane) bool { return l.Subject == "terraform_data.a" })
	for _, span := range set.Timeline.Lanes[lane].Spans {
		kinds = append(kinds, span.Kind)
	}
	same(t, kinds, []string{"delete", "create"})
}

func TestNothingToShow(t *testing.T) {
	same(t, draw(t, lab.New(), "hello", "ls; terraform validate"), picture.Set{})
}

func TestAFailedPlanIsDrawnAsFailed(t *testing.T) {
	const unknownKeys = `
resource "terraform_data" "a" {}
resource "terraform_data" "b" { for_each = toset([terraform_data.a.id]) }
`
	const script = "terraform plan -target=terraform_data.a; terraform plan"
	set := draw(t, lab.New(), unknownKeys, script)
	same(t, set.Plan.Errors, []string{"Invalid for_each argument (main.tf line 3)"})
	same(t, set.Plan.Command, script)
	same(t, set.Graph, nil)
	same(t, draw(t, lab.New(), "hello", "terraform apply").Plan.Errors, []string{"Argument or block definition required (main.tf line 1)"})
}

func TestANewPlanEndsEarlierPictures(t *testing.T) {
	applied := picture.Set{Plan: &picture.Plan{}, Graph: &picture.Graph{}, Timeline: &picture.Timeline{}, Traffic: &picture.Traffic{}}
	same(t, applied.Outlasting(picture.Set{Plan: &picture.Plan{}}), picture.Set{})
	same(t, applied.Outlasting(picture.Set{Timeline: &picture.Timeline{}}), picture.Set{Plan: &picture.Plan{}, Graph: &picture.Graph{}})
	same(t, applied.Outlasting(picture.Set{}), applied.Passing())
}

func TestALargeRunIsCutAndSaysSo(t *testing.T) {
	set := draw(t, lab.New(), `resource "terraform_data" "a" { count = 310 }`, "terraform apply -auto-approve")
	same(t, len(set.Timeline.Lanes), maxSpans)
	same(t, set.Timeline.Text[maxSpans], "10 later events are not shown.")
}

func TestPipelineOffersDecisionsOnlyWhereOneIsAwaited(t *testing.T) {
	jobs := []github.Job{
		{ID: "plan", Name: "plan (eu)", Conclusion: github.Success},
		{ID: "plan", Name: "plan (us)", Conclusion: github.Success},
		{ID: "apply", Name: "apply", Needs: []string{"plan"}, Status: github.Waiting},
	}
	run := github.Run{ID: 3, Workflow: "Deploy", Event: "push", Branch: "main", Status: github.Waiting, Jobs: jobs}
	repository := github.View{Runs: []github.Run{run}}
	remote := hcp.View{Workspaces: map[string]hcp.WorkspaceView{"prod": {
		Queue: []string{"run-1", "run-2"},
		Runs:  []hcp.Run{{ID: "run-1", Status: hcp.Planned}, {ID: "run-2", Status: hcp.Pending}},
	}}}
	drawn := drawPipeline(repository, remote)
	same(t, drawn.Runs[0].Graph.Edges, []picture.Edge{{From: "0", To: "2"}, {From: "1", To: "2"}})
	same(t, drawn.Runs[0].Decisions[0].Command, "ci approve 3")
	same(t, drawn.Workspaces[0].Runs[0].Decisions[0].Command, "hcp confirm run-1")
	same(t, drawn.Workspaces[0].Runs[1], picture.Stage{Title: "run-2", Status: hcp.Pending, Note: "1 ahead of it in the queue"})
}

func TestTrafficStacksVersionsInOrderOfAppearance(t *testing.T) {
	same(t, drawTraffic([]traffic.Bucket{
		{Start: 100, End: 160, Versions: map[string]int{"old": 60}},
		{Start: 160, End: 170, Versions: map[string]int{"new": 7}, Failed: 3},
	}), &picture.Traffic{
		Versions: []string{"old", "new"},
		Periods: []picture.Period{
			{Start: 0, End: 60, Served: []int{60, 0}},
			{Start: 60, End: 70, Served: []int{0, 7}, Failed: 3},
		},
		Text: []string{"From 0s to 1m0s: old answered 60, 0 failed.", "From 1m0s to 1m10s: new answered 7, 3 failed."},
	})
}
