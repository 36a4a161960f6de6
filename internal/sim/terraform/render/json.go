package render

import (
	"encoding/json"
	"fmt"
	"io"
)

// Object is a JSON object in the making.
type Object = map[string]any

// put sets a key that is left out when its value is zero.
func put[T comparable](object Object, key string, value T) {
	var zero T
	if value != zero {
		object[key] = value
	}
}

func putObject(object Object, key string, value Object) {
	if len(value) > 0 {
		object[key] = value
	}
}

func putList[T any](object Object, key string, list []T) {
	if len(list) > 0 {
		object[key] = list
	}
}

// JSON writes one document and a newline. An empty indent keeps it on one line.
func JSON(out io.Writer, document any, indent string) {
	encoder := json.NewEncoder(out)
	encoder.SetIndent("", indent)
	if err := encoder.Encode(document); err != nil {
		fmt.Fprintln(out, "Failed to write JSON:", err)
	}
}
