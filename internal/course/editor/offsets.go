package editor

import (
	"strings"
	"unicode/utf16"
)

// toUnits turns a byte offset into one in UTF-16 units.
func toUnits(text string, offset int) int {
	units := 0
	for _, r := range text[:min(offset, len(text))] {
		units += utf16.RuneLen(r)
	}
	return units
}

// toBytes turns an offset in UTF-16 units into one in bytes.
func toBytes(text string, units int) int {
	for offset, r := range text {
		if units <= 0 {
			return offset
		}
		units -= utf16.RuneLen(r)
	}
	return len(text)
}

// restOfLine gives the bytes from a line and column, both counted from 1, to the end of that line.
func restOfLine(text string, line, column int) (from, to int) {
	for content := range strings.Lines(text) {
		line--
		if line <= 0 {
			content = strings.TrimRight(content, " \r\n")
			characters := []rune(content)
			skipped := string(characters[:min(max(column-1, 0), len(characters))])
			return from + min(len(skipped), len(content)), from + len(content)
		}
		from += len(content)
	}
	return from, from
}
