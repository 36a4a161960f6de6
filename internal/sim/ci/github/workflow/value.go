package workflow

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/rhysd/actionlint"
)

// Object is a mapping in an expression. The other values are nil, bool, float64, string and []any.
type Object = map[string]any

// filtered is the result of .*, over which a later property is mapped.
type filtered []any

func member(of, key any) any {
	switch of := of.(type) {
	case Object:
		name := ToText(key)
		if value, ok := of[name]; ok {
			return value
		}
		for _, known := range sortedKeys(of) {
			if strings.EqualFold(known, name) {
				return of[known]
			}
		}
	case []any:
		if index := toNumber(key); index >= 0 && index < float64(len(of)) {
			return of[int(index)]
		}
	case filtered:
		found := filtered{}
		for _, item := range of {
			if value := member(item, key); value != nil {
				found = append(found, value)
			}
		}
		return found
	}
	return nil
}

func elements(of any) filtered {
	found := filtered{}
	switch of := of.(type) {
	case []any:
		return of
	case Object:
		for _, key := range sortedKeys(of) {
			found = append(found, of[key])
		}
	case filtered:
		for _, item := range of {
			found = append(found, elements(item)...)
		}
	}
	return found
}

// compare ignores case between two strings, and turns anything else into numbers.
func compare(kind actionlint.CompareOpNodeKind, left, right any) bool {
	leftText, leftIsText := left.(string)
	rightText, rightIsText := right.(string)
	a := toNumber(left)
	b := toNumber(right)
	if leftIsText && rightIsText {
		a = float64(strings.Compare(strings.ToUpper(leftText), strings.ToUpper(rightText)))
		b = 0
	}
	switch kind {
	case actionlint.CompareOpNodeKindLess:
		return a < b
	case actionlint.CompareOpNodeKindLessEq:
		return a <= b
	case actionlint.CompareOpNodeKindGreater:
		return a > b
	case actionlint.CompareOpNodeKindGreaterEq:
		return a >= b
	case actionlint.CompareOpNodeKindEq:
		return a == b
	}
	return a != b
}

func truthy(value any) bool {
	switch value := value.(type) {
	case string:
		return value != ""
	case Object, []any:
		return true
	}
	number := toNumber(value)
	return number != 0 && !math.IsNaN(number)
}

func toNumber(value any) float64 {
	switch value := value.(type) {
	case nil:
		return 0
	case float64:
		return value
	case bool:
		if value {
			return 1
		}
		return 0
	case string:
		text := cmp.Or(strings.TrimSpace(value), "0")
		var number float64
		if err := json.Unmarshal([]byte(text), &number); err == nil {
			return number
		}
	}
	return math.NaN()
}

// ToText is a value as it appears inside a string.
func ToText(value any) string {
	switch value := value.(type) {
	case nil:
		return ""
	case float64:
		return strconv.FormatFloat(value, 'f', -1, 64)
	case Object:
		return "Object"
	case []any:
		return "Array"
	}
	return fmt.Sprint(value)
}

// Strings turns a map of strings into a context.
func Strings(values map[string]string) Object {
	object := make(Object, len(values))
	for key, value := range values {
		object[key] = value
	}
	return object
}

func sortedKeys[V any](of map[string]V) []string { return slices.Sorted(maps.Keys(of)) }
