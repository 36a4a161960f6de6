package browsertest

import (
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

const (
	resourceA = "resource \"terraform_data\" \"a\" {}\n"
	resourceB = "resource \"terraform_data\" \"b\" {}\n"
)

func TestYesAppliesThePlanOnTheScreen(t *testing.T) {
	_, _, tab := visit(t, "/playground")
	tab.Fill(editor, resourceA+resourceB)
	wantIn(t, tab.command("terraform apply"), "Enter a value:")
	tab.Fill(editor, resourceA)
	tab.Sees(saved, "")
	tab.Reload()
	tab.Sees("#console-log", "Enter a value:")
	tab.Audit("prompt")
	tab.Click("#tab-plan")
	tab.Sees("#panel-plan .caption", "From terraform apply")
	tab.Sees("#panel-plan .legend", "terraform_data.b")

	applied := tab.command("yes")
	wantIn(t, applied, "2 added")
	wantIn(t, applied, "began before you changed main.tf")

	tab.command("ls")
	tab.Click("#tab-plan")
	tab.Sees("#panel-plan .caption", "ls gave no plan")
	tab.Audit("earlier-plan")

	tab.Fill(editor, resourceB+`resource "terraform_data" "c" {}
resource "terraform_data" "d" { for_each = toset([terraform_data.c.id]) }`)
	tab.command("terraform plan")
	tab.Reload()
	tab.Click("#tab-plan")
	tab.Sees(".failed-plan", "Invalid for_each argument")
	tab.Audit("failed-plan")
}

func TestKeysColourAndFolderAsInATerminal(t *testing.T) {
	_, _, tab := visit(t, "/playground")
	tab.Fill(editor, resourceA)
	for key, message := range map[string]string{"c": "approval: interrupted", "d": "approval: EOF"} {
		tab.command("terraform apply")
		tab.typeKeys("ye")
		tab.Press(kb.Backspace + kb.Backspace)
		tab.Press(key, chromedp.ModifierCtrl)
		tab.Sees("#console-log > :last-child", message)
		tab.Sees("#prompt", "~/work $")
	}
	tab.typeKeys("half a line")
	tab.Press("c", chromedp.ModifierCtrl)
	tab.Sees("#console-log > :last-child", "half a line^C")

	if got := tab.command(`cd /tmp; printf '\033[1;31mred\033[0m plain\n10%%\r99%%\033[K\n'`); got != "red plain\n99%" {
		t.Errorf("got %q", got)
	}
	tab.Sees("#console-log > :last-child .line.bad.strong", "red")
	tab.Sees("#prompt", "/tmp $")
	tab.command("cd ~/work; terraform plan -no-color")
	tab.Lacks("#console-log > :last-child .line")

	wantIn(t, tab.command("yes"), "more times")
	wantIn(t, tab.command("for i in $(seq 30); do seq 1 1000; done; yes '' | head -n 150000; echo end"), "end")
	tab.Reload()
	tab.Sees("#console-log", "approval: EOF")
}

func TestAnUnfinishedCommandWaitsForMoreLines(t *testing.T) {
	_, _, tab := visit(t, "/playground")
	tab.Fill(editor, resourceA)
	tab.command("cat >main.tf <<'EOF'")
	tab.Sees("#prompt", ">")
	tab.Press("c", chromedp.ModifierCtrl)
	tab.Sees("#console-log", "nothing ran")
	tab.Sees(editor, `"a"`)

	tab.typeKeys("cat >page.txt <<EOF\rone\r\rtwo\rEOF\rwc -l \\\r<page.txt\r")
	tab.Sees("#console-log > :last-child", "<page.txt\n3")
	tab.Sees("#prompt", "~/work $")
}

func TestTypingDuringACommandThatMakesAFile(t *testing.T) {
	_, _, tab := visit(t, "/exercises/operate")
	Eval[chromedp.Void](tab, `fetch = (send => async (url, options) => {
		const response = await send(url, options);
		if (url.endsWith("/console") && options.method == "POST") await new Promise(resolve => window.arrive = resolve);
		return response;
	})(fetch); undefined`)
	tab.Click("#tab-console")
	tab.Fill("#command", "echo made >page.html")
	tab.Press(kb.Enter)
	tab.Until("window.arrive")
	tab.Fill(editor, "# typed")
	Eval[chromedp.Void](tab, "arrive()")
	tab.Sees("#file-tabs", "page.html")
	tab.typeKeys(" on")
	tab.Sees(saved, "")
	tab.Reload()
	tab.Sees("#file-tabs", "page.html")
	tab.Sees(editor, "# typed on")
}

func TestFilesOfTheConsole(t *testing.T) {
	_, _, tab := visit(t, "/playground")
	tab.Fill(editor, resourceA)
	tab.succeed("echo '<h1>hi</h1>' >index.html", "terraform apply -auto-approve", `printf 'a\0' >data.bin`)
	tab.ClickText("#file-tabs .tab", "index.html")
	tab.Sees(editor, "<h1>hi</h1>")

	tab.Reload()
	tab.Click("#lab-files summary")
	tab.Sees("#lab-files", "data.bin")
	tab.Audit("lab-files")
	tab.ClickText("#lab-files button", "terraform.tfstate")
	tab.Sees("#side-view", `"terraform_data"`)

	tab.Click("#new-file")
	tab.Fill("#file-name", "terraform.tfstate")
	tab.Sees("#file-name:invalid", "")
	tab.ClickText("dialog button", "Cancel")

	tab.succeed("rm index.html")
	tab.Sees("#toasts", "The earlier text is in History")
	tab.Audit("toast")

	tab.Click(`[data-template="nginx"]`)
	tab.ClickText("dialog button", "Open it")
	tab.Sees(editor, "aws")
	tab.Click("#undo")
	tab.Sees("#toasts", "Undone")
	wantIn(t, tab.command("terraform state list; ls"), "terraform_data.a\ndata.bin\nmain.tf")
}
