package config

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfdojo/tfdojo/internal/sim/terraform/addr"
	"github.com/tfdojo/tfdojo/internal/sim/terraform/lang"
)

var (
	metaArguments  = []string{"count", "for_each", "provider", "depends_on"}
	resourceSchema = schema(metaArguments, "lifecycle", "connection", "provisioner type", "locals", "_")
	dataSchema     = schema(metaArguments, "lifecycle", "locals", "_")
)

func (d *decoder) resource(block *hcl.Block) *Resource {
	r := &Resource{Range: block.DefRange, TypeRange: block.LabelRanges[0], Block: block}
	layout := resourceSchema
	noun := "resource"
	typeSummary := "Invalid resource type name"
	if block.Type == "data" {
		r.Addr.Mode = addr.Data
		layout = dataSchema
		noun = "data resource"
		typeSummary = "Invalid data source name"
	}
	r.Addr.Type = d.label(block, 0, typeSummary)
	r.Addr.Name = d.label(block, 1, "Invalid "+noun+" name")
	content, rest := d.partial(block.Body, layout)
	r.Body = rest
	r.Repetition = d.repetition(content)
	r.DependsOn = d.dependsOn(content)
	r.References = References(rest)
	r.Provider = ProviderRef{Name: r.Addr.ImpliedProvider()}
	if expr := expression(content, "provider"); expr != nil {
		r.Provider = d.providerRef(expr)
	}
	for i, lifecycle := range content.Blocks.OfType("lifecycle") {
		if i > 0 {
			d.errorf(lifecycle.DefRange, "Duplicate lifecycle block", "A block has one lifecycle block. Move these settings into the first.")
		}
		d.lifecycle(r, lifecycle)
	}
	for _, inner := range content.Blocks {
		switch inner.Type {
		case "locals":
			d.errorf(inner.TypeRange, "Reserved block type name in "+block.Type+" block", "A locals block belongs at the top level of a file.")
		case "_":
			d.add(NotSimulated(inner.DefRange, "the escaping block, _"))
		}
	}
	r.Connection, r.Provisioners = d.provisioning(content)
	return r
}

var lifecycleSchema = schema([]string{"create_before_destroy", "prevent_destroy", "ignore_changes", "replace_triggered_by"},
	"precondition", "postcondition", "action_trigger")

func (d *decoder) lifecycle(r *Resource, block *hcl.Block) {
	content := d.content(block.Body, lifecycleSchema)
	if r.Addr.Mode == addr.Data {
		for _, attribute := range SortedAttributes(content.Attributes) {
			d.errorf(attribute.NameRange, "Invalid data resource lifecycle argument", "%s applies only to resource blocks. A data source is only ever read.", attribute.Name)
		}
	}
	d.literal(content, "create_before_destroy", &r.CreateBeforeDestroy)
	d.literal(content, "prevent_destroy", &r.PreventDestroy)
	d.ignoreChanges(r, content)
	for _, item := range d.list(content, "replace_triggered_by") {
		r.ReplaceTriggeredBy = append(r.ReplaceTriggeredBy, d.trigger(item))
	}
	for _, inner := range content.Blocks {
		switch inner.Type {
		case "precondition":
			r.Preconditions = append(r.Preconditions, d.resourceCondition(r, inner))
		case "postcondition":
			r.Postconditions = append(r.Postconditions, d.resourceCondition(r, inner))
		default:
			d.add(NotSimulated(inner.DefRange, "an action_trigger block"))
		}
	}
}

func (d *decoder) resourceCondition(r *Resource, block *hcl.Block) *Condition {
	condition := d.condition(block)
	for _, ref := range ExprReferences(condition.Condition, condition.ErrorMessage) {
		if ref.Kind == RefResource && ref.Resource == r.Addr {
			d.errorf(ref.Range, "Invalid reference in "+block.Type, "A condition cannot name its own resource. In a postcondition, use self.")
		}
	}
	return condition
}

func (d *decoder) ignoreChanges(r *Resource, content *hcl.BodyContent) {
	if expr := expression(content, "ignore_changes"); expr != nil && hcl.ExprAsKeyword(expr) == "all" {
		r.IgnoreAll = true
		return
	}
	for _, item := range d.list(content, "ignore_changes") {
		if stringLiteral(item) == "*" {
			d.errorf(item.Range(), "Invalid ignore_changes wildcard", `["*"] is left from Terraform 0.11. Write ignore_changes = all.`)
		} else if traversal, diags := hcl.RelTraversalForExpr(d.unquote(item, "references")); d.add(diags) {
			r.IgnoreChanges = append(r.IgnoreChanges, traversal)
		}
	}
}

func (d *decoder) trigger(expr hcl.Expression) Trigger {
	const summary = "Invalid replace_triggered_by expression"
	trigger := Trigger{Range: expr.Range()}
	resources := 0
	expr = d.native(expr)
	for _, ref := range ExprReferences(expr) {
		switch {
		case ref.Kind == RefInvalid:
			d.add(ref.Problem)
		case ref.Kind == RefResource && ref.Resource.Mode == addr.Managed:
			trigger.Resource = ref.Resource
			resources++
		case ref.Kind != RefCount && (ref.Kind != RefEach || ref.Name != "key"):
			d.errorf(trigger.Range, "Invalid reference in replace_triggered_by expression",
				"Only resources can trigger a replacement, with count.index or each.key as their key. To follow another value, put it in the input of a terraform_data resource and name that here.")
		}
	}
	steps, ok := addressSteps(expr)
	if resources != 1 || !ok || len(steps) < 2 || steps[0].Name != trigger.Resource.Type {
		d.errorf(trigger.Range, summary, "Each item names one resource, one of its instances, or an attribute of one.")
		return trigger
	}
	trigger.Steps = steps[2:]
	return trigger
}

var provisionerSchema = schema([]string{"when", "on_failure"}, "connection", "lifecycle")

// provisioning reads the connection and provisioner blocks of a resource or removed block.
func (d *decoder) provisioning(content *hcl.BodyContent) (*Connection, []*Provisioner) {
	connection := d.connection(content)
	var provisioners []*Provisioner
	for _, block := range content.Blocks.OfType("provisioner") {
		provisioners = append(provisioners, d.provisioner(block))
	}
	if connection != nil && slices.ContainsFunc(provisioners, func(p *Provisioner) bool { return p.OnDestroy }) {
		d.onlySelf(connection.Body)
	}
	return connection, provisioners
}

func (d *decoder) connection(content *hcl.BodyContent) *Connection {
	var connection *Connection
	for _, block := range content.Blocks.OfType("connection") {
		if connection != nil {
			d.errorf(block.DefRange, "Duplicate connection block", "There is already a connection block here. To reach another host, put a connection block inside that provisioner.")
		}
		connection = &Connection{Body: block.Body, Range: block.DefRange}
	}
	return connection
}

func (d *decoder) provisioner(block *hcl.Block) *Provisioner {
	content, rest := d.partial(block.Body, provisionerSchema)
	p := &Provisioner{Type: block.Labels[0], Body: rest, Range: block.DefRange, Connection: d.connection(content)}
	if slices.Contains([]string{"chef", "habitat", "puppet", "salt-masterless"}, p.Type) {
		d.errorf(block.DefRange, `The "`+p.Type+`" provisioner has been removed`, "It went in Terraform 0.15. Run the tool from user data, or build it into an image.")
	}
	p.OnDestroy = d.keyword(content, "when", "create", "destroy")
	p.Continue = d.keyword(content, "on_failure", "fail", "continue")
	for _, inner := range content.Blocks.OfType("lifecycle") {
		d.errorf(inner.TypeRange, "Reserved block type name in provisioner block", "A lifecycle block belongs to the resource. Move it out of the provisioner.")
	}
	if p.OnDestroy {
		d.onlySelf(rest)
		if p.Connection != nil {
			d.onlySelf(p.Connection.Body)
		}
	}
	return p
}

// keyword reports whether an argument that takes one of two words has the other one.
func (d *decoder) keyword(content *hcl.BodyContent, name, usual, other string) bool {
	expr := expression(content, name)
	if expr == nil {
		return false
	}
	word := hcl.ExprAsKeyword(d.unquote(expr, "keywords"))
	if word != usual && word != other {
		d.errorf(expr.Range(), `Invalid "`+name+`" keyword`, "%s takes the bare word %s or %s.", name, usual, other)
	}
	return word == other
}

// onlySelf holds a destroy-time provisioner to what is still at hand when its object is destroyed.
func (d *decoder) onlySelf(body hcl.Body) {
	for _, ref := range References(body) {
		switch ref.Kind {
		case RefSelf, RefPath, RefTerraform, RefCount:
		default:
			if ref.Kind != RefEach || ref.Name != "key" {
				d.errorf(ref.Traversal.SourceRange(), "Invalid reference from destroy provisioner",
					"A destroy-time provisioner and its connection may use only self, count.index and each.key, because anything else may be gone by then. Keep the value in the resource, for example in a terraform_data's input, and read it through self.")
			}
		}
	}
}

// native reads a JSON string that holds an address as the expression that it spells.
func (d *decoder) native(expr hcl.Expression) hcl.Expression {
	if _, isNative := expr.(hclsyntax.Expression); isNative {
		return expr
	}
	text := []byte(stringLiteral(expr))
	if !d.add(lang.Screen(expr.Range().Filename+" (an address)", text)) {
		return expr
	}
	parsed, diags := hclsyntax.ParseExpression(text, expr.Range().Filename, expr.Range().Start)
	if !d.add(diags) {
		return expr
	}
	return parsed
}
