package browsertest

import (
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"
)

// fromTemplate opens the playground on one of the test course's templates.
func fromTemplate(t *testing.T, template string) *Tab {
	t.Helper()
	_, _, tab := visit(t, "/playground")
	tab.Click(`[data-template="` + template + `"]`)
	tab.Sees("#command", "terraform init")
	return tab
}

// succeed runs commands that must not fail.
func (tab *Tab) succeed(lines ...string) {
	tab.t.Helper()
	for _, line := range lines {
		if output := tab.command(line); strings.Contains(output, "exit status") {
			tab.t.Fatalf("%s:\n%s", line, output)
		}
	}
}

func TestNewUserDataRunsOnlyOnANewServer(t *testing.T) {
	tab := fromTemplate(t, "nginx")
	const address = "terraform output -raw ip"
	const curl = "curl -sS $(" + address + ")"
	tab.succeed("terraform init")
	wantIn(t, tab.command("terraform apply"), "Enter a value:")
	wantIn(t, tab.command("yes"), "Apply complete!")
	wantIn(t, tab.command(curl), "first page")
	before := tab.command(address)

	tab.succeed("sed -i 's/first page/second page/' main.tf", "terraform apply -auto-approve")
	tab.Sees(editor, "second page")
	if tab.command(address) == before {
		t.Error("a stop and a start kept the public address")
	}
	wantIn(t, tab.command(curl), "first page")
	tab.Audit("playground")

	tab.Reload()
	tab.Sees("#console-log", "Apply complete!")
	tab.succeed("sed -i 's/second page/third page/; s/= false/= true/' main.tf", "terraform apply -auto-approve")
	wantIn(t, tab.command(curl), "third page")

	tab.Click("#reset-lab")
	tab.ClickText("dialog button", "Reset lab")
	tab.Lacks("#console-log > *")
	wantIn(t, tab.command("ls terraform.tfstate"), "No such file")
	tab.Sees(editor, "third page")
}

func TestConsoleHistoryAndCompletion(t *testing.T) {
	_, _, tab := visit(t, "/playground")
	wantIn(t, tab.command("help"), "terraform")
	tab.Press(kb.ArrowUp)
	tab.Sees("#command", "help")
	tab.Replace("terraform s")
	tab.Press(kb.Tab)
	tab.Sees("#offers", "state")
	tab.Replace("terraform val")
	tab.Press(kb.Tab)
	tab.Sees("#command", "terraform validate ")
	tab.Press(kb.Tab + kb.Tab)
	tab.Until(`document.activeElement.id != "command"`)
}

func TestRunbookFromHistoryAndReplay(t *testing.T) {
	_, _, tab := visit(t, "/exercises/operate")
	tab.check("failed")
	tab.command("terraform aply")
	tab.succeed("terraform apply -auto-approve")
	tab.succeed("bash runbook.sh")
	tab.Sees(".console-foot", "Check always starts fresh")
	tab.Click("#fill-runbook")
	tab.ClickText("dialog button", "Add")
	tab.Sees(editor, "# From the console:\nterraform apply -auto-approve")
	tab.check("passed")
	if outcome := tab.Text(".outcome"); strings.Contains(outcome, "only planned") {
		t.Errorf("an apply is reported as %q", outcome)
	}

	tab.succeed("terraform destroy -auto-approve")
	tab.Fill(editor, "# since the check")
	tab.Sees(saved, "")
	tab.Reload()
	tab.ClickText(".step summary", "yours")
	tab.Click(".step[open] .replay")
	tab.Sees("#console-log", `after the step "yours"`)
	tab.Sees("#console-log", "You have changed runbook.sh since the check")
	wantIn(t, tab.command("terraform state list"), "terraform_data.marker")
	tab.Audit("replay")
	tab.Reload()
	tab.Click("#tab-console")
	tab.ClickText("#earlier-lab", "Back to your lab")
	tab.Lacks("#earlier-lab")
	wantIn(t, tab.command("terraform state list | wc -l"), "0")
	tab.Sees(editor, "# since the check")

	tab.Fill(editor, "terraform plan")
	tab.check("failed")
	tab.Sees(".outcome", "terraform_data.marker (only planned)")
}
