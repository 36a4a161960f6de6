package outline

import (
	"strconv"
	"strings"
)

// Locate finds a place: a file, "file:text" for the first line with that text, or a block's address,
// which may go on to name a nested block or an argument. exact is false if only a part of it exists.
func (o *Outline) Locate(place string) (file string, line int, exact bool) {
	name, text, _ := strings.Cut(place, ":")
	if content, isFile := o.files[name]; isFile {
		offset := strings.Index(content, text)
		return name, 1 + strings.Count(content[:max(offset, 0)], "\n"), offset >= 0
	}
	parts := strings.Split(place, ".")
	for length := len(parts); length > 0; length-- {
		address, _, _ := strings.Cut(strings.Join(parts[:length], "."), "[")
		if block := o.byAddress[address]; block != nil {
			line, exact = block.locate(parts[length:])
			return block.File, line, exact
		}
	}
	return "", 0, false
}

func (b *Block) locate(parts []string) (line int, exact bool) {
	if len(parts) == 0 {
		return b.Line, true
	}
	if argument := b.Arguments[parts[0]]; argument != nil {
		return argument.Line, true
	}
	nested := b.Nested(parts[0])
	rest := parts[1:]
	index := 0
	if len(rest) > 0 {
		if number, err := strconv.Atoi(rest[0]); err == nil {
			rest = rest[1:]
			index = number
		}
	}
	if index < 0 || index >= len(nested) {
		return b.Line, false
	}
	return nested[index].locate(rest)
}
