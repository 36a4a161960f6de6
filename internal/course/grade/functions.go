package grade

import (
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/go-version"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"github.com/tfdojo/tfdojo/internal/sim/terraform/install"
	"github.com/tfdojo/tfdojo/internal/sim/terraform/lang"
)

// functions are Terraform's, and a few for reading output and constraints, and wording failures.
var functions = conditionFunctions()

func conditionFunctions() map[string]function.Function {
	anything := function.Parameter{Name: "value", Type: cty.DynamicPseudoType, AllowNull: true, AllowDynamicType: true}
	text := function.Parameter{Name: "text", Type: cty.String}
	all := maps.Clone(lang.PureFunctions())
	all["show"] = textFunction(func(args []cty.Value) string { return show(args[0]) }, anything)
	all["did"] = textFunction(func(args []cty.Value) string { return did(args[0], args[1].AsString()) }, anything, text)
	all["got"] = textFunction(func(args []cty.Value) string { return got(args[0]) }, anything)
	all["lines"] = function.New(&function.Spec{
		Params: []function.Parameter{text},
		Type:   function.StaticReturnType(cty.DynamicPseudoType),
		Impl:   func(args []cty.Value, _ cty.Type) (cty.Value, error) { return lines(args[0].AsString()), nil },
	})
	all["allows"] = constraintFunction(func(r *install.Requirement, constraints version.Constraints) { r.Constraints = constraints })
	all["allows_provider"] = constraintFunction((*install.Requirement).Add)
	return all
}

func textFunction(word func(args []cty.Value) string, parameters ...function.Parameter) function.Function {
	return function.New(&function.Spec{
		Params: parameters,
		Type:   function.StaticReturnType(cty.String),
		Impl:   func(args []cty.Value, _ cty.Type) (cty.Value, error) { return cty.StringVal(word(args)), nil },
	})
}

// constraintFunction tests a version against a constraint as read, since a provider's is read in its own way.
func constraintFunction(read func(*install.Requirement, version.Constraints)) function.Function {
	return function.New(&function.Spec{
		Params: []function.Parameter{{Name: "constraint", Type: cty.String}, {Name: "version", Type: cty.String}},
		Type:   function.StaticReturnType(cty.Bool),
		Impl: func(args []cty.Value, _ cty.Type) (cty.Value, error) {
			if _, err := version.NewVersion(args[1].AsString()); err != nil {
				return cty.NilVal, function.NewArgError(1, err)
			}
			var requirement install.Requirement
			if text := args[0].AsString(); text != "" {
				constraints, err := version.NewConstraint(text)
				if err != nil {
					return cty.NilVal, function.NewArgError(0, err)
				}
				read(&requirement, constraints)
			}
			return cty.BoolVal(requirement.Allows(args[1].AsString())), nil
		},
	})
}

const longestShown = 240

// show words any value for a message, on one line.
func show(value cty.Value) string {
	var text string
	switch {
	case value.IsNull():
	case value.Type() == cty.String:
		oneLine := strings.ReplaceAll(strings.TrimSpace(value.AsString()), "\n", " ⏎ ")
		text = strings.Join(strings.Fields(oneLine), " ")
	case value.CanIterateElements() && value.LengthInt() == 0:
	case value.Type().IsTupleType(), value.Type().IsListType(), value.Type().IsSetType():
		var items []string
		for _, item := range value.Elements() {
			items = append(items, show(item))
		}
		if len(items) > 8 {
			items = append(items[:8], "…")
		}
		return strings.Join(items, ", ")
	default:
		encoded, _ := ctyjson.SimpleJSONValue{Value: value}.MarshalJSON() // a view holds only what JSON can
		text = string(encoded)
	}
	if text == "" {
		return "nothing"
	}
	if letters := []rune(text); len(letters) > longestShown {
		text = string(letters[:longestShown]) + "…"
	}
	return "`" + strings.ReplaceAll(text, "`", "'") + "`"
}

// got words a count of requests, as the rest of a sentence such as "Visitors got …".
func got(tally cty.Value) string {
	var parts []string
	share := func(percent cty.Value) string { return " (" + percent.AsBigFloat().Text('g', 4) + "%)" }
	for version, percent := range tally.GetAttr("percent").Elements() {
		parts = append(parts, show(version)+share(percent))
	}
	if failures := slices.Sorted(maps.Keys(tally.GetAttr("errors").AsValueMap())); len(failures) > 0 {
		parts = append(parts, "the error "+strings.Join(failures, " or ")+share(tally.GetAttr("failed_percent")))
	}
	if len(parts) == 0 {
		return "nothing"
	}
	return strings.Join(parts, " and ")
}

func lines(text string) cty.Value {
	var found []cty.Value
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		if line != "" {
			found = append(found, cty.StringVal(line))
		}
	}
	return cty.TupleVal(found)
}

var fieldsForDid = []string{"action", "applied", "errors", "changes"}

// phrasing words an action as done and as only planned. The address stands between the verb and the rest.
type phrasing struct{ done, planned, rest string }

var phrasings = map[string]phrasing{
	"create":  {done: "created", planned: "would create"},
	"update":  {done: "updated", planned: "would update", rest: " in place"},
	"replace": {done: "replaced", planned: "would replace"},
	"delete":  {done: "destroyed", planned: "would destroy"},
	"read":    {done: "read", planned: "would read"},
	"forget":  {done: "dropped", planned: "would drop", rest: " from the state"},
	"no-op":   {done: "left", planned: "left", rest: " alone"},
}

// did says what a step did to an address, as the rest of a sentence such as "The second apply …".
func did(step cty.Value, address string) string {
	if errors := step.GetAttr("errors").AsValueSlice(); len(errors) > 0 {
		return "failed with " + show(errors[0])
	}
	action, planned := step.GetAttr("action").AsValueMap()[address]
	if !planned {
		return "had no `" + address + "`"
	}
	phrase := phrasings[action.AsString()]
	verb := phrase.planned
	if step.GetAttr("applied").Type().HasAttribute(address) {
		verb = phrase.done
	}
	words := verb + " `" + address + "`" + phrase.rest
	for _, change := range step.GetAttr("changes").Elements() {
		stopped := slices.Contains(change.GetAttr("events").AsValueSlice(), cty.StringVal("stop"))
		if stopped && change.GetAttr("address").AsString() == address && action.AsString() == "update" {
			words += ", with a stop and a start"
		}
	}
	return words
}
