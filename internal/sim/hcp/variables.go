package hcp

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfdojo/tfdojo/internal/sim/attrs"
)

// Variable is a Terraform or an environment variable of a workspace.
type Variable struct {
	Key   string
	Value string
	Env   bool
	HCL   bool
}

// variablesOf lists a workspace's variables, a later one overriding an earlier one.
func (s *Service) variablesOf(w workspace) []Variable {
	var global, attached, priority []attrs.Map
	for _, set := range s.All("tfe_variable_set") {
		members := s.Where("tfe_variable", "variable_set_id", set.String("id"))
		isAttached := s.isAttached(set, w)
		isGlobal := set.Bool("global") && cmp.Or(set.String("organization"), w.Organization) == w.Organization
		switch {
		case (isAttached || isGlobal) && set.Bool("priority"):
			priority = append(priority, members...)
		case isAttached:
			attached = append(attached, members...)
		case isGlobal:
			global = append(global, members...)
		}
	}
	var variables []Variable
	for _, one := range slices.Concat(global, attached, s.Where("tfe_variable", "workspace_id", w.id), priority) {
		variables = append(variables, Variable{
			Key:   one.String("key"),
			Value: one.String("value"),
			Env:   one.String("category") == "env",
			HCL:   one.Bool("hcl"),
		})
	}
	return variables
}

func (s *Service) isAttached(set attrs.Map, w workspace) bool {
	if slices.Contains(set.Strings("workspace_ids"), w.id) {
		return true
	}
	links := s.Where("tfe_workspace_variable_set", "workspace_id", w.id)
	return slices.ContainsFunc(links, func(link attrs.Map) bool { return link.String("variable_set_id") == set.String("id") })
}

// tfvars writes the Terraform variables as a variables file.
func tfvars(variables []Variable) string {
	values := map[string]string{}
	for _, one := range variables {
		switch {
		case one.Env:
		case one.HCL:
			values[one.Key] = one.Value
		default:
			values[one.Key] = string(hclwrite.TokensForValue(cty.StringVal(one.Value)).Bytes())
		}
	}
	var text strings.Builder
	for _, key := range slices.Sorted(maps.Keys(values)) {
		fmt.Fprintf(&text, "%s = %s\n", key, values[key])
	}
	return text.String()
}
