package reference

import (
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"
)

// compact is a value's JSON, in which keys are sorted, so that equal data gives equal text.
func compact(value any) string {
	text, err := json.Marshal(value)
	if err != nil {
		return err.Error()
	}
	return string(text)
}

// Differences lists where an observation disagrees with a recording. Of errors, one that matches is enough.
func Differences(want, got []Observation) []string {
	if len(want) != len(got) {
		return []string{fmt.Sprintf("the recording has %d steps, and the case %d", len(want), len(got))}
	}
	var found []string
	for i := range want {
		keys := slices.AppendSeq(slices.Collect(maps.Keys(want[i])), maps.Keys(got[i]))
		slices.Sort(keys)
		for _, key := range slices.Compact(keys) {
			wanted := want[i][key]
			seen := got[i][key]
			switch {
			case strings.HasSuffix(key, "_errors") && anyErrorMatches(texts(wanted), texts(seen)):
			case compact(wanted) == compact(seen):
			case strings.HasSuffix(key, "_stdout"):
				diff := udiff.Unified("want", "got", strings.Join(texts(wanted), "\n"), strings.Join(texts(seen), "\n"))
				found = append(found, fmt.Sprintf("step %d %s:\n%s", i+1, key, diff))
			default:
				found = append(found, fmt.Sprintf("step %d %s: want %s, got %s", i+1, key, compact(wanted), compact(seen)))
			}
		}
	}
	return found
}

// texts reads a list of strings, whether it was just observed or decoded from a recording.
func texts(list any) []string {
	all, _ := list.([]string)
	decoded, _ := list.([]any)
	for _, item := range decoded {
		all = append(all, fmt.Sprint(item))
	}
	return all
}

var place = regexp.MustCompile(`^\S+:\d+ ?`)

// anyErrorMatches leaves free what the recording lacks: a place or a heading.
func anyErrorMatches(wanted, seen []string) bool {
	for _, want := range wanted {
		for _, got := range seen {
			if !place.MatchString(want) {
				got = place.ReplaceAllString(got, "")
			}
			if !strings.HasSuffix(got, notSimulated) && (want == "" || strings.HasPrefix(got+" ", want+" ")) {
				return true
			}
		}
	}
	return false
}
