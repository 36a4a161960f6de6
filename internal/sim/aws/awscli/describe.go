package awscli

import (
	"strings"

	"github.com/tfdojo/tfdojo/internal/sim/aws"
)

// fields renames attributes for a result. Each entry of the list is Field=attribute. What is
// absent or empty is left out, as AWS leaves it out.
func fields(values aws.Attrs, list string) object {
	result := object{}
	for entry := range strings.FieldsSeq(list) {
		if field, attribute, _ := strings.Cut(entry, "="); values[attribute] != nil && values[attribute] != "" {
			result[field] = values[attribute]
		}
	}
	if tags := values.Map("tags_all"); len(tags) > 0 {
		result["Tags"] = each(tags.Keys(), func(key string) object { return object{"Key": key, "Value": tags[key]} })
	}
	return result
}

// each converts a list. The result is never nil, so that it prints as [].
func each[T, U any](list []T, convert func(T) U) []U {
	converted := make([]U, len(list))
	for i, element := range list {
		converted[i] = convert(element)
	}
	return converted
}

// kind is a type that EC2 can describe.
type kind struct {
	typeName string
	// ids is the option that names objects, and missing is AWS's code when one does not exist.
	ids, missing string
}

// selected returns the objects that the ids and --filters choose.
func (k kind) selected(c *Call) ([]*aws.Object, error) {
	if !c.Has(k.ids) {
		return filtered(c, k.typeName, aws.In(c.Region, c.Cloud.List(k.typeName)))
	}
	var found []*aws.Object
	for _, id := range c.Values(k.ids) {
		one, err := c.Find(k.typeName, id, k.missing)
		if err != nil {
			return nil, err
		}
		found = append(found, one)
	}
	return filtered(c, k.typeName, found)
}

func filtered(c *Call, typeName string, objects []*aws.Object) ([]*aws.Object, error) {
	given, err := c.Structures("filters")
	if err != nil {
		return nil, err
	}
	return c.Cloud.Select(typeName, objects, each(given, func(filter aws.Attrs) aws.Filter {
		return aws.Filter{Name: filter.String("Name"), Values: filter.Strings("Values")}
	}))
}

// describe is the operation that lists a kind under one key.
func (k kind) describe(key string, show func(*Call, *aws.Object) object) Operation {
	return Operation{Flags: k.ids + "* filters*", Run: func(c *Call) (any, error) {
		found, err := k.selected(c)
		return object{key: each(found, func(o *aws.Object) object { return show(c, o) })}, err
	}}
}

func showing(list string) func(*Call, *aws.Object) object {
	return func(_ *Call, o *aws.Object) object { return fields(o.Attrs, list) }
}
