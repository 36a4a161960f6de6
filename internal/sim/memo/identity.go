package memo

import (
	"reflect"
	"unsafe"

	"github.com/zclconf/go-cty/cty"
)

// Identity tells an object from every other, even an equal one, without looking inside it. It keeps
// the object alive, so no later one can take its place.
type Identity struct{ attributes, types unsafe.Pointer }

// Identify fails for anything but an object that is known, unmarked at its top, and not null.
func Identify(value cty.Value) (Identity, bool) {
	if !value.Type().IsObjectType() {
		return Identity{}, false
	}
	// cty has no call for this. Its values never change, and an object's second field holds a map.
	attributes := reflect.ValueOf(value).Field(1).Elem()
	if attributes.Kind() != reflect.Map {
		return Identity{}, false
	}
	return Identity{attributes.UnsafePointer(), IdentifyType(value.Type()).types}, true
}

// IdentifyType is Identify for an object type.
func IdentifyType(object cty.Type) Identity {
	return Identity{types: reflect.ValueOf(object.AttributeTypes()).UnsafePointer()}
}

// Identical reports whether two values are the very same object.
func Identical(a, b cty.Value) bool {
	first, isObject := Identify(a)
	second, _ := Identify(b)
	return isObject && first == second
}

// Objects remembers one fact about each of the objects that were asked about last.
type Objects[V any] struct{ table *Table[Identity, V] }

// NewObjects makes one, for a package variable.
func NewObjects[V any]() Objects[V] { return Objects[V]{New[Identity, V](64)} }

// Get returns work's result for any value, and remembers it for an object.
func (o Objects[V]) Get(value cty.Value, work func(cty.Value) V) V {
	identity, isObject := Identify(value)
	if !isObject {
		return work(value)
	}
	return o.table.Get(identity, 1, func() V { return work(value) })
}
