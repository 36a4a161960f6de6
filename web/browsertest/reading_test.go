package browsertest

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

// wantMarked requires the link's target to hold text, to be marked, and to start on the screen.
func (tab *Tab) wantMarked(text string) {
	tab.t.Helper()
	tab.Sees(":target", text)
	tab.settle()
	top := Eval[float64](tab, `document.querySelector(":target").getBoundingClientRect().top / innerHeight`)
	if top < 0 || top > 0.9 {
		tab.t.Errorf("the passage on %q starts %.2f screens down", text, top)
	}
	colour := Eval[string](tab, `getComputedStyle(document.querySelector(":target")).backgroundColor`)
	if colour == "rgba(0, 0, 0, 0)" {
		tab.t.Errorf("the passage on %q is not marked", text)
	}
}

func TestLinksLeadToThePassage(t *testing.T) {
	browser := Launch(t)
	site := Serve(t, builtin(t), nil)
	tab := browser.Open(site.URL + "/exercises/break-a-group-cycle")
	tab.check("invalid")
	tab.ClickText(".finding a", "Read about this")
	tab.wantMarked("blocks that wait for one another")
	tab.screenshot("passage", chromedp.CaptureScreenshot())
	tab.Audit("passage-audit")

	tab.holdPhone(360)
	tab.Go(site.URL + "/search")
	tab.Fill(`[name="q"]`, "Error: Saved plan is stale")
	tab.Press(kb.Enter)
	tab.ClickText(".results a", "Saved plan is stale")
	tab.wantMarked("Start a new run")
	tab.screenshot("passage-phone", chromedp.CaptureScreenshot())

	tab.Go(site.URL + "/search?q=sheb")
	tab.screenshot("search-start", chromedp.CaptureScreenshot())
	tab.Click(`.results a[href="/glossary#shebang"]`)
	tab.wantMarked("names the program that runs it")
}

func TestAdviceWaitsForTheHints(t *testing.T) {
	const answer = "user_data_replace_on_change"
	browser := Launch(t)
	served := builtin(t)
	site := Serve(t, served, nil)
	tab := browser.Open(site.URL + "/exercises/ship-new-boot-script")
	tab.check("failed")
	for _, when := range []string{"after Check", "after a reload"} {
		tab.Sees("#verdict", "Not yet")
		if Eval[bool](tab, fmt.Sprintf("document.body.innerText.includes(%q)", answer)) {
			t.Errorf("%s, the page gives the answer away", when)
		}
		tab.Reload()
	}

	for _, goal := range served.Exercise("ship-new-boot-script").Goals() {
		for range goal.Hints {
			tab.callAPI(http.MethodPost, "/exercises/ship-new-boot-script/hints", "{check: "+quote(goal.ID)+"}")
		}
	}
	tab.Reload()
	tab.Sees(".finding.plain", answer)
	tab.ClickText(".finding a", "Read why")
	tab.wantMarked("Why the script did not run")
}
