package lab_test

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/tfdojo/tfdojo/internal/sim"
	"github.com/tfdojo/tfdojo/internal/sim/lab"
)

func TestAPromptStopsTheScriptUntilItHasAnAnswer(t *testing.T) {
	script := lab.Script{Text: `read -p "Name? " name; echo "hi $name"`, Terminal: true}
	if got := lab.New().Run(script); !got.NeedsInput || got.Output != "Name? " {
		t.Errorf("got %+v", got)
	}
	script.Answers = []string{"ada"}
	if got := lab.New().Run(script); got.NeedsInput || got.Output != "Name? ada\nhi ada\n" {
		t.Errorf("got %+v", got)
	}
}

func TestFilesAreTheDraftAndWhatCommandsAdd(t *testing.T) {
	world := lab.New()
	if err := world.SetFiles(map[string]string{"dropped.tf": "", "notes": "n"}); err != nil {
		t.Fatal(err)
	}
	world.Run(lab.Script{Text: "echo x >new.tf; echo >deploy.log; mkdir .terraform; touch .terraform/m.tf"})
	if err := world.SetFiles(map[string]string{"notes": "n"}); err != nil {
		t.Fatal(err)
	}
	want := map[string]string{"notes": "n", "new.tf": "x\n", "deploy.log": "\n"}
	if got := world.Files(); !maps.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestWhatToolsMakeIsGenerated(t *testing.T) {
	world := lab.New()
	err := world.SetFiles(map[string]string{"main.tf": `
		resource "local_file" "page" {
		  filename = "out/page.html"
		  content  = "hi"
		  provisioner "local-exec" { command = "date >made.log" }
		}`})
	if err != nil {
		t.Fatal(err)
	}
	result := world.Run(lab.Script{Text: `set -e; terraform init; terraform plan -out=tfplan; terraform apply tfplan
		terraform output -json >outputs.json; ssh-keygen -q -t ed25519 -N '' -f key; cp tfplan copy; cp out/page.html mine.html`})
	if result.Exit != 0 {
		t.Fatal(result.Output)
	}
	want := []string{"main.tf", "mine.html", "outputs.json"}
	if got := slices.Sorted(maps.Keys(world.Files())); !slices.Equal(got, want) {
		t.Errorf("the learner has %q, want %q", got, want)
	}
	want = []string{".terraform.lock.hcl", "copy", "key", "key.pub", "made.log", "out/page.html", "terraform.tfstate", "tfplan"}
	if got := slices.Sorted(maps.Keys(world.GeneratedFiles())); !slices.Equal(got, want) {
		t.Errorf("generated are %q, want %q", got, want)
	}
}

func TestKeysAtAPrompt(t *testing.T) {
	const apply = `echo 'resource "terraform_data" "a" {}' >main.tf; terraform apply; echo "status $?"`
	for _, test := range []struct {
		text, key, want string
		exit            int
	}{
		{`read line; echo after`, lab.Interrupt, "^C\n", 130},
		{`read line; echo "status $?"`, lab.EndOfInput, "status 1\n", 0},
		{apply, lab.Interrupt, "error asking for approval: interrupted", 0},
		{apply, lab.EndOfInput, "error asking for approval: EOF", 0},
	} {
		got := lab.New().Run(lab.Script{Text: test.text, Answers: []string{test.key}, Terminal: true})
		if got.NeedsInput || got.Exit != test.exit || !strings.Contains(got.Output, test.want) || strings.Contains(got.Output, "after\n") {
			t.Errorf("%s with %q: exit %d:\n%s", test.text, test.key, got.Exit, got.Output)
		}
	}
}

func TestTheStatusOutlivesItsLine(t *testing.T) {
	world := lab.New()
	world.Run(lab.Script{Text: "(exit 3)"})
	if got := world.Run(lab.Script{Text: "echo $?; false"}); got.Output != "3\n" {
		t.Errorf("got %q", got.Output)
	}
	if got := world.Run(lab.Script{Text: "# a comment"}); got.Exit != 0 {
		t.Errorf("a comment exits with %d", got.Exit)
	}
}

func TestEndlessScriptsAreTooLarge(t *testing.T) {
	for _, text := range []string{"sleep infinity", "yes " + strings.Repeat("y", 100), "until false; do sleep 5; done"} {
		if got := lab.New().Run(lab.Script{Text: text}); got.Halt == nil || got.Halt.Kind != sim.OverLimit || got.Exit == 0 {
			t.Errorf("%.20s: halt %v, exit %d", text, got.Halt, got.Exit)
		}
	}
}

func TestANewerWorldIsRefused(t *testing.T) {
	if _, err := lab.Decode([]byte(`{"format": 999}`)); err == nil || !strings.Contains(err.Error(), "newer") {
		t.Errorf("got %v", err)
	}
}

func TestADraftFileTakesThePlaceOfALink(t *testing.T) {
	world := lab.New()
	world.Run(lab.Script{Text: "echo outside >/tmp/target; ln -s /tmp/target notes"})
	if got := world.Links(); !slices.Equal(got, []string{"notes"}) {
		t.Errorf("the links are %q", got)
	}
	must(t, world.SetFiles(map[string]string{"notes": "mine\n"}))
	if got := world.Run(lab.Script{Text: "cat notes /tmp/target"}); got.Output != "mine\noutside\n" {
		t.Errorf("got %q", got.Output)
	}
}

func TestAFolderGoesWithTheLastFileOfTheDraftInIt(t *testing.T) {
	world := lab.New()
	must(t, world.SetFiles(map[string]string{"a/b/gone.tf": "", "a/kept.tf": ""}))
	must(t, world.SetFiles(map[string]string{"a/kept.tf": ""}))
	if got := world.Run(lab.Script{Text: "ls a"}); got.Output != "kept.tf\n" {
		t.Errorf("got %q", got.Output)
	}
}
