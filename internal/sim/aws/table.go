package aws

import (
	"cmp"
	"maps"
	"slices"
)

// table lists the objects of one type, and indexes them by each attribute that has been asked for.
type table struct {
	all     []*Object
	indexes map[string]map[string][]*Object
}

func (c *Cloud) table(typeName string) *table {
	if c.tables == nil {
		c.tables = map[string]*table{}
		for _, object := range slices.SortedFunc(maps.Values(c.state.Objects), byAge) {
			c.table(object.Type).add(object)
		}
	}
	if c.tables[typeName] == nil {
		c.tables[typeName] = &table{indexes: map[string]map[string][]*Object{}}
	}
	return c.tables[typeName]
}

func (t *table) by(attribute string) map[string][]*Object {
	index := t.indexes[attribute]
	if index == nil {
		index = map[string][]*Object{}
		for _, object := range t.all {
			for _, value := range object.Attrs.Find(attribute) {
				index[value] = insert(index[value], object)
			}
		}
		t.indexes[attribute] = index
	}
	return index
}

func (t *table) add(object *Object) { t.edit(object, insert) }

func (t *table) remove(object *Object) { t.edit(object, drop) }

func (t *table) edit(object *Object, change func([]*Object, *Object) []*Object) {
	t.all = change(t.all, object)
	for attribute, index := range t.indexes {
		for _, value := range object.Attrs.Find(attribute) {
			index[value] = change(index[value], object)
		}
	}
}

func byAge(a, b *Object) int { return cmp.Compare(a.Serial, b.Serial) }

func insert(objects []*Object, object *Object) []*Object {
	at, found := slices.BinarySearchFunc(objects, object, byAge)
	if found {
		return objects
	}
	return slices.Insert(objects, at, object)
}

func drop(objects []*Object, object *Object) []*Object {
	at, found := slices.BinarySearchFunc(objects, object, byAge)
	if !found {
		return objects
	}
	return slices.Delete(objects, at, at+1)
}
