package state

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"github.com/tfdojo/tfdojo/internal/sim/terraform/addr"
)

// PathString writes a path as it would follow an address: .tags["Name"].
func PathString(path cty.Path) string {
	var text strings.Builder
	for _, step := range path {
		switch step := step.(type) {
		case cty.GetAttrStep:
			text.WriteString("." + step.Name)
		case cty.IndexStep:
			key, _ := addr.KeyFrom(step.Key)
			text.WriteString(cmp.Or(key.String(), "[...]"))
		}
	}
	return text.String()
}

// Paths have the JSON form of a state file's sensitive_attributes.
type Paths []cty.Path

type pathStep struct {
	Type  string          `json:"type"`
	Value json.RawMessage `json:"value"`
}

// MarshalJSON writes each path as a list of steps.
func (p Paths) MarshalJSON() ([]byte, error) {
	paths := make([][]pathStep, len(p))
	for i, path := range p {
		paths[i] = make([]pathStep, len(path))
		for j, step := range path {
			written, err := writeStep(step)
			if err != nil {
				return nil, err
			}
			paths[i][j] = written
		}
	}
	return json.Marshal(paths)
}

func writeStep(step cty.PathStep) (written pathStep, err error) {
	switch step := step.(type) {
	case cty.GetAttrStep:
		written.Type = "get_attr"
		written.Value, err = json.Marshal(step.Name)
	case cty.IndexStep:
		written.Type = "index"
		written.Value, err = ctyjson.Marshal(cty.UnknownAsNull(step.Key), cty.DynamicPseudoType)
	}
	return written, err
}

// UnmarshalJSON reads what MarshalJSON writes.
func (p *Paths) UnmarshalJSON(data []byte) error {
	var paths [][]pathStep
	if err := json.Unmarshal(data, &paths); err != nil {
		return err
	}
	*p = nil
	for _, steps := range paths {
		var path cty.Path
		for _, step := range steps {
			read, err := step.read()
			if err != nil {
				return err
			}
			path = append(path, read)
		}
		*p = append(*p, path)
	}
	return nil
}

func (s pathStep) read() (cty.PathStep, error) {
	if s.Type == "get_attr" {
		var name string
		if err := json.Unmarshal(s.Value, &name); err == nil {
			return cty.GetAttrStep{Name: name}, nil
		}
	}
	key, err := ctyjson.Unmarshal(s.Value, cty.DynamicPseudoType)
	if err != nil {
		return nil, fmt.Errorf("a step of an attribute path cannot be read: %w", err)
	}
	return cty.IndexStep{Key: key}, nil
}
