package browsertest

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
)

func (tab *Tab) holdPhone(width int64) {
	tab.t.Helper()
	phone := emulation.SetDeviceMetricsOverrideParams{Width: width, Height: 700, DeviceScaleFactor: 1, Mobile: true}
	call(tab, emulation.SetDeviceMetricsOverride, phone)
}

// settle waits until the page has stood still for long enough that nothing is about to scroll it.
func (tab *Tab) settle() {
	tab.t.Helper()
	Eval[bool](tab, `new Promise(resolve => {
		let still = 0, last = scrollY;
		const watch = () => {
			still = scrollY == last ? still + 1 : 0;
			last = scrollY;
			still < 15 ? requestAnimationFrame(watch) : resolve(true);
		};
		watch();
	})`)
}

func (tab *Tab) wantAtTitle(when string) {
	tab.t.Helper()
	tab.Sees(editor, "")
	tab.settle()
	if top := Eval[float64](tab, "scrollY"); top != 0 {
		tab.t.Errorf("%s, the page opens %.0f pixels down", when, top)
	}
}

// wantTabsInReach scrolls only the page, as a thumb does. A row of tabs that scrolls by itself shows no sign of what it hides.
func (tab *Tab) wantTabsInReach(width int64) {
	tab.t.Helper()
	for _, name := range Eval[[]string](tab, shown("[role=tab]")+fmt.Sprintf(`.filter(tab => {
		scrollBy(0, tab.getBoundingClientRect().top - innerHeight / 2);
		const {left, right, top, bottom} = tab.getBoundingClientRect();
		const corners = [[left + 2, top + 2], [right - 2, bottom - 2]];
		return right > %d || corners.some(([x, y]) => !tab.contains(document.elementFromPoint(x, y)));
	}).map(tab => tab.textContent)`, width)) {
		tab.t.Errorf("the tab %s is out of reach", name)
	}
}

func TestPhoneOpensAtTheTitleAndReachesEveryTab(t *testing.T) {
	for _, width := range []int64{360, 390} {
		t.Run(fmt.Sprint(width), func(t *testing.T) {
			browser := Launch(t)
			site := Serve(t, builtin(t), nil)
			tab := browser.Open(site.URL)
			tab.holdPhone(width)
			for _, id := range []string{"trigger-on-shared-modules", "build-a-blue-green-pipeline"} {
				tab.Go(site.URL + "/exercises/" + id)
				tab.wantAtTitle(id + " at first")
				tab.check("failed")
				tab.wantTabsInReach(width)
				tab.screenshotOfWorkspace(fmt.Sprint(id, "-", width))
				// The browser keeps the reader's place over a reload, and the page must not move it.
				Eval[chromedp.Void](tab, "scrollTo(0, 0)")
				tab.Reload()
				tab.Sees("#verdict", "Not yet")
				tab.wantAtTitle(id + " after a reload")
				tab.Go(site.URL)
				tab.Go(site.URL + "/exercises/" + id)
				tab.Sees("#verdict", "Not yet")
				tab.wantAtTitle(id + " with an attempt")
			}

			files := `{"main.tf": "", "modules/a-module-with-a-long-name/and-another-inside-it/variables.tf": "", ` +
				`...Object.fromEntries([..."abcdefghijkl"].map(name => [name + "-service.tf", ""]))}`
			tab.callAPI(http.MethodPut, "/playground/draft", "{revision: 0, files: "+files+"}")
			tab.Go(site.URL + "/playground")
			tab.Sees("#file-tabs", "l-service.tf")
			tab.wantAtTitle("the playground")
			tab.wantTabsInReach(width)
			tab.screenshotOfWorkspace(fmt.Sprint("playground-", width))
			tab.ClickText("#file-tabs [role=tab]", "variables.tf")
			tab.Sees("#file-tabs [aria-selected=true]", "variables.tf")
			tab.Click("#tab-history")
			tab.Sees("#panel-history", "")
		})
	}
}

func (tab *Tab) screenshotOfWorkspace(name string) {
	tab.t.Helper()
	Eval[chromedp.Void](tab, `document.querySelector("#workspace").scrollIntoView()`)
	tab.screenshot("phone-"+name, chromedp.CaptureScreenshot())
}
