package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"reflect"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/tfdojo/tfdojo/internal/course/verdict"
)

const root = "../../.."

func TestCommittedTypesAreCurrent(t *testing.T) {
	want, err := generate(root)
	if err != nil {
		t.Fatal(err)
	}
	entries, err := os.ReadDir(filepath.Join(root, outputFolder))
	if err != nil {
		t.Fatal(err)
	}
	committed := map[string]string{}
	for _, entry := range entries {
		text, err := os.ReadFile(filepath.Join(root, outputFolder, entry.Name()))
		if err != nil {
			t.Fatal(err)
		}
		committed[entry.Name()] = string(text)
	}
	if diff := cmp.Diff(committed, want); diff != "" {
		t.Errorf("%s is stale: run `go generate ./web/api` (-committed +generated):\n%s", outputFolder, diff)
	}
}

type sample struct {
	verdict.StepRef
	Status   verdict.Status `json:"status"`
	At       time.Time      `json:"at,omitzero"`
	Parts    []sample       `json:"parts,omitempty"`
	Parent   *sample        `json:"parent"`
	Counts   map[string]int `json:"counts"`
	Hidden   string         `json:"-"`
	Untagged bool
}

func TestAStructIsDeclaredAsItsJSON(t *testing.T) {
	g := newGenerator(root)
	home := g.declare(reflect.TypeFor[sample]())
	const want = `export interface sample extends verdict.StepRef {
  status: verdict.Status;
  at?: string;
  parts?: sample[];
  parent: sample | null;
  counts: Record<string, number>;
  Untagged: boolean;
}
`
	if diff := cmp.Diff(want, home.declarations["sample"]); diff != "" {
		t.Error(diff)
	}
	const statuses = `export type Status = "failed" | "invalid" | "passed" | "too_large" | "unsupported";` + "\n"
	if got := g.module("verdict").declarations["Status"]; got != statuses {
		t.Errorf("got %s", got)
	}
}

func TestAnUntypedReplyIsRefused(t *testing.T) {
	for _, untyped := range []reflect.Type{
		reflect.TypeFor[any](),
		reflect.TypeFor[map[string]any](),
		reflect.TypeFor[struct{ Name string }](),
		reflect.TypeFor[json.RawMessage](),
	} {
		g := newGenerator(root)
		g.reply(g.module("routes"), untyped)
		if _, err := g.files(); err == nil {
			t.Errorf("%s is accepted", untyped)
		}
	}
}
