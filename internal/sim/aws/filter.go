package aws

import (
	"slices"
	"strconv"
	"strings"

	"github.com/tfdojo/tfdojo/internal/sim"
)

// Filter is one filter of an EC2 describe call. An object passes if it is like any of Values.
type Filter struct {
	Name   string
	Values []string
}

// Filters maps the names of a type's filters to what each compares.
type Filters map[string]FilterField

// FilterField is the part of an object that a filter compares.
type FilterField struct {
	Attribute string
	// Absent stands in where the object lacks the attribute.
	Absent string
	// Derive, if set, works out a value that is no attribute.
	Derive func(account *Cloud, object *Object) string
}

// Select keeps the objects of one type that pass every filter. The error is a *sim.Halt for a
// filter that has no model.
func (c *Cloud) Select(typeName string, objects []*Object, filters []Filter) ([]*Object, error) {
	for _, filter := range filters {
		read := c.filterReader(typeName, filter.Name)
		if read == nil {
			return nil, &sim.Halt{
				Kind: sim.Unsupported,
				What: "the filter " + strconv.Quote(filter.Name) + " on " + typeName,
			}
		}
		objects = slices.DeleteFunc(objects, func(object *Object) bool {
			return !slices.ContainsFunc(read(object), filter.accepts)
		})
	}
	return objects, nil
}

func (c *Cloud) filterReader(typeName, name string) func(*Object) []string {
	if key, isTag := strings.CutPrefix(name, "tag:"); isTag {
		return func(o *Object) []string { return o.Attrs.Map("tags_all").Strings(key) }
	}
	if name == "tag-key" {
		return func(o *Object) []string { return o.Attrs.Map("tags_all").Keys() }
	}
	if field, listed := c.types[typeName].Filters[name]; listed {
		return func(o *Object) []string { return field.values(c, o) }
	}
	return nil
}

func (f FilterField) values(account *Cloud, object *Object) []string {
	if f.Derive != nil {
		return []string{f.Derive(account, object)}
	}
	switch value := object.Attrs[f.Attribute].(type) {
	case bool:
		return []string{strconv.FormatBool(value)}
	case float64:
		return []string{strconv.Itoa(int(value))}
	case nil:
		if f.Absent != "" {
			return []string{f.Absent}
		}
	}
	return object.Attrs.Strings(f.Attribute)
}

func (f Filter) accepts(value string) bool {
	return slices.ContainsFunc(f.Values, func(pattern string) bool { return Like(pattern, value) })
}
