package browsertest

import (
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

func TestReadFailMendPassAndRestart(t *testing.T) {
	const lesson = `a[href="/lessons/changing-user-data"]`
	const exercise = `a[href="/exercises/ship-new-boot-script"]`
	browser := Launch(t)
	site := Serve(t, builtin(t), nil)
	tab := browser.Open(site.URL)
	tab.Click(".lessons " + lesson)
	tab.Sees("h1", "Changing user data")
	tab.Audit("course-lesson")
	Eval[chromedp.Void](tab, `document.querySelector("#lesson-end").scrollIntoView()`)
	tab.Until(`performance.getEntriesByType("resource").some(({name}) => name.endsWith("/read"))`)
	tab.Click(".practice " + exercise)

	tab.check("failed")
	tab.Sees(".finding", "in place, with a stop and a start")
	tab.Click(`[data-state="not met"] .next-hint`)
	tab.Sees(".hints li", "")
	hint := tab.Text(".hints li")
	tab.Audit("course-exercise")
	tab.Fill(editor, site.course.Exercise("ship-new-boot-script").Solution()["main.tf"])
	tab.check("passed")
	tab.Sees("#debrief", "")

	tab.Close()
	site.Stop()
	site.Start()
	tab = browser.OpenApart(site.URL)
	tab.Sees(".lessons li:has("+lesson+")", "✓ read")
	tab.Audit("course-home")
	tab.Click(".lessons " + exercise + `:has([data-state="passed"])`)
	tab.Sees(editor, "user_data_replace_on_change = true")
	tab.Sees(`#verdict[data-status="passed"]`, "")
	tab.Sees(".hints", hint)
}

func TestVerdictHintsAndPictures(t *testing.T) {
	site, _, tab := visit(t, "/")
	tab.Click("#continue")
	tab.Sees("h1", "Changing a boot script")
	tab.ClickText(".practice a", "Ship a new page")

	tab.check("failed")
	tab.Sees(".finding", "old words")
	tab.Sees(`[data-goal="applies"][data-state="met"]`, "")
	tab.Sees(`[data-goal="new-page"][data-state="not met"]`, "")
	tab.Sees(".step .outcome", "stop")
	tab.Click(".next-hint")
	tab.Sees(".hints", "When does a boot script run?")
	page := Eval[string](tab, "document.documentElement.outerHTML")
	for what, text := range map[string]string{"next hint": "Look up", "solution": "on_change = true", "debrief": "costs a server"} {
		if strings.Contains(page, text) {
			t.Errorf("the page holds the %s", what)
		}
	}
	tab.Audit("exercise-failed")
	tab.Click("#tab-timeline")
	tab.Sees(".timeline", "stop")
	tab.Sees(".timeline", "boot")
	tab.Audit("exercise-timeline")
	tab.Click("#tab-plan")
	tab.Sees("#panel-plan", "will be updated in-place")
	tab.Audit("exercise-plan")
	tab.Click("#tab-graph")
	tab.ClickText("#panel-graph summary", "In words")
	tab.Sees("#panel-graph", "aws_instance.web (update) waits for aws_security_group.web.")
	tab.Audit("exercise-graph")

	tab.Fill(editor, site.course.Exercise("new-page").Solution()["main.tf"])
	tab.check("passed")
	tab.Sees("#debrief", "costs a server")
	tab.Audit("exercise-passed")

	// A replacement's plan folds away the values that AWS fills in, and keeps the cause in sight.
	tab.Click("#tab-plan")
	tab.Sees("#panel-plan", "# forces replacement")
	if strings.Contains(tab.Text("#panel-plan"), "host_id") {
		t.Error("the plan lists every unknown value")
	}
	tab.Click("#panel-plan .fold summary")
	tab.Sees("#panel-plan", "host_id")

	tab.Go(site.URL)
	tab.Sees("#servers", "1 of 1 passed")
	tab.Sees(".resume", "Passing values")
	tab.Audit("home")
}

func TestKeyboardAlone(t *testing.T) {
	_, _, tab := visit(t, "/exercises/greet")
	tabTo := func(selector string, modifiers ...chromedp.Modifier) {
		t.Helper()
		for range 40 {
			if Eval[bool](tab, "document.activeElement.matches("+quote(selector)+")") {
				return
			}
			tab.Press(kb.Tab, modifiers...)
		}
		t.Fatalf("Tab never reaches %s", selector)
	}
	tabTo(".next-hint")
	tab.Press(kb.Enter)
	tab.Sees(".hints", "Look at the value.")
	tabTo(editor)
	tab.Press(kb.Enter, chromedp.ModifierCtrl)
	tab.Sees(`#announcement[role="status"]`, `Not yet: 0 of 1 goal met. It is goodbye.`)

	tab.Press(kb.ArrowDown + kb.End + kb.ArrowLeft + strings.Repeat(kb.Backspace, len("goodbye")) + "hello" + kb.Escape)
	tabTo("#check")
	tab.Press(kb.Enter)
	tab.Sees("#announcement", "Passed.")
	tab.wantSavedDraft("greet", greeting("hello"))

	tabTo("#tab-result")
	tab.Press(kb.ArrowRight)
	tab.Sees("#panel-history", "Check: passed")
	if tabs := tab.Text("#panel-tabs .tab"); tabs != "Result\nHistory" {
		t.Errorf("an exercise that asks for one panel shows %q", tabs)
	}
}

func TestPlainEditor(t *testing.T) {
	_, _, tab := visit(t, "/exercises/greet")
	tab.Click("#more summary")
	tab.Click("#plain-editor")
	tab.Fill("textarea.plain-editor", "hello")
	tab.Sees("#problems", "main.tf:1")
	tab.Fill("textarea.plain-editor", greeting("hello"))
	tab.check("passed")
	tab.Reload()
	tab.Sees("textarea.plain-editor", `"hello"`)
	tab.Audit("exercise-plain")
	tab.Prefer("light")
	if motion := Eval[string](tab, `getComputedStyle(document.querySelector("#check")).transitionDuration`); motion != "0s" {
		t.Errorf("with reduced motion, a button still changes over %s", motion)
	}
}

func TestSolutionOpensBesideOnRequest(t *testing.T) {
	site, _, tab := visit(t, "/exercises/greet")
	tab.Click("#solution")
	tab.Audit("exercise-dialog")
	tab.ClickText("dialog button", "Show it")
	tab.Sees("#side-view .cm-different", `lower("HELLO")`)
	tab.Sees(editor, "goodbye")
	tab.Audit("exercise-solution")
	tab.Fill(editor, "output \"greeting\" {\n  # mine\n  value = lower(\"HELLO\")\n}\n")
	tab.Sees("#side-view .cm-below-gap", "value")
	tab.Go(site.URL + "/progress")
	tab.Sees("#record", "solution seen")
}

func TestEditorHelp(t *testing.T) {
	_, _, tab := visit(t, "/exercises/new-page")
	tab.Fill(editor, "# 🍵 é\nresource \"aws_instance\" \"web\" {\nami=\"ami-12c6146b\"\ninstance_type=\"t3.micro\"\ncolour = 1\n}\n")
	tab.Sees("#problems", "Unsupported argument")
	if underlined := tab.Text(".cm-lintRange-error"); underlined != "colour" {
		t.Errorf("%q is underlined", underlined)
	}
	tab.check("invalid")
	tab.Sees(`.finding a[href="/lessons/passing-values"]`, "")
	tab.Audit("exercise-invalid")

	tab.Click("#format")
	tab.Sees(editor, `  ami           = "ami-12c6146b"`)
	tab.Hover(editor+" span", "instance_type")
	tab.Sees(".hover", "instance_type: string")
	tab.ClickText(".finding button", "main.tf:5")
	tab.Press(kb.End + kb.Enter + "  user_data_r")
	tab.Sees(".cm-tooltip-autocomplete", "user_data_replace_on_change")
	tab.screenshot("exercise-completion", chromedp.CaptureScreenshot())
	tab.Click(".cm-tooltip-autocomplete li")
	tab.Sees(editor, "= 1\n  user_data_replace_on_change\n}")

	tab.ClickText("#file-tabs .tab", "platform.tf")
	tab.Fill(editor, "gone")
	tab.Sees(editor, `provider "aws"`)
}
