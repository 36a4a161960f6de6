package engine

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfdojo/tfdojo/internal/sim/memo"
	"github.com/tfdojo/tfdojo/internal/sim/terraform/addr"
	"github.com/tfdojo/tfdojo/internal/sim/terraform/state"
)

// savedPlan is the JSON form of a Plan.
type savedPlan struct {
	*plainPlan
	Changes, Drift []savedChange
	Outputs        []savedOutput
	// Types has each type of those once. A resource's is larger than its value.
	Types []string
}

type (
	plainPlan   Plan
	savedChange struct {
		Change
		transition
		Replace state.Paths
	}
	savedOutput struct {
		OutputChange
		transition
	}
	// transition is the saved form of a Before and an After.
	transition struct {
		From listed
		// To is nil if it is the same.
		To *listed
	}
	// listed is a value whose type is in Types.
	listed struct {
		saved
		TypeAt int
	}
)

// Saved returns what a plan file keeps of the plan. Its Variables may be changed.
func (p *Plan) Saved() *Plan {
	kept := *p
	kept.Scope = nil
	kept.Variables = p.Variables.lasting()
	return &kept
}

// Fingerprint is the same for two changes that do the same, whether or not they have been through a plan file.
func (c *Change) Fingerprint() string {
	text, _ := json.Marshal([]any{c.Addr.String(), c.Action, save(c.Before).Value, save(c.After).Value}) // all are plain data
	sum := sha256.Sum256(text)
	return hex.EncodeToString(sum[:8])
}

// MarshalJSON writes the core of a saved plan.
func (p *Plan) MarshalJSON() ([]byte, error) {
	out := savedPlan{plainPlan: (*plainPlan)(p)}
	out.Changes, out.Drift = out.saveChanges(p.Changes), out.saveChanges(p.Drift)
	for _, output := range p.Outputs {
		out.Outputs = append(out.Outputs, savedOutput{*output, out.saveTransition(output.Before, output.After)})
	}
	return json.Marshal(out)
}

func (s *savedPlan) saveChanges(changes []*Change) (all []savedChange) {
	for _, change := range changes {
		all = append(all, savedChange{*change, s.saveTransition(change.Before, change.After), change.ReplacePaths})
	}
	return all
}

func (s *savedPlan) saveTransition(before, after cty.Value) transition {
	if memo.Identical(before, after) {
		return transition{From: s.list(before)}
	}
	return transition{s.list(before), new(s.list(after))}
}

func (s *savedPlan) list(value cty.Value) listed {
	entry := listed{saved: save(value)}
	entry.TypeAt = slices.Index(s.Types, entry.Type)
	if entry.TypeAt < 0 {
		entry.TypeAt = len(s.Types)
		s.Types = append(s.Types, entry.Type)
	}
	entry.Type = ""
	return entry
}

// UnmarshalJSON reads what MarshalJSON writes.
func (p *Plan) UnmarshalJSON(data []byte) error {
	in := savedPlan{plainPlan: (*plainPlan)(p)}
	faults := json.Unmarshal(data, &in)
	value := func(entry listed) cty.Value {
		if entry.TypeAt >= 0 && entry.TypeAt < len(in.Types) {
			entry.Type = in.Types[entry.TypeAt]
		}
		value, err := entry.restore()
		faults = errors.Join(faults, err)
		return value
	}
	values := func(t transition) (before, after cty.Value) {
		before = value(t.From)
		if t.To == nil {
			return before, before
		}
		return before, value(*t.To)
	}
	changes := func(all []savedChange) (restored []*Change) {
		for _, entry := range all {
			entry.Before, entry.After = values(entry.transition)
			entry.ReplacePaths = entry.Replace
			restored = append(restored, &entry.Change)
		}
		return restored
	}
	p.Changes, p.Drift = changes(in.Changes), changes(in.Drift)
	for _, entry := range in.Outputs {
		entry.Before, entry.After = values(entry.transition)
		p.Outputs = append(p.Outputs, &entry.OutputChange)
	}
	return faults
}

type savedAttribute struct {
	Addr addr.Instance
	Path state.Paths
}

// MarshalJSON writes the attribute for a saved plan.
func (a Attribute) MarshalJSON() ([]byte, error) {
	return json.Marshal(savedAttribute{a.Addr, state.Paths{a.Path}})
}

// UnmarshalJSON reads what MarshalJSON writes.
func (a *Attribute) UnmarshalJSON(data []byte) error {
	var in savedAttribute
	err := json.Unmarshal(data, &in)
	a.Addr = in.Addr
	a.Path = slices.Concat(in.Path...)
	return err
}
