package config

import (
	"github.com/hashicorp/hcl/v2"

	"github.com/tfdojo/tfdojo/internal/sim/terraform/addr"
)

var checkSchema = &hcl.BodySchema{
	Blocks: []hcl.BlockHeaderSchema{
		{Type: "data", LabelNames: []string{"type", "name"}},
		{Type: "assert"},
	},
}

func (d *decoder) check(block *hcl.Block) *Check {
	check := &Check{Name: d.label(block, 0, "Invalid check block name"), Range: block.DefRange}
	for _, inner := range d.content(block.Body, checkSchema).Blocks {
		switch {
		case inner.Type == "assert":
			check.Asserts = append(check.Asserts, d.condition(inner))
		case check.Data != nil:
			d.errorf(inner.DefRange, "Multiple data resource blocks",
				"A check block holds at most one data block. Write another check block.")
		default:
			check.Data = d.resource(inner)
			check.Data.Check = check.Name
			if check.Data.KeyKind() != addr.Single {
				d.errorf(inner.DefRange, `Invalid "count" attribute`,
					"A data block inside a check block cannot be repeated.")
			}
		}
	}
	if len(check.Asserts) == 0 {
		d.errorf(block.DefRange, "Zero assert blocks", "Add an assert block with a condition and an error_message.")
	}
	return check
}

var conditionSchema = &hcl.BodySchema{
	Attributes: []hcl.AttributeSchema{
		{Name: "condition", Required: true},
		{Name: "error_message", Required: true},
	},
}

func (d *decoder) condition(block *hcl.Block) *Condition {
	content := d.content(block.Body, conditionSchema)
	condition := &Condition{
		Condition:    expression(content, "condition"),
		ErrorMessage: expression(content, "error_message"),
		Range:        block.DefRange,
	}
	if block.Type != "validation" && condition.Condition != nil && len(condition.Condition.Variables()) == 0 {
		d.errorf(condition.Condition.Range(), "Invalid "+block.Type+" expression",
			"This condition refers to nothing in the configuration, so it would always give the same answer. "+
				"Test a variable, a local value or a resource.")
	}
	return condition
}
