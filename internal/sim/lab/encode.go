package lab

import (
	"encoding/json"
	"fmt"
)

// format is the version of an encoded world. Every earlier one must stay readable.
const format = 1

// Encode returns the world as bytes to store.
func (w *World) Encode() ([]byte, error) { return json.Marshal(w) }

// Decode reads what Encode wrote, in this version or an earlier one.
func Decode(data []byte) (*World, error) {
	world := New()
	if err := json.Unmarshal(data, world); err != nil {
		return nil, fmt.Errorf("reading the lab: %w", err)
	}
	if world.Format > format {
		return nil, fmt.Errorf("the lab was saved by a newer tfdojo (format %d; this one reads %d)", world.Format, format)
	}
	return world, nil
}
