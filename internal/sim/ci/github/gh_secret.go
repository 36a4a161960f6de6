package github

import (
	"io"
	"regexp"
	"slices"
	"strings"
)

var valueName = regexp.MustCompile(`^[A-Z_][A-Z0-9_]*$`)

// namedValue is the secret or variable that the command line names, with no value.
func (c *cliCall) namedValue(secret bool) Setting {
	return Setting{Secret: secret, Environment: strings.ToLower(c.Value("e")), Name: strings.ToUpper(c.operand())}
}

func (c *cliCall) setValue(secret bool) int {
	entry := c.namedValue(secret)
	entry.Value = c.Value("b")
	if !valueName.MatchString(entry.Name) || strings.HasPrefix(entry.Name, "GITHUB_") {
		return c.p.Fail("give a name of letters, digits and underscores that starts with neither a digit nor GITHUB_")
	}
	if !c.Has("b") {
		piped, err := io.ReadAll(c.p.Stdin)
		if err != nil {
			return c.p.Fail("%v", err)
		}
		entry.Value = strings.TrimRight(string(piped), "\r\n")
	}
	c.state.Values = append(c.valuesWithout(entry), entry)
	return 0
}

func (c *cliCall) valuesWithout(entry Setting) []Setting {
	return slices.DeleteFunc(slices.Clone(c.state.Values), func(old Setting) bool {
		return old.Secret == entry.Secret && old.Environment == entry.Environment && old.Name == entry.Name
	})
}

func (c *cliCall) deleteSecret() int {
	left := c.valuesWithout(c.namedValue(true))
	if len(left) == len(c.state.Values) {
		return c.p.Fail("HTTP 404: there is no secret %q", c.operand())
	}
	c.state.Values = left
	return 0
}

func (c *cliCall) listValues(secret bool) int {
	for _, entry := range c.state.Values {
		switch {
		case entry.Secret != secret || entry.Environment != strings.ToLower(c.Value("e")):
		case secret:
			c.p.Printf("%s\n", entry.Name)
		default:
			c.p.Printf("%s\t%s\n", entry.Name, entry.Value)
		}
	}
	return 0
}
