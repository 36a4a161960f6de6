package awsprovider

import (
	"github.com/tfdojo/tfdojo/internal/sim/aws"
	"github.com/tfdojo/tfdojo/internal/sim/providers/model"
)

var awsEC2Tag = awsType{
	name: "aws_ec2_tag",
	resource: &resource{
		Rules:        model.Rules{Replace: []string{"key", "resource_id"}},
		id:           "$resource_id,$key",
		importing:    importNotSimulated,
		check:        checkTag,
		afterWrite:   addTag,
		afterRead:    refreshTag,
		beforeDelete: removeTag,
	},
}

func checkTag(o *op) error {
	switch id := o.Values.String("resource_id"); {
	case o.Client.TypeOfID(id) == "":
		return model.NotSimulated("tagging %s", id)
	case taggedObject(o) == nil:
		return aws.Refuse("InvalidID", "The ID '%s' is not valid", id)
	}
	return nil
}

func addTag(o *op, _ *aws.Object) error { return writeTag(o, o.Values["value"]) }

func refreshTag(o *op, _ *aws.Object) {
	object := taggedObject(o)
	key := o.Values.String("key")
	if object == nil || !object.Attrs.Map("tags_all").Has(key) {
		o.Values = nil
		return
	}
	o.Values["value"] = object.Attrs.Map("tags_all")[key]
}

func removeTag(o *op, _ *aws.Object) error { return writeTag(o, nil) }

// taggedObject is the object of which the resource is one tag, or nil.
func taggedObject(o *op) *aws.Object {
	id := o.Values.String("resource_id")
	return find(o, o.Client.TypeOfID(id), id)
}

// writeTag sets the tag, or removes it if value is nil.
func writeTag(o *op, value any) error {
	object := taggedObject(o)
	if object == nil {
		return nil
	}
	tags := object.Attrs.Map("tags_all").With(values{o.Values.String("key"): value})
	return o.Client.Update(object, values{"tags": tags, "tags_all": tags})
}
