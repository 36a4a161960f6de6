package lab_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tfdojo/tfdojo/internal/sim/hcp"
)

func TestTheHCPViewShowsRunsQueueAndState(t *testing.T) {
	world := worldFrom(t, "testdata/script/hcp_cli.txtar",
		"hcp login; terraform init; terraform apply -auto-approve",
		"! terraform apply -input=false -var colour=red",
	)
	view := viewOf[hcp.View](world, "hcp")
	if len(view.Runs) != 2 {
		t.Fatalf("runs: %+v", view.Runs)
	}
	applied := view.Runs[0]
	waiting := view.Runs[1]
	if diff := cmp.Diff(hcp.Actions{"terraform_data.site": "create"}, applied.Applied); diff != "" {
		t.Errorf("the first run applied: %s", diff)
	}
	if diff := cmp.Diff(hcp.Actions{"terraform_data.site": "update"}, waiting.Planned); diff != "" {
		t.Errorf("the second run planned: %s", diff)
	}
	site := view.Workspaces["site"]
	if site.LockedBy != waiting.ID || !cmp.Equal(site.Queue, []string{waiting.ID}) {
		t.Errorf("locked by %q with the queue %q, want %s for both", site.LockedBy, site.Queue, waiting.ID)
	}
	if len(site.StateVersions) != 1 || site.StateVersions[0].Run != applied.ID {
		t.Errorf("state versions: %+v", site.StateVersions)
	}
}
