package browsertest

import (
	"archive/zip"
	"bytes"
	"io/fs"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
)

// handPause is the time between the two halves of a slow double click.
const handPause = 300 * time.Millisecond

func (tab *Tab) choose(item string) {
	tab.t.Helper()
	tab.Click("#more summary")
	tab.Click(item)
}

func TestUndoLeavesLaterTypingAlone(t *testing.T) {
	_, _, tab := visit(t, "/exercises/greet")
	tab.createFile("notes.txt")
	tab.Fill(editor, "my notes")
	tab.choose("#delete-file")
	tab.Sees("#toasts", "notes.txt is deleted. What you had written is in History.")
	tab.Fill(editor, greeting("later"))
	tab.Click("#undo")
	tab.Sees("#file-tabs", "notes.txt")
	tab.Sees(saved, "")
	tab.wantSavedDraft("greet", greeting("later"))

	tab.Click("#reset")
	tab.Sees(editor, "goodbye")
	tab.Fill(editor, greeting("after the reset"))
	tab.Click("#undo")
	tab.Sees("#toasts", "Undo left main.tf alone")
	tab.Sees("#file-tabs", "notes.txt")
	tab.wantSavedDraft("greet", greeting("after the reset"))
}

func TestADoubleClickActsOnce(t *testing.T) {
	site, _, tab := visit(t, "/exercises/greet")
	for _, wait := range []time.Duration{0, handPause} {
		tab.Fill(editor, greeting("mine"))
		tab.DoubleClick("#reset", "", wait)
		tab.Sees(editor, "goodbye")
		tab.Click("#undo")
		tab.Sees(editor, "mine")
	}

	tab.Fill(editor, greeting("newest"))
	tab.Click("#tab-history")
	tab.Sees(".history li", "Differs in main.tf")
	tab.DoubleClick(".history button", "Restore", handPause)
	tab.Sees(".history li:first-child", "Before a restore")
	tab.Sees(".history li:last-child", "The same as your files")
	tab.wantSavedDraft("greet", greeting("mine"))

	tab.Go(site.URL + "/exercises/new-page")
	tab.Sees(".next-hint", "Hint 1 of 2")
	tab.DoubleClick(".next-hint", "Hint 1 of 2", 0)
	tab.Sees(".hints li", "")
	tab.Reload()
	tab.Sees(".next-hint", "Hint 2 of 2")
}

func TestAnOlderTabNeitherResetsNorUndoesNewerWork(t *testing.T) {
	site, browser, older := visit(t, "/exercises/greet")
	older.Fill(editor, greeting("first"))
	older.Click("#reset")
	older.Sees(editor, "goodbye")

	newer := browser.Open(site.URL + "/exercises/greet")
	newer.Fill(editor, greeting("newer"))
	newer.Sees(saved, "")
	older.Click("#undo")
	older.Sees("#toasts", "Undo left main.tf alone")
	older.wantSavedDraft("greet", greeting("newer"))

	newer.Fill(editor, greeting("newest"))
	newer.Sees(saved, "")
	older.Click("#reset")
	older.Sees("#toasts", "Nothing was replaced")
	older.Sees(editor, "newest")
	older.wantSavedDraft("greet", greeting("newest"))
}

func TestTypingOverAFileSaysWhereItWent(t *testing.T) {
	_, _, tab := visit(t, "/exercises/greet")
	tab.Click("#tab-history")
	tab.Fill(editor, "one\ntwo\nthree\nfour\nfive\n")
	tab.Sees(saved, "")
	tab.Fill(editor, "x")
	tab.Sees("#toasts", "The earlier text is in History")
	tab.Sees(".history li", "Differs in main.tf")
}

func TestAFileOverTheLimitCanBeDeletedOrReset(t *testing.T) {
	_, _, tab := visit(t, "/exercises/greet")
	large := strings.Repeat(strings.Repeat("x", 999)+"\n", 140)
	tab.createFile("large.txt")
	tab.Fill(editor, large)
	tab.Sees("#save-notice", "over the limit")
	tab.choose("#download")
	tab.Sees("#toasts", "large.txt is over the limit")
	tab.choose("#delete-file")
	tab.Sees("#toasts", "History has no room for large.txt")
	tab.Sees(saved, "")

	tab.Click("#undo")
	tab.Sees("#save-notice", "over the limit")
	tab.openFile("main.tf")
	tab.Fill(editor, greeting("never saved"))
	tab.Click("#reset")
	tab.Sees(editor, "goodbye")
	tab.Sees(saved, "")
	tab.Click("#tab-history")
	tab.ClickText(".history button", "Compare")
	tab.Sees("#side-view", "never saved")
}

func TestDownloadGivesTheTextOnScreen(t *testing.T) {
	site, browser, stale := visit(t, "/exercises/greet")
	other := browser.Open(site.URL + "/exercises/greet")
	other.Fill(editor, greeting("elsewhere"))
	other.Sees(saved, "")
	stale.Fill(editor, greeting("on screen"))
	stale.Sees("#save-notice", "Newer work")

	Eval[chromedp.Void](stale, `URL.createObjectURL = (make => blob => make(window.offered = blob))(URL.createObjectURL); undefined`)
	stale.choose("#download")
	stale.Until("window.offered")
	var body []byte
	for _, number := range Eval[[]int](stale, "offered.bytes().then(bytes => [...bytes])") {
		body = append(body, byte(number))
	}
	archive := sure(zip.NewReader(bytes.NewReader(body), int64(len(body))))
	wantIn(t, string(sure(fs.ReadFile(archive, "main.tf"))), "on screen")

	site.Stop()
	stale.choose("#download")
	stale.Sees("#toasts", "cannot be reached")
}
