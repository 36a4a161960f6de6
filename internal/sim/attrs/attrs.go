// Package attrs holds an object's attributes as plain data, which models and the simulated cloud
// read far more easily than typed Terraform values.
package attrs

import (
	"maps"
	"slices"
	"strconv"
	"strings"
)

// Map holds attributes by name. A value is a string, float64, bool, []any or map[string]any, as
// after decoding JSON, or Unknown while planning. A null attribute is absent. Every getter gives
// the zero value for what is absent or of another type. Values inside are shared: never change
// one, set a new one.
type Map map[string]any

type unknown struct{}

// Unknown stands for a value that is known only after apply.
var Unknown any = unknown{}

// Has reports whether name is set, known or not. An empty list or map counts as not set.
func (m Map) Has(name string) bool {
	switch value := m[name].(type) {
	case nil:
		return false
	case []any:
		return len(value) > 0
	case map[string]any:
		return len(value) > 0
	}
	return true
}

// Known reports whether nothing in the attribute is Unknown.
func (m Map) Known(name string) bool { return IsKnown(m[name]) }

// String returns a string attribute.
func (m Map) String(name string) string {
	text, _ := m[name].(string)
	return text
}

// Int returns a whole number, also one that the schema keeps as a string.
func (m Map) Int(name string) int {
	if text, ok := m[name].(string); ok {
		number, _ := strconv.Atoi(text)
		return number
	}
	number, _ := m[name].(float64)
	return int(number)
}

// Bool returns a flag, also one that the schema keeps as a string.
func (m Map) Bool(name string) bool { return m[name] == true || m[name] == "true" }

// List returns the elements of a list or set.
func (m Map) List(name string) []any {
	list, _ := m[name].([]any)
	return list
}

// Strings returns a list or set of strings. A lone string that is not empty is a list of one.
func (m Map) Strings(name string) []string {
	if text := m.String(name); text != "" {
		return []string{text}
	}
	var texts []string
	for _, element := range m.List(name) {
		if text, ok := element.(string); ok {
			texts = append(texts, text)
		}
	}
	return texts
}

// Find is Strings for a dotted path, which leads through every nested block on the way.
func (m Map) Find(path string) []string {
	name, rest, nested := strings.Cut(path, ".")
	if !nested {
		return m.Strings(name)
	}
	var texts []string
	for _, block := range m.Blocks(name) {
		texts = append(texts, block.Find(rest)...)
	}
	return texts
}

// Map returns a map attribute, such as tags.
func (m Map) Map(name string) Map {
	inner, _ := m[name].(map[string]any)
	return inner
}

// Blocks returns the nested blocks of one type.
func (m Map) Blocks(name string) []Map {
	if single := m.Map(name); single != nil {
		return []Map{single}
	}
	var blocks []Map
	for _, element := range m.List(name) {
		if block, ok := element.(map[string]any); ok {
			blocks = append(blocks, block)
		}
	}
	return blocks
}

// Block returns the first nested block of a type, or nil.
func (m Map) Block(name string) Map {
	if blocks := m.Blocks(name); len(blocks) > 0 {
		return blocks[0]
	}
	return nil
}

// Keys lists the names in order.
func (m Map) Keys() []string { return slices.Sorted(maps.Keys(m)) }

// Set stores a value after making it plain. nil removes the attribute.
func (m Map) Set(name string, value any) {
	if value == nil {
		delete(m, name)
		return
	}
	m[name] = Plain(value)
}

// Merge sets each of values.
func (m Map) Merge(values Map) {
	for name, value := range values {
		m.Set(name, value)
	}
}

// Fill sets each of values that is absent or Unknown.
func (m Map) Fill(values Map) {
	for name, value := range values {
		if m[name] == nil || m[name] == Unknown {
			m.Set(name, value)
		}
	}
}

// With returns a copy in which values are set.
func (m Map) With(values Map) Map {
	changed := make(Map, len(m)+len(values))
	maps.Copy(changed, m)
	changed.Merge(values)
	return changed
}

// Pick returns a copy that has only the named attributes.
func (m Map) Pick(names ...string) Map {
	picked := make(Map, len(names))
	for _, name := range names {
		if value := m[name]; value != nil {
			picked[name] = value
		}
	}
	return picked
}

// Plain converts what is convenient to write (int, []string, Map, []Map, map[string]string) to
// the types that a Map holds. Plain values inside []any and map[string]any are left as they are.
func Plain(value any) any {
	switch value := value.(type) {
	case int:
		return float64(value)
	case []string:
		return plainList(value)
	case []Map:
		return plainList(value)
	case Map:
		return map[string]any(Map{}.With(value))
	case map[string]string:
		plain := make(map[string]any, len(value))
		for key, text := range value {
			plain[key] = text
		}
		return plain
	}
	return value
}

func plainList[T any](elements []T) []any {
	list := make([]any, len(elements))
	for i, element := range elements {
		list[i] = Plain(element)
	}
	return list
}

// IsKnown reports whether nothing in a plain value is Unknown.
func IsKnown(value any) bool {
	switch value := value.(type) {
	case unknown:
		return false
	case []any:
		return !slices.ContainsFunc(value, func(element any) bool { return !IsKnown(element) })
	case map[string]any:
		for _, element := range value {
			if !IsKnown(element) {
				return false
			}
		}
	}
	return true
}

// IsZero reports whether a plain value is null, false, 0 or empty.
func IsZero(value any) bool {
	switch value := value.(type) {
	case []any:
		return len(value) == 0
	case map[string]any:
		return len(value) == 0
	}
	return value == nil || value == "" || value == false || value == 0.0
}
