package browsertest

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/chromedp/chromedp"
)

// maxPhoneHeader is room for two rows.
const maxPhoneHeader = 85

// seriousFaults is an expression for what axe-core finds that is serious or worse, a line each.
const seriousFaults = `axe.run({preload: false, resultTypes: ["violations"]}).then(({violations}) => violations
	.filter(v => v.impact == "serious" || v.impact == "critical")
	.flatMap(v => v.nodes.map(n => v.id + " at " + n.target + ": " + n.failureSummary)))`

// Audit checks the page as it stands, in both themes: axe-core must find nothing serious, and it must fit a phone's width.
// If TFDOJO_SCREENSHOTS names a folder, pictures of it are saved there under name.
func (tab *Tab) Audit(name string) {
	tab.t.Helper()
	module, err := exec.Command("go", "env", "GOMOD").Output()
	must(tab.t, err)
	axe, err := os.ReadFile(filepath.Join(filepath.Dir(string(module)), "web/client/node_modules/axe-core/axe.min.js"))
	if err != nil {
		// A subtest is skipped, so that the rest of the story still runs.
		tab.t.Run(name, func(t *testing.T) { lacking(t, "accessibility checks need axe-core: run `npm ci` in web/client") })
		return
	}
	Eval[chromedp.Void](tab, string(axe))
	for _, scheme := range []string{"dark", "light"} {
		tab.Prefer(scheme)
		for _, fault := range Eval[[]string](tab, seriousFaults) {
			tab.t.Errorf("%s, %s: %s", name, scheme, fault)
		}
		tab.screenshot(name+"-"+scheme, chromedp.CaptureScreenshot())
		tab.Resize(390, 800)
		if width := Eval[int](tab, "document.documentElement.scrollWidth"); width > 390 {
			tab.t.Errorf("%s is %d pixels wide on a screen of 390", name, width)
		}
		if height := Eval[int](tab, `document.querySelector(".site-header")?.offsetHeight ?? 0`); height > maxPhoneHeader {
			tab.t.Errorf("%s has a header %d pixels high on a phone", name, height)
		}
		tab.screenshot(name+"-"+scheme+"-phone", chromedp.FullScreenshot(100))
		tab.Resize(1366, 768)
	}
}

func (tab *Tab) screenshot(name string, take chromedp.Action[[]byte]) {
	tab.t.Helper()
	if dir := os.Getenv("TFDOJO_SCREENSHOTS"); dir != "" {
		if err := os.WriteFile(filepath.Join(dir, name+".png"), run(tab, take), 0o644); err != nil {
			tab.t.Fatal(err)
		}
	}
}
