package lab_test

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"testing"
	"time"

	"github.com/tfdojo/tfdojo/internal/sim/lab"
	"github.com/tfdojo/tfdojo/internal/sim/vfs"
)

// notStored gives the reason for each live field that does not outlive a command.
var notStored = map[string]string{
	"registry.Overlay.shared":    "it is the base, which is given when a world is opened",
	"registry.Overlay.own":       "it is a part of the workstation's disk",
	"lab.World.cache":            "no result depends on it",
	"git.Clone.Shallow":          "only a runner's checkout is shallow, and that ends with its job",
	"github.Run.Jobs":            "only a view fills it, from the jobs beside it",
	"github.JobState.cancelling": "it matters only while a job runs, and none runs between commands",
}

// filler gives every field that can be reached from a value a content of its own.
type filler struct {
	t      *testing.T
	random *rand.Rand
	// allFlags sets every flag. Otherwise they are random, so that two that have changed places are found.
	allFlags bool
	// skipped holds the keys of notStored that were met.
	skipped map[string]bool
}

func newFiller(t *testing.T, seed uint64) *filler {
	return &filler{t: t, random: rand.New(rand.NewPCG(seed, 0)), skipped: map[string]bool{}}
}

func (f *filler) world() *lab.World {
	world := lab.New()
	f.fill(reflect.ValueOf(world).Elem())
	return world
}

func (f *filler) text() string { return fmt.Sprintf("%x", f.random.Uint32()) }

func (f *filler) disk() *vfs.FS {
	file := vfs.File{Mode: 0o640, Owner: f.text(), Data: []byte("\xff" + f.text())}
	root := vfs.New().Snapshot()
	root.Children = map[string]vfs.File{f.text(): file}
	return vfs.Restore(root)
}

func (f *filler) fill(value reflect.Value) {
	switch target := value.Addr().Interface().(type) {
	case **vfs.FS:
		*target = f.disk()
	case *time.Time:
		*target = time.Unix(int64(f.random.Int32()), 0).UTC()
	case *any:
		*target = map[string]any{f.text(): []any{f.text(), f.random.Float64(), true}}
	default:
		f.fillByKind(value)
	}
}

func (f *filler) fresh(of reflect.Type) reflect.Value {
	value := reflect.New(of).Elem()
	f.fill(value)
	return value
}

func (f *filler) fillByKind(value reflect.Value) {
	of := value.Type()
	switch of.Kind() {
	case reflect.String:
		value.SetString(f.text())
	case reflect.Bool:
		value.SetBool(f.allFlags || f.random.IntN(2) == 1)
	case reflect.Int, reflect.Int64:
		value.SetInt(f.random.Int64())
	case reflect.Uint8, reflect.Uint32, reflect.Uint64:
		value.SetUint(f.random.Uint64())
	case reflect.Float64:
		value.SetFloat(f.random.Float64())
	case reflect.Pointer:
		value.Set(f.fresh(of.Elem()).Addr())
	case reflect.Slice:
		value.Set(reflect.Append(value, f.fresh(of.Elem())))
	case reflect.Map:
		value.Set(reflect.MakeMap(of))
		value.SetMapIndex(f.fresh(of.Key()), f.fresh(of.Elem()))
	case reflect.Struct:
		f.fillFields(value)
	default:
		f.t.Fatalf("a world holds a %s, which this test cannot fill", of)
	}
}

func (f *filler) fillFields(value reflect.Value) {
	for field, content := range value.Fields() {
		name := value.Type().String() + "." + field.Name
		switch {
		case notStored[name] != "":
			f.skipped[name] = true
		case field.IsExported():
			f.fill(content)
		case field.Anonymous:
			f.fillFields(content)
		default:
			f.t.Fatalf("%s cannot be stored. Export it, or give the reason in notStored", name)
		}
	}
}
