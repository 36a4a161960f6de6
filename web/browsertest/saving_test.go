package browsertest

import (
	"testing"

	"github.com/chromedp/chromedp/kb"
)

func TestStaleTabCannotOverwrite(t *testing.T) {
	site, browser, stale := visit(t, "/exercises/greet")
	fresh := browser.Open(site.URL + "/exercises/greet")
	fresh.Fill(editor, greeting("newer"))
	fresh.Sees(saved, "Saved")

	stale.Fill(editor, greeting("older"))
	stale.Sees("#save-notice", "Newer work was saved")
	stale.wantSavedDraft("greet", greeting("newer"))
	stale.Audit("exercise-conflict")
	fresh.Reload()
	fresh.Sees(editor, "newer")

	// What is typed while the choice is open is kept too.
	stale.Fill(editor, greeting("older still"))
	stale.Click("#load-newer")
	stale.Sees(editor, "newer")
	stale.Click("#tab-history")
	stale.ClickText(".history button", "Compare")
	stale.Sees("#side-view", "older still")

	stale.Fill(editor, greeting("newest"))
	stale.Sees(saved, "")
	fresh.Fill(editor, greeting("chosen"))
	fresh.Click("#keep-mine")
	fresh.Sees(saved, "")
	fresh.wantSavedDraft("greet", greeting("chosen"))
	fresh.Click("#tab-history")
	fresh.ClickText(".history button", "Compare")
	fresh.Sees("#side-view", "newest")
}

func TestTextTypedOfflineIsSavedLater(t *testing.T) {
	site, browser, tab := visit(t, "/exercises/greet")
	site.Stop()
	tab.Fill(editor, greeting("offline"))
	tab.Sees("#save-notice", "kept in this browser")
	tab.Click("#check")
	tab.Sees("#panel-result", "Not checked")
	site.Start()
	tab.Sees(saved, "")
	tab.wantSavedDraft("greet", greeting("offline"))

	site.Stop()
	tab.Fill(editor, greeting("tab closed"))
	tab.Sees("#save-notice", "kept in this browser")
	tab.Fill(editor, greeting("tab closed later"))
	tab.Close()
	site.Start()
	tab = browser.Open(site.URL + "/exercises/greet")
	tab.Sees(editor, "tab closed later")
	tab.Sees(saved, "")
	tab.wantSavedDraft("greet", greeting("tab closed later"))
	tab.Until(`!Object.keys(localStorage).some(key => key.includes("unsaved"))`)
}

func TestOfflineTextDoesNotOverwriteNewerWork(t *testing.T) {
	site, browser, tab := visit(t, "/exercises/greet")
	site.Stop()
	tab.Fill(editor, greeting("laptop"))
	tab.Close()
	site.Start()
	other := browser.OpenApart(site.URL + "/exercises/greet")
	other.Fill(editor, greeting("desktop"))
	other.Sees(saved, "")

	tab = browser.Open(site.URL + "/exercises/greet")
	tab.Sees("#save-notice", "Newer work was saved")
	tab.Sees(editor, "laptop")
	tab.wantSavedDraft("greet", greeting("desktop"))
}

func TestResetUndoAndRestore(t *testing.T) {
	_, _, tab := visit(t, "/exercises/greet")
	tab.Fill(editor, greeting("checked"))
	tab.check("failed")
	tab.Fill(editor, greeting("unchecked"))
	tab.Click("#reset")
	tab.Sees(editor, "goodbye")
	tab.Click("#undo")
	tab.Sees(editor, "unchecked")

	tab.Click("#tab-history")
	tab.Sees(".history", "Before a reset")
	tab.Audit("exercise-history")
	tab.ClickText(".history li:last-child button", "Restore")
	tab.Sees(editor, `"checked"`)
	tab.wantSavedDraft("greet", greeting("checked"))
}

func TestAddRenameAndDeleteFiles(t *testing.T) {
	_, _, tab := visit(t, "/playground")
	tab.Click("#new-file")
	tab.Fill("#file-name", "main.tf")
	tab.Press(kb.Enter)
	tab.Sees("#file-name:invalid", "")
	tab.Fill("#file-name", "notes.txt")
	tab.Press(kb.Enter)
	tab.Sees(`#file-tabs [aria-selected="true"]`, "notes.txt")
	tab.Fill(editor, "<b>kept</b>")
	tab.Click("#more summary")
	tab.Click("#rename-file")
	tab.Fill("#file-name", "docs/notes.txt")
	tab.Press(kb.Enter)
	tab.Sees("#file-tabs", "docs/notes.txt")
	wantIn(t, tab.command("cat docs/notes.txt"), "<b>kept</b>")

	tab.Click("#more summary")
	tab.Click("#delete-file")
	tab.Sees("#toasts", "is deleted")
	wantIn(t, tab.command("cat docs/notes.txt"), "No such file")
	tab.Click("#undo")
	tab.Sees("#file-tabs", "docs/notes.txt")
}

func TestUnsavedTextOfAnEarlierTabGoesToHistory(t *testing.T) {
	site, browser, first := visit(t, "/exercises/greet")
	second := browser.Open(site.URL + "/exercises/greet")
	site.Stop()
	first.Fill(editor, greeting("earlier"))
	first.Close()
	second.Fill(editor, greeting("later"))
	second.Close()
	site.Start()

	tab := browser.Open(site.URL + "/exercises/greet")
	tab.Sees("#toasts", "Unsaved text from another visit is in History.")
	tab.wantTyped("greet", "main.tf", greeting("later"))
	tab.Click("#tab-history")
	tab.ClickText(".history button", "Compare")
	tab.Sees("#side-view", "earlier")
}
