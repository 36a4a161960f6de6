package render

import (
	"maps"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfdojo/tfdojo/internal/sim/terraform/addr"
	"github.com/tfdojo/tfdojo/internal/sim/terraform/provider"
	"github.com/tfdojo/tfdojo/internal/sim/terraform/state"
)

// StateJSON is the document of `terraform show -json`.
func StateJSON(s *state.State, providers provider.Registry) (Object, error) {
	document := Object{"format_version": "1.0"}
	if s.Empty() {
		return document, nil
	}
	objects, err := decodeObjects(s, providers)
	resources := map[addr.Module][]Object{}
	for _, object := range objects {
		entry := valuesEntry(object.at, object.source, object.schema, object.value)
		put(entry, "tainted", object.Tainted)
		put(entry, "deposed_key", object.deposed)
		putList(entry, "depends_on", object.Dependencies)
		resources[object.at.Module] = append(resources[object.at.Module], entry)
	}
	document["terraform_version"] = state.TerraformVersion
	document["values"] = valuesJSON(resources, s.Outputs)
	putList(document, "checks", checksJSON(s.Checks))
	return document, err
}

// instanceEntry holds the keys that name a resource instance in every JSON format.
func instanceEntry(at addr.Instance, source string) Object {
	entry := Object{
		"address":       at.String(),
		"mode":          at.Mode.String(),
		"type":          at.Type,
		"name":          at.Name,
		"provider_name": source,
	}
	put(entry, "index", at.Key.Plain())
	return entry
}

func valuesEntry(at addr.Instance, source string, schema *provider.Schema, value cty.Value) Object {
	entry := instanceEntry(at, source)
	entry["schema_version"] = schema.Version
	entry["values"] = ValueJSON(value)
	entry["sensitive_values"] = shapeMask(value, cty.Value.IsMarked)
	return entry
}

// valuesJSON arranges resources as a tree of modules.
func valuesJSON(resources map[addr.Module][]Object, outputs map[string]state.Output) Object {
	modules := map[addr.Module]Object{addr.Root: {}}
	for _, at := range slices.SortedFunc(maps.Keys(resources), addr.Module.Compare) {
		path := addr.Root
		for _, step := range at.Steps() {
			parent := modules[path]
			path = path.Child(step.Name, step.Key)
			if modules[path] == nil {
				modules[path] = Object{"address": path}
				siblings, _ := parent["child_modules"].([]Object)
				parent["child_modules"] = append(siblings, modules[path])
			}
		}
		modules[at]["resources"] = resources[at]
	}
	values := Object{"root_module": modules[addr.Root]}
	if len(outputs) > 0 {
		values["outputs"] = OutputsJSON(outputs)
	}
	return values
}

func checksJSON(checks []state.Check) []Object {
	var all []Object
	for _, check := range checks {
		instances := []Object{}
		for _, object := range check.Objects {
			instance := Object{"address": Object{"to_display": object.Address}, "status": object.Status}
			var problems []Object
			for _, message := range object.Failures {
				problems = append(problems, Object{"message": message})
			}
			putList(instance, "problems", problems)
			instances = append(instances, instance)
		}
		kind := strings.Replace(check.Kind, "output", "output_value", 1)
		name := check.Address[strings.LastIndex(check.Address, ".")+1:]
		address := Object{"kind": kind, "to_display": check.Address, "name": name}
		all = append(all, Object{"address": address, "status": check.Status, "instances": instances})
	}
	return all
}
