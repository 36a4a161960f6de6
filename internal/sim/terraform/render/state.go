package render

import (
	"fmt"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfdojo/tfdojo/internal/sim/terraform/addr"
	"github.com/tfdojo/tfdojo/internal/sim/terraform/provider"
	"github.com/tfdojo/tfdojo/internal/sim/terraform/state"
)

// stateObject is one object of a state, decoded.
type stateObject struct {
	*state.Object
	at      addr.Instance
	source  string
	deposed string
	schema  *provider.Schema
	value   cty.Value
}

func decodeObjects(s *state.State, providers provider.Registry) ([]stateObject, error) {
	var objects []stateObject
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
			objects = append(objects, stateObject{
				Object:  object,
				at:      at,
				source:  instance.Provider.Source,
				deposed: deposed,
				schema:  schema,
				value:   value,
			})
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
	p := printer{out: &strings.Builder{}, bare: true, showUnchanged: true}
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
		d := &diff{shape: sensitive}
		if output := s.Outputs[name]; !output.Sensitive {
			d = differ{}.value(output.Value, output.Value)
		}
		p.write(name, " = ")
		p.print(d)
		p.write("\n")
	}
	return p.out.String(), err
}
