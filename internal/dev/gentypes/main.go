// Gentypes writes the client's TypeScript types from the Go types of the API's requests and replies.
// Its one argument is the root of the repository. Run it with `go generate ./web/api`.
package main

import (
	"log"
	"os"
	"path/filepath"
	"reflect"

	"github.com/tfdojo/tfdojo/web/api"
	"github.com/tfdojo/tfdojo/web/learn"
)

// outputFolder holds routes.ts, and a file for each Go package. Nothing else may be in it.
const outputFolder = "web/client/src/generated"

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: gentypes ROOT")
	}
	if err := write(os.Args[1]); err != nil {
		log.Fatal(err)
	}
}

func write(root string) error {
	files, err := generate(root)
	if err != nil {
		return err
	}
	folder := filepath.Join(root, outputFolder)
	if err := os.RemoveAll(folder); err != nil {
		return err
	}
	if err := os.Mkdir(folder, 0o755); err != nil {
		return err
	}
	for name, text := range files {
		if err := os.WriteFile(filepath.Join(folder, name), []byte(text), 0o644); err != nil {
			return err
		}
	}
	return nil
}

// generate returns the text of each file, by name.
func generate(root string) (map[string]string, error) {
	g := newGenerator(root)
	g.declareRoutes(new(api.Handler).Endpoints())
	// These reach the client too, though they are no route's reply.
	g.declare(reflect.TypeFor[api.StaleDraft]())
	g.declare(reflect.TypeFor[learn.WorkspaceData]())
	return g.files()
}
