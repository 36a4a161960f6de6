package awscli

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/tfdojo/tfdojo/internal/sim/aws"
)

// maxNesting bounds the brackets of a shorthand value.
const maxNesting = 20

// Structures reads an option whose values are JSON, or shorthand such as Name=a,Values=b,c.
// Shorthand gives only strings, lists and maps, which the getters of aws.Attrs convert.
func (c *Call) Structures(name string) ([]aws.Attrs, error) {
	var all []aws.Attrs
	for _, text := range c.Values(name) {
		var parsed any
		var err error
		text = strings.TrimSpace(text)
		if strings.HasPrefix(text, "{") || strings.HasPrefix(text, "[") {
			err = json.Unmarshal([]byte(text), &parsed)
		} else {
			reader := shorthand{rest: text}
			parsed = reader.pairs(0)
			if reader.rest != "" || reader.broken {
				err = fmt.Errorf("expected Key=value pairs, separated by commas, in %q", text)
			}
		}
		if err != nil {
			return nil, Usage(fmt.Sprintf("Error parsing parameter '--%s': %v", name, err))
		}
		all = append(all, aws.Attrs{name: parsed}.Blocks(name)...)
	}
	return all, nil
}

// structure reads an option that takes one structure.
func (c *Call) structure(name string) (aws.Attrs, error) {
	all, err := c.Structures(name)
	if len(all) == 0 {
		return nil, err
	}
	return all[0], nil
}

type shorthand struct {
	rest   string
	broken bool
}

func (s *shorthand) take(prefix string) (found bool) {
	s.rest, found = strings.CutPrefix(strings.TrimLeft(s.rest, " "), prefix)
	return found
}

// expect takes what must come next.
func (s *shorthand) expect(prefix string) {
	if found := s.take(prefix); !found {
		s.broken = true
	}
}

// pairs reads Key=value,Key=value. A value with no key of its own joins the one before in a list.
func (s *shorthand) pairs(depth int) map[string]any {
	pairs := map[string]any{}
	key := ""
	for more := true; more && !s.broken; more = s.take(",") {
		if at := strings.IndexAny(s.rest, "=,[]{}'\""); at >= 0 && s.rest[at] == '=' {
			key = strings.TrimSpace(s.rest[:at])
			s.rest = s.rest[at+1:]
			pairs[key] = s.value(depth)
			continue
		}
		list, isList := pairs[key].([]any)
		if !isList {
			list = []any{pairs[key]}
		}
		pairs[key] = append(list, s.value(depth))
		s.broken = s.broken || key == ""
	}
	return pairs
}

func (s *shorthand) value(depth int) any {
	if depth > maxNesting {
		s.broken = true
		return nil
	}
	switch {
	case s.take("{"):
		pairs := s.pairs(depth + 1)
		s.expect("}")
		return pairs
	case s.take("["):
		list := []any{}
		for more := !strings.HasPrefix(s.rest, "]"); more && !s.broken; more = s.take(",") {
			list = append(list, s.value(depth+1))
		}
		s.expect("]")
		return list
	}
	for _, quote := range []string{`"`, `'`} {
		if s.take(quote) {
			text, rest, closed := strings.Cut(s.rest, quote)
			s.rest = rest
			s.broken = s.broken || !closed
			return text
		}
	}
	ends := ","
	if depth > 0 {
		ends = ",]}"
	}
	end := strings.IndexAny(s.rest+",", ends)
	text := s.rest[:end]
	s.rest = s.rest[end:]
	return strings.TrimSpace(text)
}
