package browsertest

import (
	"strings"
	"testing"
)

func TestPipelineRunWithAnApproval(t *testing.T) {
	tab := fromTemplate(t, "approval")
	tab.succeed("ci environment production --reviewer learner", "ci run push")
	tab.Click("#tab-pipeline")
	tab.Sees(".pipeline .node.good", "plan")
	tab.Sees(".pipeline .node.warn", "release")
	tab.Sees(".pipeline .output", "### Two to add")
	tab.Audit("pipeline-waiting")

	tab.Reload()
	tab.Click("#tab-pipeline")
	tab.DoubleClick(".pipeline button", "Approve", 0)
	tab.Sees(".pipeline .node.good", "release")
	tab.Sees(".caption", "After ci approve 1")
	log := Eval[string](tab, `document.querySelector("#console-log").textContent`)
	if strings.Count(log, "ci approve 1Run") != 1 || strings.Contains(log, "exit status") {
		t.Errorf("a double click on Approve left:\n%s", log)
	}
	tab.Lacks(".pipeline button")
	tab.ClickText(".run .stage summary", "release")
	tab.ClickText(".run .stage .stage summary", "Ship it")
	tab.Sees(".pipeline .output", "shipped 42")
	tab.Audit("pipeline-done")

	tab.Fill(editor, "on: push\njobs:\n  a:\n    needs: missing\n    runs-on: ubuntu-latest\n    steps:\n      - run: ls\n")
	tab.Sees("#problems", `"missing"`)
	tab.Sees(".cm-lintRange", "")
}

func TestBlueGreenCutOver(t *testing.T) {
	tab := fromTemplate(t, "blue-green")
	const both = `export TF_VAR_servers='["blue","green"]'`
	const apply = "terraform apply -auto-approve"
	tab.succeed("terraform init", apply, "sleep 300", "traffic start $(terraform output -raw url)", "sleep 60",
		both, apply, "sleep 300", apply+" -var green_weight=50", "sleep 120", apply+" -var green_weight=100", "sleep 120")
	tab.Click("#tab-traffic")
	tab.Sees(".legend", "blue")
	tab.Sees(".legend", "green")
	tab.Sees(".legend", "failed\n0 requests")

	// Half of the weight goes to a group that is then emptied.
	tab.succeed(apply+" -var green_weight=50", `export TF_VAR_servers='["green"]'`, apply+" -var green_weight=50", "sleep 300")
	tab.Click("#tab-traffic")
	tab.Sees(".period .series-failed", "")
	const last = `document.querySelector(".period:last-child:has(.series-failed)")`
	share := Eval[float64](tab, last+".lastChild.offsetHeight / "+last+".offsetHeight")
	if share < 0.45 || share > 0.55 {
		t.Errorf("%.2f of the last requests are drawn as failed, want half", share)
	}
	tab.Audit("traffic")
	tab.ClickText("#panel-traffic summary", "In words")
	tab.Sees("#panel-traffic", "green answered")
}
