package browsertest

import (
	"context"
	"encoding/json"
	"fmt"
	"runtime"
	"testing"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

const (
	// timeout is long enough for a machine that is busy with other tests.
	timeout = time.Minute
	pause   = 25 * time.Millisecond
)

// Tab is one page. Its methods take CSS selectors, wait for what they need, and fail the test if it does not come.
type Tab struct {
	t   *testing.T
	ctx context.Context
	// Close closes the tab.
	Close func()
}

func run[T any](tab *Tab, action chromedp.Action[T]) T {
	tab.t.Helper()
	ctx, cancel := context.WithTimeout(tab.ctx, timeout)
	defer cancel()
	var result T
	_, err := chromedp.Call(ctx, page.BringToFront, cdp.Empty{})
	if err == nil {
		result, err = chromedp.Run(ctx, action)
	}
	if err != nil {
		tab.t.Fatal(err)
	}
	return result
}

func call[P, R any](tab *Tab, command cdp.Command[P, R], parameters P) {
	tab.t.Helper()
	run(tab, func(ctx context.Context, _ *chromedp.Target) (R, error) {
		return chromedp.Call(ctx, command, parameters)
	})
}

// Eval gives the value of a JavaScript expression, waiting for it if it is a promise.
func Eval[T any](tab *Tab, expression string) T {
	tab.t.Helper()
	return run(tab, chromedp.Evaluate[T](expression, chromedp.EvalAwaitPromise))
}

func quote(text string) string {
	quoted, _ := json.Marshal(text) // Every string has a JSON form.
	return string(quoted)
}

// shown is an expression for the visible elements that a selector matches.
func shown(selector string) string {
	return fmt.Sprintf("[...document.querySelectorAll(%s)].filter(e => e.checkVisibility())", quote(selector))
}

func textOf(selector string) string {
	return shown(selector) + `.map(e => e.matches("input, textarea") ? e.value : e.innerText ?? e.textContent).join("\n")`
}

// Until waits for a JavaScript expression to be true, through any navigation.
func (tab *Tab) Until(expression string) {
	tab.t.Helper()
	condition := chromedp.Evaluate[bool](`document.readyState == "complete" && !!(` + expression + ")")
	for deadline := time.Now().Add(timeout); time.Now().Before(deadline); time.Sleep(pause) {
		if done, err := chromedp.Run(tab.ctx, condition); err == nil && done {
			return
		}
	}
	tab.t.Fatalf("never true: %s\nThe page says:\n%s", expression, tab.Text("body"))
}

// Go navigates.
func (tab *Tab) Go(url string) {
	tab.t.Helper()
	run(tab, chromedp.Navigate(url))
}

// Reload loads the page again.
func (tab *Tab) Reload() {
	tab.t.Helper()
	run(tab, chromedp.Reload())
}

// Text is the text of every visible match, as it is now.
func (tab *Tab) Text(selector string) string {
	tab.t.Helper()
	return Eval[string](tab, textOf(selector))
}

// Sees waits for a visible match that holds text, which may be empty.
func (tab *Tab) Sees(selector, text string) {
	tab.t.Helper()
	tab.Until(fmt.Sprintf("%s.length && %s.includes(%s)", shown(selector), textOf(selector), quote(text)))
}

// Lacks waits until no match is visible.
func (tab *Tab) Lacks(selector string) {
	tab.t.Helper()
	tab.Until(shown(selector) + ".length == 0")
}

// Click clicks the first visible match with the mouse.
func (tab *Tab) Click(selector string) {
	tab.t.Helper()
	tab.ClickText(selector, "")
}

// watchAim swallows mouse events outside a selector and text, and defines missed() to tell whether a click got there.
// The editor acts on the press and cancels it, which counts too.
const watchAim = `((selector, text) => {
	const watch = new AbortController();
	let press, clicked;
	for (const type of ["mousedown", "click"]) addEventListener(type, event => {
		if (!event.target.closest(selector)?.textContent.includes(text)) {
			event.preventDefault();
			event.stopImmediatePropagation();
		} else if (type == "click") {
			clicked = true;
			watch.abort();
		} else press = event;
	}, {capture: true, signal: watch.signal});
	window.missed = () => (watch.abort(), !clicked && !press?.defaultPrevented);
})(%s, %s)`

// ClickText clicks the first visible match that holds text. If the page moves under the mouse, it aims again.
func (tab *Tab) ClickText(selector, text string) {
	tab.t.Helper()
	for deadline := time.Now().Add(timeout); time.Now().Before(deadline); time.Sleep(pause) {
		x, y := tab.locate(selector, text)
		Eval[chromedp.Void](tab, fmt.Sprintf(watchAim, quote(selector), quote(text)))
		run(tab, chromedp.MouseClickXY(x, y))
		// An error means that the click has led to another page.
		if missed, err := chromedp.Run(tab.ctx, chromedp.Evaluate[bool]("missed()")); err != nil || !missed {
			return
		}
	}
	tab.t.Fatalf("something covers %s %q", selector, text)
}

// DoubleClick clicks twice on the spot where the first visible match that holds text is, as a hand does: wait passes between.
func (tab *Tab) DoubleClick(selector, text string, wait time.Duration) {
	tab.t.Helper()
	x, y := tab.locate(selector, text)
	run(tab, chromedp.MouseClickXY(x, y))
	time.Sleep(wait)
	run(tab, chromedp.MouseClickXY(x, y, chromedp.ClickCount(2)))
}

// Hover moves the mouse to the first visible match that holds text.
func (tab *Tab) Hover(selector, text string) {
	tab.t.Helper()
	x, y := tab.locate(selector, text)
	run(tab, chromedp.MouseEvent(chromedp.MouseMoved, x, y))
}

func (tab *Tab) locate(selector, text string) (x, y float64) {
	tab.t.Helper()
	element := fmt.Sprintf("%s.find(e => e.textContent.includes(%s))", shown(selector), quote(text))
	tab.Until(element)
	at := Eval[[2]float64](tab, `(e => {
		e.scrollIntoView({block: "nearest", inline: "nearest"});
		const box = e.getClientRects()[0];
		return [box.x + box.width / 2, box.y + Math.min(box.height / 2, 12)];
	})(`+element+")")
	return at[0], at[1]
}

// Press presses each key in turn: characters, or those of chromedp's kb package.
func (tab *Tab) Press(keys string, modifiers ...chromedp.Modifier) {
	tab.t.Helper()
	for _, key := range keys {
		if string(key) != kb.Enter || len(modifiers) > 0 {
			run(tab, chromedp.KeyEvent(string(key), chromedp.KeyModifiers(modifiers...)))
			continue
		}
		// chromedp sends the character apart from the key, so that a page which handles Enter would get a new line as well.
		enter := kb.Encode(key)
		enter[0].Text = kb.Enter
		call(tab, input.DispatchKeyEvent, *enter[0])
		call(tab, input.DispatchKeyEvent, *enter[len(enter)-1])
	}
}

// Replace selects all the text of whatever has the focus, and enters text over it in one piece.
func (tab *Tab) Replace(text string) {
	tab.t.Helper()
	modifier := chromedp.ModifierCtrl
	if runtime.GOOS == "darwin" {
		modifier = chromedp.ModifierMeta
	}
	selectAll := func(key *input.DispatchKeyEventParams) { key.Commands = []string{"selectAll"} }
	run(tab, chromedp.KeyEvent("a", chromedp.KeyModifiers(modifier), selectAll))
	call(tab, input.InsertText, input.InsertTextParams{Text: text})
}

// Fill replaces the text of a field or an editor.
func (tab *Tab) Fill(selector, text string) {
	tab.t.Helper()
	tab.Click(selector)
	tab.Replace(text)
}

// Upload chooses a file in a file input.
func (tab *Tab) Upload(selector, path string) {
	tab.t.Helper()
	run(tab, chromedp.SetUploadFiles(chromedp.CSS(selector), []string{path}))
}

// Resize sets the size of the window.
func (tab *Tab) Resize(width, height int64) {
	tab.t.Helper()
	run(tab, chromedp.EmulateViewport(width, height))
}

// Prefer sets the system's colour scheme, "light" or "dark", and asks for reduced motion.
func (tab *Tab) Prefer(scheme string) {
	tab.t.Helper()
	call(tab, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Features: []*emulation.MediaFeature{
		{Name: "prefers-color-scheme", Value: scheme}, {Name: "prefers-reduced-motion", Value: "reduce"},
	}})
	tab.Until("document.documentElement.dataset.theme == " + quote(scheme))
}
