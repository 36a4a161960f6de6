// Package convert copies each part of a world to its stored form and back, field by field.
// The two forms share their plain lists and maps, so use only one of them afterwards.
package convert

// Nil stays nil and empty stays empty, since views tell the two apart.

func list[From, To any](elements []From, convert func(From) To) []To {
	if elements == nil {
		return nil
	}
	converted := make([]To, len(elements))
	for index, element := range elements {
		converted[index] = convert(element)
	}
	return converted
}

func table[Key comparable, From, To any](values map[Key]From, convert func(From) To) map[Key]To {
	if values == nil {
		return nil
	}
	converted := make(map[Key]To, len(values))
	for key, value := range values {
		converted[key] = convert(value)
	}
	return converted
}

func pointer[From, To any](value *From, convert func(From) To) *To {
	if value == nil {
		return nil
	}
	return new(convert(*value))
}

func listOfPointers[From, To any](elements []*From, convert func(From) To) []*To {
	return list(elements, func(element *From) *To { return pointer(element, convert) })
}

func tableOfPointers[Key comparable, From, To any](values map[Key]*From, convert func(From) To) map[Key]*To {
	return table(values, func(value *From) *To { return pointer(value, convert) })
}
