package stored

import (
	"bytes"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

var record = flag.Bool("record", false, "write the files of a new version to testdata")

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// shape lists the JSON path and type of every value that a type can hold.
type shape struct {
	t     *testing.T
	lines []string
}

func (s *shape) add(path string, of reflect.Type) {
	own := of.PkgPath() == reflect.TypeFor[World]().PkgPath()
	switch {
	case !own && strings.Contains(of.PkgPath(), "."):
		s.t.Errorf("%s is a %s, which can change without a new version", path, of)
	case of == reflect.TypeFor[File]() && strings.HasSuffix(path, ".children{string}"):
		s.lines = append(s.lines, path+" the same again")
	case of.Kind() == reflect.Pointer:
		s.add(path, of.Elem())
	case of.Kind() == reflect.Map:
		s.add(path+"{"+of.Key().String()+"}", of.Elem())
	case of.Kind() == reflect.Slice && of.Elem().Kind() != reflect.Uint8:
		s.add(path+"[]", of.Elem())
	case of.Kind() == reflect.Struct && own:
		s.addFields(path, of)
	default:
		s.lines = append(s.lines, path+" "+of.String())
	}
}

func (s *shape) addFields(path string, of reflect.Type) {
	for field := range of.Fields() {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		switch {
		case field.Anonymous:
			s.add(path, field.Type)
		case name == "":
			s.t.Errorf("%s.%s has no JSON name", of, field.Name)
		default:
			s.add(path+"."+name, field.Type)
		}
	}
}

func TestTheShapeChangesOnlyWithTheVersion(t *testing.T) {
	found := &shape{t: t}
	found.add("world", reflect.TypeFor[World]())
	found.add("folder", reflect.TypeFor[Folder]())
	found.add("exercise", reflect.TypeFor[Exercise]())
	slices.Sort(found.lines)
	got := strings.Join(found.lines, "\n") + "\n"

	name := fmt.Sprintf("testdata/v%d.txt", Version)
	if _, err := os.Stat(name); *record && errors.Is(err, fs.ErrNotExist) {
		check(t, os.WriteFile(name, []byte(got), 0o644))
	}
	want, err := os.ReadFile(name)
	check(t, err)
	if diff := cmp.Diff(string(want), got); diff != "" {
		t.Errorf("this needs version %d. See \"Changing a stored lab\" in docs/data.md:\n%s", Version+1, diff)
	}
}

func TestEachEarlierVersionHasAStep(t *testing.T) {
	var want []int
	for version := 1; version < Version; version++ {
		want = append(want, version)
	}
	if got := slices.Sorted(maps.Keys(upgrades)); !slices.Equal(got, want) {
		t.Errorf("there are steps from the versions %v, want %v", got, want)
	}
}

// Decode passes over a field that it does not know, so a step that forgot one would lose it unnoticed.
func TestTheStepsLeaveNoFieldBehind(t *testing.T) {
	for version := 1; version <= Version; version++ {
		sample, err := os.ReadFile(fmt.Sprintf("testdata/v%d.json", version))
		check(t, err)
		current, err := upgrade(sample, version)
		check(t, err)
		decoder := json.NewDecoder(bytes.NewReader(current))
		decoder.DisallowUnknownFields()
		if err := decoder.Decode(&World{}); err != nil {
			t.Errorf("version %d: %v", version, err)
		}
	}
}

func TestRefusals(t *testing.T) {
	newer := fmt.Sprintf("the lab was saved by a newer tfdojo (format 999; this one reads %d)", Version)
	for _, test := range []struct{ data, want string }{
		{`{"format": 999, "clock": "of another shape"}`, newer},
		{`{"format": 1`, "reading the lab: unexpected end of JSON input"},
		{`null`, "it holds no lab"},
		{`{"workstation": {}}`, "it holds no lab"},
		{`{"format": 1}`, "it holds no lab"},
		{`{"format": 1, "workstation": 7}`, "cannot unmarshal number"},
		{`{"format": 1, "workstation": {"children": {"home": {"children": {"learner": null}}}}}`, "a file of the disk is null"},
	} {
		if _, err := Decode([]byte(test.data)); err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("%s: got %v, want %q", test.data, err, test.want)
		}
	}
}
