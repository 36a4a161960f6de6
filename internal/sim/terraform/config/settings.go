package config

import (
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfdojo/tfdojo/internal/sim/terraform/addr"
)

// settings is one terraform block.
type settings struct {
	versions []Constraint
	backends []*Backend
	required []requiredProviders
}

type requiredProviders struct {
	entries []*RequiredProvider
	at      hcl.Range
}

var settingsSchema = schema([]string{"required_version", "experiments", "language"},
	"backend type", "cloud", "required_providers", "provider_meta provider")

func (d *decoder) settings(block *hcl.Block) *settings {
	content := d.content(block.Body, settingsSchema)
	result := &settings{}
	if attribute := content.Attributes["required_version"]; attribute != nil {
		result.versions = append(result.versions, d.constraint(attribute.Expr, attribute.Range))
	}
	if len(d.list(content, "experiments")) > 0 {
		d.errorf(content.Attributes["experiments"].NameRange, "Module uses experimental features",
			"Experiments work only in alpha releases of Terraform. Remove this argument.")
	}
	for _, inner := range content.Blocks {
		switch inner.Type {
		case "backend":
			result.backends = append(result.backends, &Backend{Type: inner.Labels[0], Body: inner.Body, Range: inner.DefRange})
		case "cloud":
			result.backends = append(result.backends, &Backend{Type: "cloud", Body: inner.Body, Range: inner.DefRange})
		case "required_providers":
			attributes, diags := inner.Body.JustAttributes()
			d.add(diags)
			required := requiredProviders{at: inner.DefRange}
			for _, attribute := range SortedAttributes(attributes) {
				required.entries = append(required.entries, d.requiredProvider(attribute))
			}
			result.required = append(result.required, required)
		}
	}
	return result
}

func (d *decoder) requiredProvider(attribute *hcl.Attribute) *RequiredProvider {
	const summary = "Invalid required_providers object"
	required := &RequiredProvider{Name: attribute.Name, Source: addr.DefaultSource(attribute.Name), Range: attribute.Expr.Range()}
	d.providerName(attribute.Name, required.Range)
	if value, diags := attribute.Expr.Value(nil); !diags.HasErrors() && value.Type().IsPrimitiveType() {
		required.Version = d.constraint(attribute.Expr, attribute.Range)
		return required
	}
	pairs, diags := hcl.ExprMap(attribute.Expr)
	if diags.HasErrors() {
		d.errorf(required.Range, summary, `Write an entry as %s = { source = "...", version = "..." }.`, attribute.Name)
	}
	for _, pair := range pairs {
		switch key := stringLiteral(pair.Key); key {
		case "source":
			switch source, ok := addr.ParseSource(stringLiteral(pair.Value)); {
			case ok:
				required.Source = source
			case stringLiteral(pair.Value) == "":
				d.errorf(pair.Value.Range(), "Invalid source", "source must be a plain string. It cannot refer to a variable.")
			default:
				d.errorf(pair.Value.Range(), "Invalid provider source string", `A source has the form "namespace/name", such as "hashicorp/aws".`)
			}
		case "version":
			if stringLiteral(pair.Value) == "" {
				d.errorf(pair.Value.Range(), "Invalid version constraint", "version must be a plain string. It cannot refer to a variable.")
			} else {
				required.Version = d.constraint(pair.Value, attribute.Range)
			}
		case "configuration_aliases":
			d.configurationAliases(required, pair.Value)
		default:
			d.errorf(pair.Key.Range(), summary, "An entry takes source, version and configuration_aliases, not %q. Anything else belongs in a provider block.", key)
		}
	}
	return required
}

func (d *decoder) configurationAliases(required *RequiredProvider, expr hcl.Expression) {
	items, diags := hcl.ExprList(expr)
	d.add(diags)
	for _, item := range items {
		if ref := d.providerRef(item); ref.Name == required.Name {
			required.Aliases = append(required.Aliases, ref.Alias)
		} else {
			d.errorf(item.Range(), "Invalid configuration_aliases value", "Each alias here starts with this provider's name, as in %s.west.", required.Name)
		}
	}
}

// stringLiteral is empty unless the expression is a string that refers to nothing.
func stringLiteral(expr hcl.Expression) string {
	value, diags := expr.Value(nil)
	if diags.HasErrors() || value.Type() != cty.String || value.IsNull() || !value.IsKnown() {
		return ""
	}
	return value.AsString()
}

func (d *decoder) providerName(name string, at hcl.Range) {
	if source, ok := addr.ParseSource(name); !ok || source != addr.DefaultSource(name) || strings.Contains(name, "_") {
		d.errorf(at, "Invalid provider local name", "%q cannot name a provider. Use lower-case letters, digits and dashes.", name)
	}
}

var providerSchema = schema([]string{"alias", "version", "count", "depends_on", "for_each", "source"}, "lifecycle", "locals")

func (d *decoder) provider(block *hcl.Block) *Provider {
	content, rest := d.partial(block.Body, providerSchema)
	result := &Provider{ProviderRef: ProviderRef{Name: block.Labels[0]}, Body: rest, Range: block.DefRange}
	d.providerName(result.Name, block.DefRange)
	for _, attribute := range SortedAttributes(content.Attributes) {
		switch attribute.Name {
		case "alias":
			d.literal(content, "alias", &result.Alias)
			if !d.diags.HasErrors() && !hclsyntax.ValidIdentifier(result.Alias) {
				d.errorf(attribute.Expr.Range(), "Invalid provider configuration alias", nameRule)
			}
		case "version":
			d.add(Warnf(attribute.Expr.Range(), "Version constraints inside provider configuration blocks are deprecated",
				"Move the constraint to this provider's entry in required_providers."))
			result.Version = d.constraint(attribute.Expr, attribute.Range)
		default:
			d.errorf(attribute.NameRange, "Reserved argument name in provider block",
				"A provider block cannot take %s. For several configurations, write a block for each, with an alias.", attribute.Name)
		}
	}
	for _, inner := range content.Blocks {
		d.errorf(inner.TypeRange, "Reserved block type name in provider block", "A provider block cannot hold a %s block.", inner.Type)
	}
	return result
}

func (d *decoder) providerRef(expr hcl.Expression) ProviderRef {
	traversal, diags := hcl.AbsTraversalForExpr(d.unquote(expr, "references"))
	if diags.HasErrors() || len(traversal) > 2 || addr.StepName(traversal[len(traversal)-1]) == "" {
		d.errorf(expr.Range(), "Invalid provider configuration reference",
			"Name a provider and perhaps its alias, without quotes: aws or aws.west. It cannot be chosen by an expression.")
		return ProviderRef{}
	}
	ref := ProviderRef{Name: traversal.RootName()}
	if len(traversal) == 2 {
		ref.Alias = addr.StepName(traversal[1])
	}
	return ref
}
