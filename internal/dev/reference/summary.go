package reference

import (
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strings"
)

// event is a line of a -json stream.
type event struct {
	Type       string
	Diagnostic struct {
		Severity, Summary, Detail string
		Range                     *struct {
			Filename string
			Start    struct{ Line int }
		}
	}
	Hook struct {
		Resource                    struct{ Addr string }
		Action, Provisioner, Output string
	}
	TestRun struct{ Path, Run, Progress, Status string } `json:"test_run"`
}

// document is what `show -json` prints, for a plan or a state.
type document struct {
	Changes []resourceChange `json:"resource_changes"`
	Drift   []resourceChange `json:"resource_drift"`
	Values  values
}

type resourceChange struct {
	Address, Deposed string
	Previous         string `json:"previous_address"`
	Reason           string `json:"action_reason"`
	Change           struct {
		Actions       []string
		Before, After map[string]any
		Unknown       map[string]any `json:"after_unknown"`
		ReplacePaths  [][]any        `json:"replace_paths"`
		Importing     *struct{ ID string }
	}
}

type values struct {
	Root    module `json:"root_module"`
	Outputs map[string]struct{ Value any }
}

type module struct {
	Children  []module `json:"child_modules"`
	Resources []struct {
		Address, Mode string
		Tainted       bool
		Deposed       string `json:"deposed_key"`
	}
}

// decodeLines reads the lines of standard output that are JSON objects of this shape.
func decodeLines[T any](output Output) []T {
	var all []T
	for line := range strings.Lines(output.Stdout) {
		var one T
		if strings.HasPrefix(line, "{") && json.Unmarshal([]byte(line), &one) == nil {
			all = append(all, one)
		}
	}
	return all
}

const notSimulated = "Not simulated"

var (
	awsCode      = regexp.MustCompile(`api error ([A-Za-z.]+):`)
	shortHeading = regexp.MustCompile(`^([A-Z][^:(]{0,70}|\S+ provisioner error)$`)
	printedError = regexp.MustCompile(`(?m)^Error: (.*)\n(?:\n(?:  with .*\n)?  on (\S+) line (\d+))?`)
)

// heading is what is compared of an error. A long summary in a provider's words keeps only its AWS error code.
func heading(summary, detail string) string {
	switch code := awsCode.FindStringSubmatch(summary); {
	case strings.Contains(strings.ToLower(summary+" "+detail), "not simulated"):
		return notSimulated
	case code != nil:
		return code[1]
	case strings.HasPrefix(summary, "Cycle"):
		return "Cycle"
	case shortHeading.MatchString(summary):
		return summary
	}
	return ""
}

// streamErrors gives each error as "file:line heading".
func streamErrors(events []event) []string {
	found := map[string]bool{}
	for _, e := range events {
		d := e.Diagnostic
		// Init puts a preamble before the real errors.
		if d.Severity != "error" || strings.Contains(d.Summary, "during initialisation") {
			continue
		}
		text := heading(d.Summary, d.Detail)
		if d.Range != nil {
			text = strings.TrimSpace(fmt.Sprintf("%s:%d %s", d.Range.Filename, d.Range.Start.Line, text))
		}
		found[text] = true
	}
	return slices.Sorted(maps.Keys(found))
}

// textErrors is streamErrors for a command that has no -json.
func textErrors(stderr string) []string {
	var found []string
	for _, match := range printedError.FindAllStringSubmatch(stderr, -1) {
		text := heading(match[1], "")
		if match[2] != "" {
			text = strings.TrimSpace(match[2] + ":" + match[3] + " " + text)
		}
		found = append(found, text)
	}
	slices.Sort(found)
	return slices.Compact(found)
}

// changes describes every instance that a plan touches or moves, by address.
func changes(all []resourceChange, withValues bool) map[string]Observation {
	found := map[string]Observation{}
	for _, item := range all {
		change := item.Change
		actions := strings.Join(item.Change.Actions, ",")
		if actions == "no-op" && item.Previous == "" && change.Importing == nil {
			continue
		}
		entry := Observation{"actions": actions, "action_reason": item.Reason, "previous_address": item.Previous}
		forcedBy := map[string]any{}
		for _, path := range change.ReplacePaths {
			forcedBy[fmt.Sprint(path[0])] = true
		}
		entry["forced_by"] = namesWhere(forcedBy, isTrue)
		if change.Importing != nil {
			entry["importing"] = change.Importing.ID
		}
		maps.DeleteFunc(entry, func(_ string, value any) bool { return value == "" })
		switch {
		case actions == "create" && withValues:
			maps.DeleteFunc(change.After, func(_ string, value any) bool { return !isScalar(value) })
			entry["known"] = change.After
			entry["unknown"] = namesWhere(change.Unknown, isTrue)
		case actions == "update":
			changed := func(name string, before any) bool { return differs(name, before, change.After[name]) }
			entry["attributes"] = namesWhere(change.Before, changed)
		}
		if item.Deposed != "" {
			item.Address += " (deposed)"
		}
		found[item.Address] = entry
	}
	return found
}

func namesWhere(object map[string]any, holds func(name string, value any) bool) string {
	names := slices.DeleteFunc(slices.Sorted(maps.Keys(object)), func(name string) bool { return !holds(name, object[name]) })
	return strings.Join(names, ",")
}

func isTrue(_ string, value any) bool { return value == true }

func isScalar(value any) bool {
	switch value.(type) {
	case string, float64, bool:
		return true
	}
	return false
}

// differs overlooks null against empty, which providers swap freely, and one attribute that the mock of AWS always changes.
func differs(name string, before, after any) bool {
	isEmpty := func(value any) bool { return slices.Contains([]string{"null", "[]", "{}"}, compact(value)) }
	return name != "capacity_reservation_specification" && !reflect.DeepEqual(before, after) && (!isEmpty(before) || !isEmpty(after))
}

// provisioners lists, for each instance, the provisioners that started and what local-exec printed.
func provisioners(events []event) map[string][]string {
	const suppressed = "(output suppressed)"
	found := map[string][]string{}
	for _, e := range events {
		hook := e.Hook
		at := e.Hook.Resource.Addr
		switch {
		case e.Type == "provision_start":
			found[at] = append(found[at], hook.Provisioner)
		case e.Type != "provision_progress" || hook.Provisioner != "local-exec":
		case strings.Contains(hook.Output, "suppressed"):
			found[at] = append(slices.DeleteFunc(found[at], func(line string) bool { return line == suppressed }), suppressed)
		case !strings.HasPrefix(hook.Output, "Executing:"):
			found[at] = append(found[at], "> "+hook.Output)
		}
	}
	return found
}

func order(events []event) []string {
	var started []string
	for _, e := range events {
		if e.Type == "apply_start" {
			started = append(started, e.Hook.Action+" "+e.Hook.Resource.Addr)
		}
	}
	return started
}

func tests(events []event) []string {
	var results []string
	for _, e := range events {
		if run := e.TestRun; run.Progress == "complete" {
			results = append(results, run.Path+" "+run.Run+": "+run.Status)
		}
	}
	return results
}

func (v values) summary() (instances []string, outputs map[string]any) {
	for modules := []module{v.Root}; len(modules) > 0; modules = append(modules[1:], modules[0].Children...) {
		for _, item := range modules[0].Resources {
			if item.Tainted {
				item.Address += " (tainted)"
			}
			if item.Deposed != "" {
				item.Address += " (deposed)"
			}
			if item.Mode == "managed" {
				instances = append(instances, item.Address)
			}
		}
	}
	slices.Sort(instances)
	outputs = map[string]any{}
	for name, output := range v.Outputs {
		outputs[name] = output.Value
	}
	return instances, outputs
}
