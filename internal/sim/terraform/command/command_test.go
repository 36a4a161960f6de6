package command_test

import (
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfdojo/tfdojo/internal/sim"
	"github.com/tfdojo/tfdojo/internal/sim/providers/builtin"
	"github.com/tfdojo/tfdojo/internal/sim/terraform/command"
	"github.com/tfdojo/tfdojo/internal/sim/vfs"
)

func folder(t testing.TB, main string) command.Env {
	t.Helper()
	files := vfs.New()
	if err := files.Put("/work/main.tf", main); err != nil {
		t.Fatal(err)
	}
	return command.Env{
		Sim:       sim.New(sim.State{}),
		Files:     files,
		Dir:       "/work",
		Stdout:    io.Discard,
		Stderr:    io.Discard,
		Providers: builtin.Registry(),
	}
}

// run returns the record of a command, and all that it printed.
func run(env command.Env, args ...string) (record command.Record, output string) {
	var text strings.Builder
	env.Stdout = &text
	env.Stderr = &text
	env.Observe = func(r command.Record) { record = r }
	command.Run(env, args)
	return record, text.String()
}

const pair = `resource "terraform_data" "a" {}
resource "terraform_data" "b" { input = terraform_data.a.id }
`

func TestQuietLeavesOutTheTextButNotTheRecord(t *testing.T) {
	env := folder(t, pair)
	env.Quiet = true
	record, output := run(env, "apply", "-auto-approve")
	if want := "\nApply complete! Resources: 2 added, 0 changed, 0 destroyed.\n"; output != want {
		t.Errorf("printed %q", output)
	}
	if !record.Applied || len(record.Operations) != 2 || len(record.State.Instances) != 2 || len(record.Graph().Resources) != 2 {
		t.Errorf("recorded %+v", record)
	}
	if text := record.PlanText(); !strings.Contains(text, "# terraform_data.b will be created") {
		t.Errorf("the plan's text is %q", text)
	}
}

func TestColorOnlyWhenWanted(t *testing.T) {
	env := folder(t, pair)
	for _, c := range []struct {
		color   bool
		args    []string
		escapes bool
	}{
		{false, []string{"plan"}, false},
		{true, []string{"plan"}, true},
		{true, []string{"plan", "-no-color"}, false},
		{true, []string{"plan", "-json"}, false},
		{true, []string{"init", "-json"}, false},
	} {
		env.Color = c.color
		_, output := run(env, c.args...)
		if strings.Contains(output, "\x1b") != c.escapes || strings.Contains(output, `\u001b`) {
			t.Errorf("%v with colour %v printed %q", c.args, c.color, output)
		}
	}
}

func TestTokenPrecedence(t *testing.T) {
	env := folder(t, `terraform {
  cloud {
    hostname     = "tf.my-company.net"
    organization = "acme"
    workspaces { name = "site" }
  }
}`)
	if err := env.Files.Put("/home/.terraformrc", `credentials "tf.my-company.net" { token = "file" }`); err != nil {
		t.Fatal(err)
	}
	for variable, want := range map[string]string{"TF_TOKEN_tf_my__company_net": "variable", "TF_TOKEN_tf_my_company_net": "file"} {
		got := ""
		env.Vars = map[string]string{"HOME": "/home", variable: "variable"}
		env.Backends = map[string]command.OpenBackend{"cloud": func(s command.BackendSettings) (command.Backend, hcl.Diagnostics) {
			got = s.Text("token")
			return nil, hcl.Diagnostics{{Severity: hcl.DiagError, Summary: "Enough"}}
		}}
		run(env, "init")
		if got != want {
			t.Errorf("with %s the token is %q", variable, got)
		}
	}
}

func TestEveryCommandHasHelpAndSurvivesAnEmptyFolder(t *testing.T) {
	for _, name := range command.Subcommands() {
		env := folder(t, "")
		record, output := run(env, append(strings.Fields(name), "-help")...)
		if record.Exit != 0 || !strings.HasPrefix(output, "Usage: terraform") {
			t.Errorf("%s -help exited %d with %q", name, record.Exit, output)
		}
		for _, operands := range [][]string{nil, {"a.b"}, {"a.b", "a.c"}, {""}, {"", ""}} {
			if record, output := run(env, append(strings.Fields(name), operands...)...); record.Exit != 0 && output == "" {
				t.Errorf("%s %q failed without a word", name, operands)
			}
		}
	}
}

const replacedObjects = `variable "v" {}
resource "terraform_data" "a" {
  count            = %d
  triggers_replace = var.v
}
`

// BenchmarkApplyTwice creates some objects, and then replaces them.
func BenchmarkApplyTwice(b *testing.B) {
	for _, count := range []int{5, 100, 1000} {
		for _, quiet := range []bool{true, false} {
			b.Run(fmt.Sprintf("%d/quiet=%v", count, quiet), func(b *testing.B) {
				main := fmt.Sprintf(replacedObjects, count)
				for b.Loop() {
					env := folder(b, main)
					env.Quiet = quiet
					for _, value := range []string{"v=1", "v=2"} {
						if command.Run(env, []string{"apply", "-auto-approve", "-var", value}) != 0 {
							b.Fatal("the apply failed")
						}
					}
				}
			})
		}
	}
}
