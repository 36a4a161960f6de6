package awsprovider

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/tfdojo/tfdojo/internal/sim/attrs"
	"github.com/tfdojo/tfdojo/internal/sim/aws"
)

func (r *resource) createAll(o *op) error {
	if r.name != "" && o.Values.String(r.name) == "" {
		prefix := cmp.Or(o.Values.String(r.name+"_prefix"), r.namePrefix, "terraform-")
		o.Values.Merge(values{r.name: uniqueName(o, prefix), r.name + "_prefix": prefix})
	}
	if err := r.admit(o); err != nil {
		return err
	}
	create := r.create
	if create == nil {
		create = r.store
	}
	object, err := create(o)
	if object == nil {
		return err
	}
	o.Made = true
	o.Values["id"] = object.ID
	return r.finish(o, object, err)
}

func uniqueName(o *op, prefix string) string {
	return prefix + o.Sim.Now().Format("20060102150405") + "0000" + o.Sim.Hex(8)
}

// store is the usual create.
func (r *resource) store(o *op) (*aws.Object, error) {
	r.identify(o)
	if err := r.takeTime(o, aws.TimingOf(r.typeName).Create); err != nil {
		return nil, err
	}
	o.Settle()
	object := aws.Object{Type: r.typeName, ID: o.Values.String("id"), Address: o.Address, Attrs: o.Values}
	if !r.global {
		object.Region = region(o)
	}
	return o.Client.Put(object)
}

// identify fills in the id, the ARN and whatever else AWS gives a new object.
func (r *resource) identify(o *op) {
	if r.id != "$arn" {
		o.Values.Fill(values{"id": expand(o, o.Values, r.id)})
	}
	if r.arn != "" {
		o.Values.Fill(values{"arn": "arn:aws:" + expand(o, o.Values, r.arn)})
	}
	o.Values.Fill(values{"id": o.Values["arn"]})
	for _, name := range r.given.Keys() {
		value := r.given[name]
		if pattern, isText := value.(string); isText {
			value = expand(o, o.Values, pattern)
		}
		o.Values.Fill(values{name: value})
	}
}

func expand(o *op, from values, pattern string) string {
	return os.Expand(pattern, func(name string) string {
		switch name {
		case "$":
			return name
		case "account":
			return aws.Account
		case "region":
			return region(o)
		case "hex":
			return o.Sim.Hex(16)
		case "ec2":
			return "0" + o.Sim.Hex(16)
		case "upper":
			return o.Sim.Text("ABCDEFGHIJKLMNOPQRSTUVWXYZ234567", 17)
		case "now":
			return o.Client.Timestamp()
		}
		if !from.Has(name) {
			return ""
		}
		return fmt.Sprint(from[name])
	})
}

// takeTime sleeps for an operation, and refuses a clash both before and after.
func (r *resource) takeTime(o *op, delay time.Duration) error {
	if err := r.clash(o); err != nil {
		return err
	}
	o.Sim.Sleep(delay)
	return r.clash(o)
}

func (r *resource) clash(o *op) error {
	if r.conflict != nil {
		return r.conflict(o)
	}
	if r.taken == "" {
		return nil
	}
	attribute := cmp.Or(r.name, "id")
	for _, other := range siblings(o, r.typeName, attribute) {
		if other.Attrs[r.within] != o.Values[r.within] || r.repeats(o, other) {
			continue
		}
		remedy := "Import it, or choose another name."
		if other.ID == o.Replaces {
			remedy = "With create_before_destroy, the old object is still there, so the new one needs another name."
		}
		return aws.Refuse(r.taken, "'%s' already exists. %s", o.Values.String(attribute), remedy)
	}
	return nil
}

// repeats reports whether a create asks for just the object that exists, where AWS allows that.
func (r *resource) repeats(o *op, other *aws.Object) bool {
	wanted := known(o.Values)
	return r.repeatable != "" && !slices.ContainsFunc(strings.Fields(r.repeatable), func(name string) bool {
		a := wanted[name]
		b := other.Attrs[name]
		return (!attrs.IsZero(a) || !attrs.IsZero(b)) && fmt.Sprint(a) != fmt.Sprint(b)
	})
}

// finish ends a create or an update that has reached the cloud, whether or not err followed.
func (r *resource) finish(o *op, object *aws.Object, err error) error {
	if err == nil && r.stored != nil {
		err = r.stored(o, object)
	}
	written := o.Values
	r.refresh(o, o.Client.Current(object))
	if o.Values == nil {
		o.Values = written
	}
	return err
}
