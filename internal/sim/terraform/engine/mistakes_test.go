package engine_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/hashicorp/hcl/v2"
	"golang.org/x/tools/txtar"

	"github.com/tfdojo/tfdojo/internal/sim/terraform/config"
	"github.com/tfdojo/tfdojo/internal/sim/terraform/engine"
)

// readCases gives the files of each folder in an archive.
func readCases(t *testing.T, name string) map[string]map[string]string {
	t.Helper()
	archive, err := txtar.ParseFile(name)
	if err != nil || len(archive.Files) == 0 {
		t.Fatalf("%s has no cases: %v", name, err)
	}
	cases := map[string]map[string]string{}
	for _, file := range archive.Files {
		folder, path, _ := strings.Cut(file.Name, "/")
		if cases[folder] == nil {
			cases[folder] = map[string]string{}
		}
		cases[folder][path] = string(file.Data)
	}
	return cases
}

func TestMistakesFoundByPlanning(t *testing.T) {
	for name, files := range readCases(t, "testdata/mistakes_planning.txtar") {
		t.Run(name, func(t *testing.T) {
			e, diags := newWorld(t).load(files)
			if !diags.HasErrors() {
				_, diags = e.Plan(nil, engine.PlanOptions{})
			}
			wantSummaries(t, diags, files["want"])
		})
	}
}

func TestMistakesFoundByLoading(t *testing.T) {
	for name, files := range readCases(t, "testdata/mistakes_loading.txtar") {
		t.Run(name, func(t *testing.T) {
			_, diags := newWorld(t).loadConfig(files)
			wantSummaries(t, diags, files["want"])
		})
	}
}

func wantSummaries(t *testing.T, diags hcl.Diagnostics, want string) {
	t.Helper()
	var summaries []string
	for _, diag := range diags {
		summaries = append(summaries, diag.Summary)
	}
	if got := strings.Join(summaries, "\n"); got != strings.TrimSpace(want) {
		t.Errorf("got\n%s\nwant\n%s%v", got, want, diags)
	}
}

func TestOverrideFilesReplaceSettingsAndBlocksByType(t *testing.T) {
	w := newWorld(t)
	loaded, diags := w.loadConfig(map[string]string{
		"main.tf": `
			terraform {
			  required_version = "< 1.0"
			  backend "s3" {}
			  required_providers { aws = { version = "~> 5.0" } }
			}
			resource "aws_instance" "web" {
			  root_block_device {}
			  ebs_block_device {}
			}`,
		"override.tf": `
			terraform {
			  required_version = ">= 1.0"
			  backend "local" {}
			  required_providers { aws = { version = "~> 6.0" } }
			}
			resource "aws_instance" "web" {
			  dynamic "ebs_block_device" {}
			}`,
	})
	w.clean(diags)
	root := loaded.Root
	got := []string{root.RequiredVersions[0].Text, root.Backend.Type, root.RequiredProviders["aws"].Version.Text}
	_, blocks := config.Contents(root.SortedResources()[0].Body)
	for _, block := range blocks {
		got = append(got, block.Type)
	}
	if diff := cmp.Diff([]string{">= 1.0", "local", "~> 6.0", "root_block_device", "dynamic"}, got); diff != "" {
		t.Error(diff)
	}
}
