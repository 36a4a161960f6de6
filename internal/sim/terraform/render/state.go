package render

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfdojo/tfdojo/internal/sim/terraform/addr"
	"github.com/tfdojo/tfdojo/internal/sim/terraform/provider"
	"github.com/tfdojo/tfdojo/internal/sim/terraform/state"
)

// stored is one object of a state, decoded.
type stored struct {
	*state.Object
	at      addr.Instance
	source  string
	deposed string
	schema  *provider.Schema
	value   cty.Value
}

func decodeObjects(s *state.State, providers provider.Registry) ([]stored, error) {
	var objects []stored
	for _, at := range s.Addresses() {
		instance := s.Instances[at]
		schema := schemaOf(providers, instance.Provider.Source, at.Resource)
		if schema == nil {
			return nil, fmt.Errorf("the lab has no schema for %s", at)
		}
		for _, deposed := range append([]string{""}, instance.DeposedKeys()...) {
			object := s.Object(at, deposed)
			if object == nil {
				continue
			}
			value, err := object.Value(schema.ImpliedType())
			if err != nil {
				return nil, fmt.Errorf("%s does not fit its schema: %w", at, err)
			}
			value = state.Mark(value, schema.SensitivePaths(value))
			objects = append(objects, stored{object, at, instance.Provider.Source, deposed, schema, value})
		}
	}
	return objects, nil
}

// State is the text of `terraform show`.
func State(s *state.State, providers provider.Registry) (string, error) {
	if s.Empty() {
		return "The state file is empty. No resources are represented.\n", nil
	}
	objects, err := decodeObjects(s, providers)
	p := pen{out: &strings.Builder{}, bare: true, whole: true}
	for i, object := range objects {
		if i > 0 {
			p.write("\n")
			if object.at.Module != objects[i-1].at.Module {
				p.write("\n")
			}
		}
		p.write("# ", object.at.String(), ":")
		if object.deposed != "" {
			p.write(" (deposed object ", object.deposed, ")")
		} else if object.Tainted {
			p.write(" (tainted)")
		}
		p.write("\n", blockHeader(object.at))
		p.print(differ{}.block(object.schema.Block, object.value, object.value))
		p.write("\n")
	}
	if len(s.Outputs) > 0 {
		p.write("\n\nOutputs:\n\n")
	}
	for _, name := range sortedKeys(s.Outputs) {
		d := &diff{shape: secret}
		if output := s.Outputs[name]; !output.Sensitive {
			d = differ{}.value(output.Value, output.Value)
		}
		p.write(name, " = ")
		p.print(d)
		p.write("\n")
	}
	return p.out.String(), err
}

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
		if len(object.Dependencies) > 0 {
			entry["depends_on"] = object.Dependencies
		}
		resources[object.at.Module] = append(resources[object.at.Module], entry)
	}
	document["terraform_version"], document["values"] = state.TerraformVersion, valuesJSON(resources, s.Outputs)
	if len(s.Checks) > 0 {
		document["checks"] = checksJSON(s.Checks)
	}
	return document, err
}

// identity holds the keys that name a resource instance in every JSON format.
func identity(at addr.Instance, source string) Object {
	entry := Object{"address": at.String(), "mode": at.Mode.String(), "type": at.Type, "name": at.Name, "provider_name": source}
	put(entry, "index", at.Key.Plain())
	return entry
}

func valuesEntry(at addr.Instance, source string, schema *provider.Schema, value cty.Value) Object {
	entry := identity(at, source)
	entry["schema_version"], entry["values"] = schema.Version, ValueJSON(value)
	entry["sensitive_values"] = flags(value, cty.Value.IsMarked)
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
			if problems != nil {
				instance["problems"] = problems
			}
			instances = append(instances, instance)
		}
		kind := strings.Replace(check.Kind, "output", "output_value", 1)
		address := Object{"kind": kind, "to_display": check.Address, "name": check.Address[strings.LastIndex(check.Address, ".")+1:]}
		all = append(all, Object{"address": address, "status": check.Status, "instances": instances})
	}
	return all
}
