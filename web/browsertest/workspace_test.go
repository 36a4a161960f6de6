package browsertest

import (
	"net/http"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

func TestAFindingLeadsToItsHintAndItsLine(t *testing.T) {
	_, _, tab := visit(t, "/exercises/greet")
	tab.choose("#plain-editor")
	tab.check("failed")
	tab.ClickText(".finding button", "Hint")
	tab.Sees(".hints li:focus", "Look at the value.")

	tab.Fill("textarea.plain-editor", "# one\n# two\nthree\n")
	tab.ClickText("#problems button", "main.tf:3")
	tab.typeKeys("# ")
	tab.wantTyped("greet", "main.tf", "# one\n# two\n# three\n")
}

func TestTheSideViewFollowsItsChooserAndCloses(t *testing.T) {
	_, _, tab := visit(t, "/exercises/new-page")
	tab.check("failed")
	tab.Click("#tab-history")
	tab.ClickText(".history button", "Compare")
	tab.Sees("#side-view", "aws_instance")
	Eval[chromedp.Void](tab, `document.querySelector("#side-view select").focus()`)
	tab.typeKeys("p")
	tab.seesOpen("platform.tf")
	tab.Sees("#side-view", `provider "aws"`)
	tab.ClickText("#side-view button", "Close")
	tab.Lacks("#side-view")
	tab.Sees(editor+":focus", `provider "aws"`)
}

func TestTheDividerIsMovedAndRemembered(t *testing.T) {
	_, _, tab := visit(t, "/playground")
	x, y := tab.locate("#divider", "")
	left := chromedp.ButtonLeft
	run(tab, chromedp.MouseEvent(chromedp.MousePressed, x, y, left))
	run(tab, chromedp.MouseEvent(chromedp.MouseMoved, x, 1, left))
	run(tab, chromedp.MouseEvent(chromedp.MouseReleased, x, 1, left))
	tab.Sees(`#divider[aria-valuenow="15"]`, "")
	tab.Press(kb.ArrowDown + kb.ArrowDown + kb.ArrowUp)
	tab.Reload()
	tab.Sees(`#divider[aria-valuenow="20"]`, "")
}

func TestPanelsSayWhyTheyAreEmpty(t *testing.T) {
	site, _, tab := visit(t, "/exercises/new-page")
	tab.Click("#tab-plan")
	tab.Sees("#panel-plan", "The plan appears here")
	tab.check("failed")
	site.Stop()
	tab.Click("#tab-plan")
	tab.Sees("#panel-plan", "cannot be reached")
	tab.Click("#tab-history")
	tab.Sees("#panel-history", "cannot be reached")
}

// A stored verdict has no runs until they have been played again.
func TestAPanelOpensBeforeTheLastChecksRunsArrive(t *testing.T) {
	_, _, tab := visit(t, "/exercises/new-page")
	tab.check("failed")
	tab.onEachPage(`fetch = (send => async (url, options) => {
		if (url.endsWith("/runs")) await new Promise(resolve => window.arrive = resolve);
		return send(url, options);
	})(fetch)`)
	tab.Reload()
	tab.Until("window.arrive")
	tab.Click("#tab-plan")
	tab.Sees("#panel-plan", "The plan appears here")
	Eval[chromedp.Void](tab, "arrive()")
	tab.Sees("#panel-plan", "will be updated in-place")
}

func TestTheConsoleCatchesUpWithAnotherTab(t *testing.T) {
	_, _, tab := visit(t, "/playground")
	tab.Fill(editor, resourceA)
	tab.command("true")
	tab.callAPI(http.MethodPost, "/playground/console", `{command: "echo elsewhere"}`)
	wantIn(t, tab.command("echo here"), "here")
	tab.Sees("#console-log", "elsewhere")

	wantIn(t, tab.command("terraform apply"), "Enter a value:")
	tab.callAPI(http.MethodPost, "/playground/console", `{command: "echo overtaken"}`)
	tab.typeKeys("yes\r")
	tab.Sees("#console-log", "that last line was not run")
	tab.Sees("#console-log", "overtaken")

	tab.Press("l", chromedp.ModifierCtrl)
	tab.Lacks("#console-log > *")
}
