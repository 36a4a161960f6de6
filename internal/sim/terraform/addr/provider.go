package addr

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

// Registry is the host of a provider whose source names none.
const Registry = "registry.terraform.io"

// BuiltIn is the provider of terraform_data, which is never installed.
const BuiltIn = "terraform.io/builtin/terraform"

// DefaultSource is the provider that a local name means when required_providers does not list it.
func DefaultSource(name string) string {
	if name == "terraform" {
		return BuiltIn
	}
	return Registry + "/hashicorp/" + name
}

const sourcePart = `[a-z0-9](?:[a-z0-9_-]*[a-z0-9])?`

var sourcePattern = regexp.MustCompile(`^(?:(?:[a-z0-9.-]+(?::\d+)?/)?` + sourcePart + `/)?` + sourcePart + `$`)

// ParseSource turns "hashicorp/aws" into the full address, host/namespace/type.
func ParseSource(source string) (string, bool) {
	source = strings.ToLower(source)
	if !sourcePattern.MatchString(source) {
		return "", false
	}
	switch strings.Count(source, "/") {
	case 0:
		return DefaultSource(source), true
	case 1:
		return Registry + "/" + source, true
	}
	return source, true
}

// ShortSource drops the default host: hashicorp/aws.
func ShortSource(source string) string { return strings.TrimPrefix(source, Registry+"/") }

// Provider is one configuration of a provider.
type Provider struct {
	// Module holds the provider block. It has no keys.
	Module Module
	// Source is the full address: registry.terraform.io/hashicorp/aws.
	Source string
	Alias  string
}

// String is the form in a state file: provider["registry.terraform.io/hashicorp/aws"].west.
func (p Provider) String() string {
	text := `provider["` + p.Source + `"]`
	if p.Alias != "" {
		text += "." + p.Alias
	}
	return p.Module.Join(text)
}

// ParseProvider reads what String writes.
func ParseProvider(text string) (Provider, error) {
	module, rest, found := strings.Cut(text, "provider[")
	quoted, alias, closed := strings.Cut(rest, "]")
	source, err := strconv.Unquote(quoted)
	if !found || !closed || err != nil {
		return Provider{}, fmt.Errorf("%q is not the address of a provider configuration", text)
	}
	within, err := ParseModule(strings.TrimSuffix(module, "."))
	return Provider{Module: within, Source: source, Alias: strings.TrimPrefix(alias, ".")}, err
}
