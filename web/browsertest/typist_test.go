package browsertest

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/tfdojo/tfdojo/internal/course"
	help "github.com/tfdojo/tfdojo/internal/course/editor"
	"github.com/tfdojo/tfdojo/internal/course/editor/protocol"
)

const (
	completions = ".cm-tooltip-autocomplete:not(.cm-tooltip-autocomplete-disabled)"
	// glance is longer than the 75 ms for which CodeMirror keeps keys from a list that has just opened.
	glance = 100 * time.Millisecond
)

// typeKeys presses a key for each character. As on a keyboard, a key that the page handles types nothing.
func (tab *Tab) typeKeys(text string, modifiers ...chromedp.Modifier) {
	tab.t.Helper()
	run(tab, chromedp.Func(func(ctx context.Context, _ *chromedp.Target) error {
		for _, character := range text {
			for _, event := range keystroke(character) {
				chromedp.KeyModifiers(modifiers...)(&event)
				if _, err := chromedp.Call(ctx, input.DispatchKeyEvent, event); err != nil {
					return err
				}
			}
		}
		return nil
	}))
}

func keystroke(character rune) []input.DispatchKeyEventParams {
	events := kb.Encode(character)
	down := *events[0]
	up := *events[len(events)-1]
	if printable := len(events) == 3; printable {
		down.Text = events[1].Text
	}
	return []input.DispatchKeyEventParams{down, up}
}

// seesCompletions waits until a list is open and takes keys.
func (tab *Tab) seesCompletions() {
	tab.t.Helper()
	tab.Sees(completions, "")
	time.Sleep(glance)
}

// retype empties the open file and types text into it, with a pause at the end of each line.
// It returns how many of those pauses had a list of completions open.
func (tab *Tab) retype(files course.Files, name, text string) (lists int) {
	tab.t.Helper()
	tab.clearEditor()
	files[name] = ""
	for line := range strings.Lines(text) {
		content, ended := strings.CutSuffix(line, "\n")
		tab.typeKeys(content)
		files[name] += content
		if listOpens(files, name) {
			tab.seesCompletions()
			lists++
		} else {
			time.Sleep(glance)
		}
		if ended {
			tab.typeKeys("\n")
			files[name] += "\n"
		}
	}
	return lists
}

func (tab *Tab) clearEditor() {
	tab.t.Helper()
	tab.Fill(editor, "x")
	tab.typeKeys(kb.Backspace)
}

// tabInto gives a field the focus without a click, which would place the cursor.
func (tab *Tab) tabInto(selector string) {
	tab.t.Helper()
	for range 20 {
		tab.typeKeys(kb.Tab)
		if Eval[bool](tab, "document.activeElement.matches("+quote(selector)+")") {
			return
		}
	}
	tab.t.Fatalf("Tab never reaches %s", selector)
}

var lastWord = regexp.MustCompile(`[\w-]*$`)

// listOpens reports whether the word that ends a file is sure to bring up completions, so that a test can wait for them.
func listOpens(files course.Files, name string) bool {
	text := files[name]
	word := lastWord.FindString(text)
	if !strings.ContainsAny(word, "abcdefghijklmnopqrstuvwxyz") {
		return false
	}
	// An offset past the end stands for the end, whatever it counts.
	offered := help.Complete(protocol.Request{Files: files, File: name, Offset: len(text)})
	// CodeMirror matches three letters or more anywhere in a label, with gaps.
	pattern := "^" + word
	if len(word) >= 3 {
		pattern = strings.Join(strings.Split(word, ""), ".*")
	}
	matcher := regexp.MustCompile(pattern)
	return slices.ContainsFunc(offered.Options, func(option protocol.Option) bool { return matcher.MatchString(option.Label) })
}

// openFile clicks the tab whose label begins with exactly that name.
func (tab *Tab) openFile(name string) {
	tab.t.Helper()
	find := fmt.Sprintf(`%s.findIndex(e => e.firstChild.textContent == %s)`, shown("#file-tabs .tab"), quote(name))
	position := Eval[int](tab, find) + 1
	if position == 0 {
		tab.t.Fatalf("%s has no tab", name)
	}
	tab.Click(fmt.Sprintf("#file-tabs .tab:nth-child(%d)", position))
	tab.seesOpen(name)
}

func (tab *Tab) createFile(name string) {
	tab.t.Helper()
	tab.Click("#new-file")
	tab.Fill("#file-name", name)
	tab.Press(kb.Enter)
	tab.seesOpen(name)
}

func (tab *Tab) seesOpen(name string) {
	tab.t.Helper()
	tab.Sees(`#editor [aria-label=`+quote("Contents of "+name)+`]`, "")
}

// wantTyped waits for the save, and compares one file of the server's draft with text.
func (tab *Tab) wantTyped(exercise, name, text string) {
	tab.t.Helper()
	tab.Sees(saved, "")
	tab.Until(`!Object.keys(localStorage).some(key => key.includes("unsaved"))`)
	files := Eval[course.Files](tab, `fetch("/api/v1/exercises/`+exercise+`/draft").then(r => r.json()).then(d => d.files)`)
	if files[name] != text {
		tab.t.Fatalf("%s holds\n%s\nwant\n%s", name, files[name], text)
	}
}
