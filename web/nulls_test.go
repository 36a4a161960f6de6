package web_test

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"sync"
)

var nullableField = regexp.MustCompile(`(?m)^  (\w+): .* \| null;$`)

// nullableFields names the fields that the client's generated types allow to be null.
var nullableFields = sync.OnceValue(func() []string {
	var names []string
	for _, file := range sure(filepath.Glob("client/src/generated/*.ts")) {
		for _, match := range nullableField.FindAllSubmatch(sure(os.ReadFile(file)), -1) {
			names = append(names, string(match[1]))
		}
	}
	return names
})

// checkNulls is given every JSON reply of every test. Go's types cannot say whether a list is ever nil, so the
// generator takes it that none is, except for those in its nilLists.
func checkNulls(r reply, field string, value any) {
	switch value := value.(type) {
	case nil:
		if !slices.Contains(nullableFields(), field) {
			r.t.Errorf("%s has null for %q, which the client's types do not allow", r.what, field)
		}
	case []any:
		for _, element := range value {
			checkNulls(r, field, element)
		}
	case map[string]any:
		for name, member := range value {
			checkNulls(r, name, member)
		}
	}
}
