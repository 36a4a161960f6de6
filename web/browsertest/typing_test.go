package browsertest

import (
	"fmt"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/tfdojo/tfdojo/internal/course"
)

const chosen = completions + " [aria-selected]"

func TestOnlyAChosenCompletionIsTaken(t *testing.T) {
	_, _, tab := visit(t, "/exercises/greet")
	const value = "locals {\n  a = "
	const kind = "variable \"a\" {\n  type = "
	const ignored = "resource \"terraform_data\" \"a\" {\nlifecycle {\nignore_changes = "
	const second = kb.ArrowDown + kb.ArrowDown
	const declared = "variable \"message\" {}\n" + value
	for _, test := range []struct {
		about, typed, first, keys, want string
	}{
		{"Enter after a keyword", value + "true", "true", kb.Enter, value + "true\n"},
		{"Enter after null", value + "null", "null", kb.Enter, value + "null\n"},
		{"Enter after a type", kind + "string", "string", kb.Enter, kind + "string\n"},
		{"Enter after all", ignored + "all", "all", kb.Enter, ignored + "all\n"},
		{"Enter after a reference", declared + "var.message", "message", kb.Enter, declared + "var.message\n"},
		{"Enter after a word that begins others", value + "trim", "trim", kb.Enter, value + "trim\n"},
		{"Enter after half a word", value + "tr", "true", kb.Enter, value + "tr\n"},
		{"Tab after a keyword", value + "true", "true", kb.Tab, value + "true  "},
		{"Tab after a name of one's own", value + "key", "keys", kb.Tab, value + "key "},
		{"Enter after moving up", value + "true", "true", kb.ArrowUp + kb.Enter, "locals {\n\n  a = true"},
		{"Enter after a page up", value + "true", "true", kb.PageUp + kb.Home + kb.Enter, "\n" + value + "true"},
		{"Enter after a page down", value + "tr", "true", kb.PageDown + kb.Enter, value + "tr\n"},
		{"Enter after choosing again", value + "tr", "true", second + kb.ArrowUp + kb.Enter, value + "true"},
		{"Enter after choosing", value + "tr", "true", kb.ArrowDown + kb.Enter, value + "true"},
		{"Tab after choosing", value + "true", "true", second + kb.Tab, value + "alltrue"},
		{"typing on after choosing", value + "true", "true", second + kb.Backspace + "e" + kb.Enter, value + "true\n"},
	} {
		t.Log(test.about)
		tab.clearEditor()
		tab.typeKeys(test.typed)
		tab.seesCompletions()
		if first := tab.Text(completions + " li:first-child .cm-completionLabel"); first != test.first {
			t.Errorf("the list begins with %q, want %q", first, test.first)
		}
		tab.typeKeys(test.keys)
		tab.wantTyped("greet", "main.tf", test.want)
	}

	tab.clearEditor()
	tab.typeKeys(value + "tr")
	tab.seesCompletions()
	tab.screenshot("completion-open", chromedp.CaptureScreenshot())
	tab.typeKeys(kb.ArrowDown)
	tab.Sees(chosen, "true")
	tab.Prefer("dark")
	tab.screenshot("completion-chosen", chromedp.CaptureScreenshot())
	tab.ClickText(completions+" li", "trimspace")
	tab.wantTyped("greet", "main.tf", value+"trimspace")
}

func TestAwkwardTextIsTypedAsItIs(t *testing.T) {
	_, _, tab := visit(t, "/exercises/greet")
	const common = "a = [{ b = \"(\" }, ')', `c`]  \n    \n\n      }\n  # it's -- “é” 🍵...  i\n"
	files := course.Files{
		"a.tf":  common + "b = <<-E\n    ${x} \\\n  E\n",
		"a.yml": common + "b:\n  - c: |\n      d\n  - {}\ne: ",
		"a.sh":  common + "if x; then\n\tcat <<-E\n\t\ta\tb\n\tE\n    fi\n",
		"a.txt": common + "\tb\t\n",
	}
	for name, text := range files {
		tab.createFile(name)
		tab.retype(course.Files{}, name, text)
		tab.wantTyped("greet", name, text)
	}
}

func TestIndentingIsDeliberate(t *testing.T) {
	_, _, tab := visit(t, "/exercises/greet")
	tab.clearEditor()
	tab.typeKeys("# a\n\t\t# b")
	tab.typeKeys(kb.Enter, chromedp.ModifierShift)
	tab.typeKeys("# c\t.")
	tab.wantTyped("greet", "main.tf", "# a\n    # b\n    # c .")
	tab.typeKeys(kb.Tab, chromedp.ModifierShift)
	tab.wantTyped("greet", "main.tf", "# a\n    # b\n  # c .")
	tab.typeKeys(kb.ArrowUp, chromedp.ModifierShift)
	tab.typeKeys(kb.Tab)
	tab.wantTyped("greet", "main.tf", "# a\n      # b\n    # c .")
}

// holdReplies keeps the server's replies from the page until release() is called. held lists their addresses.
const holdReplies = `{
	const send = fetch, gate = Promise.withResolvers();
	window.held = [];
	window.release = () => { window.fetch = send; gate.resolve(); };
	window.fetch = async (url, options) => {
		const reply = await send(url, options);
		held.push(url);
		await gate.promise;
		return reply;
	};
}`

func TestNothingThatArrivesInMidTypingMovesAKey(t *testing.T) {
	_, _, tab := visit(t, "/exercises/greet")
	tab.createFile("other.tf")
	tab.openFile("main.tf")
	for _, field := range []string{editor, "textarea.plain-editor"} {
		for name, want := range map[string]string{"spellcheck": "false", "autocorrect": "off", "autocapitalize": "off"} {
			tab.Sees(field+"["+name+"="+want+"]", "")
		}
		tab.Fill(field, "locals {\n  a = 1\n}\n")
		tab.Sees(saved, "")
		tab.Until(`!document.querySelector("#problems").textContent`)
		tab.typeKeys(kb.ArrowUp + kb.ArrowUp + kb.End)

		// The replies are of the text on screen, and come in the middle of a word.
		Eval[chromedp.Void](tab, holdReplies)
		tab.typeKeys("\n  b = low")
		tab.Until(`held.some(url => url.endsWith("/lint")) && held.some(url => url.endsWith("/draft"))`)
		Eval[chromedp.Void](tab, "release()")
		tab.Sees("#problems", "error")
		tab.Sees(saved, "")

		// The replies are of older text.
		Eval[chromedp.Void](tab, holdReplies)
		tab.typeKeys("er(")
		tab.Until(`held.some(url => url.endsWith("/lint")) && held.some(url => url.endsWith("/draft"))`)
		tab.typeKeys(`"A`)
		Eval[chromedp.Void](tab, "release()")
		tab.typeKeys("B")

		tab.openFile("other.tf")
		tab.openFile("main.tf")
		tab.tabInto(field)
		tab.typeKeys(`C")`)
		tab.wantTyped("greet", "main.tf", "locals {\n  a = 1\n  b = lower(\"ABC\")\n}\n")
		tab.wantTyped("greet", "other.tf", "")

		// Format changes the text around the cursor.
		tab.typeKeys("\ncc=1")
		tab.Click("#format")
		tab.Sees(field, "cc = 1")
		tab.tabInto(field)
		tab.typeKeys("2")
		tab.wantTyped("greet", "main.tf", "locals {\n  a  = 1\n  b  = lower(\"ABC\")\n  cc = 12\n}\n")

		tab.Click("#more summary")
		tab.Click("#plain-editor")
	}
}

func TestWindowsLineEndsLookLikeAnyOthers(t *testing.T) {
	_, _, tab := visit(t, "/playground")
	tab.command(`printf 'locals {\r\n  a = 1\r\n  b = var.none\r\n}\r\n' > main.tf`)
	tab.Sees("#problems", "undeclared")
	if underlined := tab.Text(".cm-lintRange-error"); underlined != "var.none" {
		t.Errorf("%q is underlined", underlined)
	}
	shown := tab.Text(editor)

	tab.command("echo > main.tf")
	tab.Click("#tab-history")
	tab.ClickText("#panel-history button", "Compare")
	tab.Sees("#side-view .cm-content", "var.none")
	if compared := tab.Text("#side-view .cm-content"); compared != shown {
		t.Errorf("History shows %q, want %q", compared, shown)
	}
}

func TestAFileOpensAtItsTopOrWhereItWasLeft(t *testing.T) {
	_, _, tab := visit(t, "/playground")
	tab.command("seq 60 > a.txt; seq 40 > b.txt")
	tab.Sees("#file-tabs", "b.txt")
	const scroller = `document.querySelector("#editor .cm-scroller")`
	scrolled := func() int {
		time.Sleep(glance)
		return Eval[int](tab, "Math.round("+scroller+".scrollTop)")
	}
	tab.openFile("a.txt")
	tab.Click(editor)
	tab.typeKeys(kb.End, chromedp.ModifierCtrl)
	tab.Until(scroller + ".scrollTop > 500")
	left := scrolled()

	tab.openFile("b.txt")
	if top := scrolled(); top != 0 {
		t.Errorf("a file first opens %d pixels down", top)
	}
	tab.openFile("a.txt")
	tab.Until(fmt.Sprintf("Math.abs(%s.scrollTop - %d) < 5", scroller, left))
}
