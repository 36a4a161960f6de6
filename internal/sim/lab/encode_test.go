package lab_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"reflect"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/tfdojo/tfdojo/internal/sim/lab"
	"github.com/tfdojo/tfdojo/internal/sim/lab/stored"
	"github.com/tfdojo/tfdojo/internal/sim/registry"
	"github.com/tfdojo/tfdojo/internal/sim/terraform/command"
	"github.com/tfdojo/tfdojo/internal/sim/vfs"
)

var record = flag.Bool("record", false, "write the sample of a new version to stored/testdata")

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func encodeWorld(t *testing.T, world *lab.World) []byte {
	t.Helper()
	data, err := world.Encode()
	must(t, err)
	return data
}

func decodeWorld(t *testing.T, data []byte) *lab.World {
	t.Helper()
	world, err := lab.Decode(data)
	must(t, err)
	return world
}

func TestEveryLiveFieldIsStored(t *testing.T) {
	options := []cmp.Option{
		cmp.Transformer("Snapshot", (*vfs.FS).Snapshot),
		cmpopts.IgnoreTypes(command.Cache{}),
		cmpopts.IgnoreUnexported(registry.Overlay{}),
		cmp.Exporter(func(reflect.Type) bool { return true }),
	}
	for seed := range uint64(20) {
		world := newFiller(t, seed).world()
		reopened := decodeWorld(t, encodeWorld(t, world))
		if diff := cmp.Diff(world, reopened, options...); diff != "" {
			t.Fatalf("storing changes a world. See \"Changing a stored lab\" in docs/data.md:\n%s", diff)
		}
	}
}

func TestEveryFieldThatIsNotStoredExists(t *testing.T) {
	fields := newFiller(t, 0)
	fields.world()
	for name := range notStored {
		if !fields.skipped[name] {
			t.Errorf("a world has no field %s", name)
		}
	}
}

// sampleName is the file of a world that has a value of its own in every field, as that version stored it.
func sampleName(version int) string { return fmt.Sprintf("stored/testdata/v%d.json", version) }

func recordSample(t *testing.T) {
	fields := newFiller(t, stored.Version)
	fields.allFlags = true
	var sample bytes.Buffer
	must(t, json.Indent(&sample, encodeWorld(t, fields.world()), "", " "))
	sample.WriteString("\n")
	must(t, os.WriteFile(sampleName(stored.Version), sample.Bytes(), 0o644))
}

// valuesOf counts the strings, numbers and flags of a stored world, wherever in it they stand.
func valuesOf(t *testing.T, data []byte) map[any]int {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	var world map[string]any
	must(t, decoder.Decode(&world))
	delete(world, "format")
	counts := map[any]int{}
	countValues(counts, world)
	return counts
}

func countValues(counts map[any]int, value any) {
	switch value := value.(type) {
	case map[string]any:
		for _, inner := range value {
			countValues(counts, inner)
		}
	case []any:
		for _, inner := range value {
			countValues(counts, inner)
		}
	default:
		counts[value]++
	}
}

func TestEveryVersionOpensWhole(t *testing.T) {
	if _, err := os.Stat(sampleName(stored.Version)); *record && errors.Is(err, fs.ErrNotExist) {
		recordSample(t)
	}
	for version := 1; version <= stored.Version; version++ {
		sample, err := os.ReadFile(sampleName(version))
		must(t, err)
		kept := valuesOf(t, encodeWorld(t, decodeWorld(t, sample)))
		for value, count := range valuesOf(t, sample) {
			if kept[value] < count {
				t.Errorf("a lab of version %d loses the value %v", version, value)
			}
		}
	}
}
