package engine

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfdojo/tfdojo/internal/sim/terraform/provider"
)

// filler gives the value of a computed attribute. hint may be cty.NilVal.
type filler func(ty cty.Type, hint cty.Value) cty.Value

func unknownOf(ty cty.Type, _ cty.Value) cty.Value { return cty.UnknownVal(ty) }

// fillComputed gives a value to each computed attribute that is not set, in nested blocks too.
// fill is handed the part of hints, an object or cty.NilVal, that lies at the same place.
func fillComputed(block *provider.Block, value, hints cty.Value, fill filler) cty.Value {
	if value.IsNull() || !value.IsKnown() || len(block.Names()) == 0 {
		return value
	}
	values := value.AsValueMap()
	for _, name := range block.Names() {
		hint := attributeOf(hints, name)
		if nested := block.Blocks[name]; nested != nil {
			values[name] = eachBlock(nested, values[name], hint, func(one, hint cty.Value) cty.Value {
				return fillComputed(nested.Block, one, hint, fill)
			})
		} else if block.Attributes[name].Computed && values[name].IsNull() {
			values[name] = fill(block.Attributes[name].Type, hint)
		}
	}
	return cty.ObjectVal(values)
}

// attributeOf is cty.NilVal unless the value is an object or a map that has the name.
func attributeOf(value cty.Value, name string) cty.Value {
	if value == cty.NilVal {
		return cty.NilVal
	}
	found, diags := hcl.GetAttr(value, name, nil)
	if diags.HasErrors() {
		return cty.NilVal
	}
	return found
}

type blockChange func(one, hint cty.Value) cty.Value

// eachBlock changes every block of one type. A list of hints goes by position, and any other hint to all.
func eachBlock(nested *provider.NestedBlock, blocks, hints cty.Value, change blockChange) cty.Value {
	if nested.Nesting == provider.NestingSingle {
		return change(blocks, hints)
	}
	if blocks.IsNull() || !blocks.IsKnown() || blocks.LengthInt() == 0 {
		return blocks
	}
	changed := blocks.AsValueSlice()
	isSequence := hints != cty.NilVal && (hints.Type().IsListType() || hints.Type().IsSetType())
	byPosition := isSequence && !hints.IsNull() && hints.IsKnown()
	for index, one := range changed {
		hint := hints
		if byPosition {
			hint = cty.NilVal
			if index < hints.LengthInt() {
				hint = hints.AsValueSlice()[index]
			}
		}
		changed[index] = change(one, hint)
	}
	if nested.Nesting == provider.NestingSet {
		return cty.SetVal(changed)
	}
	return cty.ListVal(changed)
}
