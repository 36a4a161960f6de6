package engine

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"slices"

	"github.com/zclconf/go-cty/cty"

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
		// To is nil for a resource that stays the same and holds nothing sensitive.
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
	kept.Variables = p.Variables.withoutEphemeral()
	return &kept
}

// Fingerprint is the same for two changes that do the same, whether or not they have been through a plan file.
func (c *Change) Fingerprint() string {
	before := savePart(unmarked(c.Before))
	after := savePart(unmarked(c.After))
	text, _ := json.Marshal([]any{c.Addr.String(), c.Action, before, after}) // all are plain data
	sum := sha256.Sum256(text)
	return hex.EncodeToString(sum[:8])
}

// MarshalJSON writes the core of a saved plan.
func (p *Plan) MarshalJSON() ([]byte, error) {
	types := &typeList{positions: map[string]int{}}
	out := savedPlan{plainPlan: (*plainPlan)(p)}
	out.Changes = types.saveChanges(p.Changes)
	out.Drift = types.saveChanges(p.Drift)
	for _, output := range p.Outputs {
		values := transition{From: types.save(output.Before), To: new(types.save(output.After))}
		out.Outputs = append(out.Outputs, savedOutput{*output, values})
	}
	out.Types = types.texts
	return json.Marshal(out)
}

// typeList gathers the Types of a plan that is being saved.
type typeList struct {
	texts     []string
	positions map[string]int
	// Changes are sorted, so a value mostly has the type of the one before it.
	last     cty.Type
	lastText string
}

func (l *typeList) saveChanges(changes []*Change) []savedChange {
	var all []savedChange
	for _, change := range changes {
		values := transition{From: l.save(change.Before)}
		if state.HasMarks(change.Before) || !change.Before.RawEquals(change.After) {
			values.To = new(l.save(change.After))
		}
		all = append(all, savedChange{*change, values, change.ReplacePaths})
	}
	return all
}

func (l *typeList) save(value cty.Value) listed {
	if !value.Type().Equals(l.last) {
		l.last = value.Type()
		l.lastText = typeText(l.last)
	}
	position, found := l.positions[l.lastText]
	if !found {
		position = len(l.texts)
		l.positions[l.lastText] = position
		l.texts = append(l.texts, l.lastText)
	}
	return listed{saveUntyped(value), position}
}

// UnmarshalJSON reads what MarshalJSON writes.
func (p *Plan) UnmarshalJSON(data []byte) error {
	in := savedPlan{plainPlan: (*plainPlan)(p)}
	if err := json.Unmarshal(data, &in); err != nil {
		return err
	}
	reader := &planReader{}
	for _, text := range in.Types {
		ty, err := parseType(text)
		if err != nil {
			return err
		}
		reader.types = append(reader.types, ty)
	}
	p.Changes = reader.changes(in.Changes)
	p.Drift = reader.changes(in.Drift)
	for _, entry := range in.Outputs {
		entry.Before, entry.After = reader.values(entry.transition)
		p.Outputs = append(p.Outputs, &entry.OutputChange)
	}
	return reader.err
}

// planReader restores the values of a saved plan, and keeps the first error.
type planReader struct {
	types []cty.Type
	err   error
}

func (r *planReader) changes(all []savedChange) []*Change {
	var restored []*Change
	for _, entry := range all {
		entry.Before, entry.After = r.values(entry.transition)
		entry.ReplacePaths = entry.Replace
		restored = append(restored, &entry.Change)
	}
	return restored
}

func (r *planReader) values(t transition) (before, after cty.Value) {
	before = r.value(t.From)
	if t.To == nil {
		return before, before
	}
	return before, r.value(*t.To)
}

func (r *planReader) value(entry listed) cty.Value {
	value, err := r.restore(entry)
	r.err = cmp.Or(r.err, err)
	return value
}

func (r *planReader) restore(entry listed) (cty.Value, error) {
	if entry.TypeAt < 0 || entry.TypeAt >= len(r.types) {
		return entry.restore() // it may carry a type of its own
	}
	return entry.restoreAs(r.types[entry.TypeAt])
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
