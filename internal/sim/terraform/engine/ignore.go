package engine

import (
	"maps"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfdojo/tfdojo/internal/sim/terraform/addr"
	"github.com/tfdojo/tfdojo/internal/sim/terraform/state"
)

// ignoring puts the prior values back wherever ignore_changes says.
func (i *instance) ignoring(prior cty.Value, args arguments) arguments {
	if len(i.block.IgnoreChanges) == 0 {
		return args
	}
	plain, wasSensitive := state.Unmark(prior)
	for _, traversal := range i.block.IgnoreChanges {
		if i.isReadOnly(addr.StepName(traversal[0])) {
			continue
		}
		path := pathOf(traversal)
		args.value = keepPrior(args.value, plain, path)
		ignored := func(at cty.Path) bool { return at.HasPrefix(path) }
		args.sensitive = slices.DeleteFunc(slices.Clone(args.sensitive), ignored)
		for _, at := range wasSensitive {
			if ignored(at) {
				args.sensitive = append(args.sensitive, at)
			}
		}
	}
	return args
}

// isReadOnly reports whether name is an attribute that only the provider sets.
func (i *instance) isReadOnly(name string) bool {
	attribute := i.schema.Attributes[name]
	return attribute != nil && !attribute.Optional && !attribute.Required
}

// keepPrior returns the configured value with the prior one at a path. A map's key is kept absent too.
// As in Terraform, a key must be written in brackets: tags.Name ignores nothing.
func keepPrior(configured, prior cty.Value, path cty.Path) cty.Value {
	if len(path) == 0 {
		return prior
	}
	var key addr.Key
	switch step := path[0].(type) {
	case cty.GetAttrStep:
		key = addr.StringKey(step.Name)
	case cty.IndexStep:
		key, _ = addr.KeyFrom(step.Key)
		if key.Kind == addr.Named && len(path) == 1 {
			return keepPriorKey(configured, prior, key.Name)
		}
	}
	if !configured.IsKnown() {
		return configured
	}
	was, missing := path[0].Apply(prior)
	now, unset := path[0].Apply(configured)
	if missing != nil || unset != nil {
		return configured
	}
	return withElement(configured, key, keepPrior(now, was, path[1:]))
}

func keepPriorKey(configured, prior cty.Value, key string) cty.Value {
	if !configured.Type().IsMapType() {
		return prior // Terraform looks inside maps only, and ignores the whole of an object.
	}
	if !configured.IsKnown() {
		return configured
	}
	elements := map[string]cty.Value{}
	if !configured.IsNull() {
		maps.Copy(elements, configured.AsValueMap())
	}
	delete(elements, key)
	if !prior.IsNull() && prior.Type().Equals(configured.Type()) {
		if was, found := prior.AsValueMap()[key]; found {
			elements[key] = was
		}
	}
	switch {
	case len(elements) > 0:
		return cty.MapVal(elements)
	case configured.IsNull():
		return cty.NullVal(configured.Type())
	}
	return cty.MapValEmpty(configured.Type().ElementType())
}

// withElement replaces one element that a collection has. It changes nothing if the types would not agree.
func withElement(collection cty.Value, key addr.Key, element cty.Value) cty.Value {
	ty := collection.Type()
	if ty.IsCollectionType() && !element.Type().Equals(ty.ElementType()) {
		return collection
	}
	if ty.IsObjectType() || ty.IsMapType() {
		elements := collection.AsValueMap()
		elements[key.Name] = element
		if ty.IsMapType() {
			return cty.MapVal(elements)
		}
		return cty.ObjectVal(elements)
	}
	elements := collection.AsValueSlice()
	elements[key.Index] = element
	if ty.IsListType() {
		return cty.ListVal(elements)
	}
	return cty.TupleVal(elements)
}
