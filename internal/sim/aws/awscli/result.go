package awscli

import (
	"slices"
	"strings"

	"github.com/tfdojo/tfdojo/internal/sim/aws"
)

// Object is a JSON object in a result.
type Object = map[string]any

// Fields maps the fields of a result to the attributes that they show.
type Fields map[string]string

// Of shows values. What is absent or empty is left out, as AWS leaves it out.
func (f Fields) Of(values aws.Attrs) Object {
	shown := Object{}
	for field, attribute := range f {
		if value := values[attribute]; value != nil && value != "" {
			shown[field] = value
		}
	}
	return shown
}

// withTags adds an object's tags to what is shown of it, if it has any.
func withTags(shown Object, object *aws.Object) Object {
	if object.Attrs.Has("tags_all") {
		shown["Tags"] = tagList(object)
	}
	return shown
}

func tagList(object *aws.Object) []Object {
	tags := object.Attrs.Map("tags_all")
	return Each(tags.Keys(), func(key string) Object { return Object{"Key": key, "Value": tags[key]} })
}

// Each converts a list. The result is never nil, so that it prints as [].
func Each[T, U any](list []T, convert func(T) U) []U {
	converted := make([]U, len(list))
	for i, element := range list {
		converted[i] = convert(element)
	}
	return converted
}

func byID(objects []*aws.Object) []*aws.Object {
	slices.SortFunc(objects, func(a, b *aws.Object) int { return strings.Compare(a.ID, b.ID) })
	return objects
}
