// Command genschemas writes each provider's schema archive into the current folder, from
// `terraform providers schema -json`. TERRAFORM names the program to run, if not terraform.
package main

import (
	"archive/zip"
	"bytes"
	"cmp"
	_ "embed"
	"encoding/json"
	"fmt"
	"log"
	"maps"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"

	"github.com/tfdojo/tfdojo/internal/sim/terraform/provider"
)

//go:embed providers.tf
var configuration []byte

// printed is one provider in Terraform's output. Decoding into provider.Schema drops descriptions.
type printed struct {
	Config    *provider.Schema            `json:"provider"`
	Resource  map[string]*provider.Schema `json:"resource_schemas"`
	Data      map[string]*provider.Schema `json:"data_source_schemas"`
	Ephemeral map[string]*provider.Schema `json:"ephemeral_resource_schemas"`
	Action    map[string]*provider.Schema `json:"action_schemas"`
}

func main() {
	providers, err := askTerraform()
	if err != nil {
		log.Fatal(err)
	}
	for source, schemas := range providers {
		if err := write(path.Base(source)+".zip", schemas); err != nil {
			log.Fatal(err)
		}
	}
}

func askTerraform() (map[string]printed, error) {
	dir, err := os.MkdirTemp("", "schemas")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	if err := os.WriteFile(filepath.Join(dir, "providers.tf"), configuration, 0o644); err != nil {
		return nil, err
	}
	var output []byte
	for _, args := range [][]string{{"init"}, {"providers", "schema", "-json"}} {
		command := exec.Command(cmp.Or(os.Getenv("TERRAFORM"), "terraform"), args...)
		command.Dir = dir
		command.Stderr = os.Stderr
		output, err = command.Output()
		if err != nil {
			return nil, fmt.Errorf("terraform %s: %w", args[0], err)
		}
	}
	var all struct {
		Providers map[string]printed `json:"provider_schemas"`
	}
	err = json.Unmarshal(output, &all)
	return all.Providers, err
}

func write(file string, schemas printed) error {
	entries := map[string]*provider.Schema{}
	for kind, types := range map[provider.Kind]map[string]*provider.Schema{
		provider.Config: {"": schemas.Config}, provider.Resource: schemas.Resource, provider.Data: schemas.Data,
		provider.Ephemeral: schemas.Ephemeral, provider.Action: schemas.Action,
	} {
		for name, schema := range types {
			entries[string(kind)+"/"+name+".json"] = schema
		}
	}
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	for _, name := range slices.Sorted(maps.Keys(entries)) {
		entry, err := archive.Create(name)
		if err != nil {
			return err
		}
		if err := json.NewEncoder(entry).Encode(entries[name]); err != nil {
			return err
		}
	}
	if err := archive.Close(); err != nil {
		return err
	}
	return os.WriteFile(file, packed.Bytes(), 0o644)
}
