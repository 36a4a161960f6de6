package awsprovider

import (
	"strings"
	"time"

	"github.com/tfdojo/tfdojo/internal/sim/attrs"
	"github.com/tfdojo/tfdojo/internal/sim/aws"
	"github.com/tfdojo/tfdojo/internal/sim/providers/model"
)

// resource describes a type that is kept in the cloud as one object. Most need no functions.
type resource struct {
	model.Rules
	// framework says that the real type is built on the plugin framework, and not the SDK.
	framework bool
	global    bool

	// id and arn are patterns in which $name is an attribute, $account is the account's id, and
	// $hex and $ec2 are fresh digits. arn leaves out "arn:aws:". Whichever is needed comes first.
	id, arn string
	// name is the argument that is made up when it is not set, from its twin that ends in _prefix,
	// or else from namePrefix or "terraform-".
	name, namePrefix string
	// taken is AWS's error code when name, or else the id, is in use. within is an attribute
	// that limits where a name must be unique.
	taken, within string
	// repeatable is for a type whose create answers with the object that has the name, if these attributes agree.
	repeatable string
	// given holds what AWS reports for the attributes that are not set. Strings are patterns.
	given values
	// local lists the arguments that only steer the provider, so that a refresh cannot see them.
	local string
	// lacking lists the arguments whose effect has no model.
	lacking string
	// importID is the pattern of the import id, if that is not the id.
	importID string

	needs []need
	// usedBy blocks a delete with the error code inUse, once the provider has retried for patience.
	usedBy   []use
	inUse    string
	patience time.Duration
	// owns is deleted along with the object.
	owns []use

	plan func(o *op) error
	// check runs before a create or an update, and may fill in Values.
	check func(o *op) error
	// conflict refuses what clashes with another object. It runs again just before the object is
	// stored, since an operation alongside may have got there first.
	conflict func(o *op) error
	// create stands in for the usual way of storing a new object.
	create func(o *op) (*aws.Object, error)
	// update runs before the changed Values are stored over the object.
	update func(o *op, object *aws.Object) error
	// stored runs after a create or an update.
	stored func(o *op, object *aws.Object) error
	// read runs after Values are refreshed, and may set them to nil.
	read func(o *op, object *aws.Object)
	// remove runs before a delete. If it removes the object itself, no more time passes.
	remove func(o *op, object *aws.Object) error

	typeName string
}

// Values of importID for a type that the real provider cannot import, and for one whose import has no model.
const (
	noImport      = "-"
	unknownImport = "?"
)

// need says that an argument holds the ids of objects that must exist, and AWS's code if one does not.
type need struct{ argument, typeName, missing string }

// use finds the objects of a type whose attribute holds another's id.
type use struct{ typeName, attribute string }

func (r *resource) compile(typeName string) *model.Type[*session] {
	r.typeName = typeName
	r.SDK = !r.framework
	if r.name != "" {
		r.Replace += " " + r.name + "_prefix"
		r.Conflicts = append(r.Conflicts, r.name+" "+r.name+"_prefix")
	}
	compiled := &model.Type[*session]{Rules: r.Rules, Plan: r.planAll, Create: r.createAll, Read: r.readAll, Update: r.updateAll, Delete: r.deleteAll}
	if r.importID != noImport {
		compiled.Import = r.adopt
	}
	return compiled
}

func (r *resource) planAll(o *op) error {
	if err := planCommon(o, r.SDK); err != nil || r.plan == nil {
		return err
	}
	return r.plan(o)
}

func (r *resource) current(o *op) *aws.Object {
	return find(o, r.typeName, o.Values.String("id"))
}

// admit refuses what AWS would refuse of a create or an update.
func (r *resource) admit(o *op) error {
	for name := range strings.FieldsSeq(r.lacking) {
		if value := o.Config[name]; !attrs.IsZero(value) {
			return model.NotSimulated("%s on %s", name, o.Type)
		}
	}
	if !r.global {
		o.Client.Open(region(o))
	}
	for _, n := range r.needs {
		if o.Schema.Attributes[n.argument].Required {
			if err := required(o, n.argument); err != nil {
				return err
			}
		}
		for _, id := range o.Values.Find(n.argument) {
			if find(o, n.typeName, id) == nil {
				return aws.Refuse(n.missing, "%s names %q, and there is no such %s", n.argument, id, n.typeName)
			}
		}
	}
	if r.check == nil {
		return nil
	}
	return r.check(o)
}

func (r *resource) readAll(o *op) error {
	r.refresh(o, r.current(o))
	return nil
}

// refresh sets Values from the object, which is nil if it is gone.
func (r *resource) refresh(o *op, object *aws.Object) {
	if object == nil {
		o.Values = nil
		return
	}
	known := o.Values
	o.Values = known.Pick(append(strings.Fields(r.local), "timeouts")...)
	for _, name := range o.Schema.Names() {
		value := object.Attrs[name]
		if attribute := o.Schema.Attributes[name]; value == nil && (attribute == nil || attribute.Computed) {
			value = known[name]
		}
		if name != "timeouts" && !model.Listed(r.local, name) {
			o.Values.Set(name, value)
		}
		if !o.Values.Has(name) && r.Defaults[name] != nil {
			o.Values.Set(name, r.Defaults[name])
		}
	}
	readTags(o, object.Attrs.Map("tags_all"), known.Map("tags"))
	if r.read != nil {
		r.read(o, object)
	}
}

func (r *resource) updateAll(o *op) error {
	if err := r.admit(o); err != nil {
		return err
	}
	if err := r.takeTime(o, aws.TimingOf(r.typeName).Update); err != nil {
		return err
	}
	object := r.current(o)
	if object != nil && r.update != nil {
		if err := r.update(o, object); err != nil {
			return err
		}
	}
	object = o.Client.Current(object)
	if object == nil {
		return aws.Refuse("NotFound", "It was deleted after the plan was made. Plan again.")
	}
	// Only what the plan changes is written, so that whatever else has changed meanwhile stays.
	changed := *object
	changed.Address = o.Address
	changed.Attrs = object.Attrs.With(nil)
	for _, name := range o.Schema.Names() {
		if o.Values[name] != attrs.Unknown && o.Changed(name) {
			changed.Attrs.Set(name, withoutUnknown(o.Values[name]))
		}
	}
	if o.Schema.Attributes["tags_all"] != nil {
		changed.Attrs.Set("tags_all", retag(o, object.Attrs.Map("tags_all")))
	}
	object, err := o.Client.Put(changed)
	o.Made = true
	return r.finish(o, object, err)
}

// known returns a copy of planned values with whatever is unknown left out.
func known(planned values) values {
	kept, _ := withoutUnknown(map[string]any(planned)).(map[string]any)
	return kept
}

// withoutUnknown returns a plain value with the unknown attributes of its blocks left out.
func withoutUnknown(value any) any {
	switch value := value.(type) {
	case []any:
		known := make([]any, len(value))
		for i, element := range value {
			known[i] = withoutUnknown(element)
		}
		return known
	case map[string]any:
		known := values{}
		for name, inner := range value {
			known.Set(name, withoutUnknown(inner))
		}
		return map[string]any(known)
	}
	if value == attrs.Unknown {
		return nil
	}
	return value
}

func (r *resource) adopt(o *op, id string) error {
	if r.importID == unknownImport {
		return model.NotSimulated("importing %s", o.Type)
	}
	if base, in, found := strings.Cut(id, "@"); found && aws.FindRegion(in) != nil {
		id = base
		o.Values = values{"region": in}
	}
	if !r.global {
		o.Client.Open(region(o))
	}
	object := find(o, r.typeName, id)
	if r.importID != "" {
		object = nil
		for _, candidate := range aws.In(region(o), o.Client.List(r.typeName)) {
			if expand(o, candidate.Attrs, r.importID) == id {
				object = candidate
			}
		}
	}
	r.refresh(o, object)
	return nil
}
