package page

import (
	"encoding/json"
	"html/template"
	"strconv"

	"github.com/tfdojo/tfdojo/internal/course"
	"github.com/tfdojo/tfdojo/static"
)

// functions are for every template. Those that render Markdown pass no raw HTML through.
var functions = template.FuncMap{
	"asset":    assetURL,
	"chunks":   chunksOf,
	"plural":   plural,
	"inline":   course.Inline,
	"markdown": course.Markdown,
	"plain":    course.Plain,
	"json":     asJSON,
	"inc":      func(n int) int { return n + 1 },
}

// assetURL is the address of a built file. It carries the file's version, so browsers may keep it.
func assetURL(name string) (string, error) {
	asset, err := static.Find(name)
	if err != nil {
		return "", err
	}
	return "/static/" + name + "?v=" + asset.Version, nil
}

// chunksOf names the built files that a script imports.
func chunksOf(script string) ([]string, error) {
	asset, err := static.Find(script)
	if err != nil {
		return nil, err
	}
	return asset.Chunks, nil
}

// plural gives "1 lesson" or "2 lessons".
func plural(count int, noun string) string {
	if count != 1 {
		noun += "s"
	}
	return strconv.Itoa(count) + " " + noun
}

// asJSON gives the value of a data- attribute that a script reads.
func asJSON(value any) (string, error) {
	encoded, err := json.Marshal(value)
	return string(encoded), err
}
