package engine

import (
	"cmp"
	"maps"
	"slices"
	"sync"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfdojo/tfdojo/internal/sim"
	"github.com/tfdojo/tfdojo/internal/sim/terraform/config"
	"github.com/tfdojo/tfdojo/internal/sim/terraform/lang"
	"github.com/tfdojo/tfdojo/internal/sim/terraform/provider"
)

// ProvisionerSchema is nil for a type that Terraform does not have.
func ProvisionerSchema(typeName string) *provider.Block { return provisionerSchemas()[typeName] }

// ConnectionSchema describes a connection block.
func ConnectionSchema() *provider.Block { return connectionSchema() }

func schemaWith(required string, optional map[cty.Type][]string) *provider.Block {
	block := &provider.Block{Attributes: map[string]*provider.Attribute{}}
	if required != "" {
		block.Attributes[required] = &provider.Attribute{Type: cty.String, Required: true}
	}
	for ty, names := range optional {
		for _, name := range names {
			block.Attributes[name] = &provider.Attribute{Type: ty, Optional: true}
		}
	}
	return block
}

var provisionerSchemas = sync.OnceValue(func() map[string]*provider.Block {
	list := cty.List(cty.String)
	return map[string]*provider.Block{
		"local-exec": schemaWith("command", map[cty.Type][]string{
			list: {"interpreter"}, cty.String: {"working_dir"}, cty.Map(cty.String): {"environment"}, cty.Bool: {"quiet"},
		}),
		"remote-exec": schemaWith("", map[cty.Type][]string{list: {"inline", "scripts"}, cty.String: {"script"}}),
		"file":        schemaWith("destination", map[cty.Type][]string{cty.String: {"source", "content"}}),
	}
})

var connectionSchema = sync.OnceValue(func() *provider.Block {
	return schemaWith("host", map[cty.Type][]string{
		cty.String: {
			"type", "user", "password", "timeout", "script_path", "target_platform", "private_key", "certificate", "host_key",
			"agent_identity", "proxy_scheme", "proxy_host", "proxy_user_name", "proxy_user_password", "bastion_host",
			"bastion_host_key", "bastion_user", "bastion_password", "bastion_private_key", "bastion_certificate", "cacert",
		},
		cty.Number: {"port", "proxy_port", "bastion_port"},
		cty.Bool:   {"agent", "https", "insecure", "use_ntlm"},
	})
})

func (w *walker) checkProvisionerTypes() bool {
	var all []*config.Provisioner
	for _, n := range w.graph.order {
		if block := n.resource(); block != nil {
			all = append(all, block.Provisioners...)
		}
	}
	for _, module := range w.Config.Modules() {
		for _, removed := range module.Removed {
			all = append(all, removed.Provisioners...)
		}
	}
	return every(all, func(p *config.Provisioner) bool {
		return ProvisionerSchema(p.Type) != nil || w.errorf(p.Range, "Missing required provisioner plugin",
			"There is no provisioner %q. Terraform has file, local-exec and remote-exec; run any other tool through one of those.%s",
			p.Type, lang.Suggest(p.Type, maps.Keys(provisionerSchemas())))
	})
}

// connections lists the blocks that apply to a provisioner, the resource's first.
func connections(shared *config.Connection, p *config.Provisioner) []*config.Connection {
	return slices.DeleteFunc([]*config.Connection{shared, p.Connection}, func(c *config.Connection) bool { return c == nil })
}

// prepare evaluates and checks a provisioner's arguments and connection. Config keeps its marks.
func (w *walker) prepare(at place, p *config.Provisioner, shared *config.Connection) (Provision, bool) {
	run := Provision{Type: p.Type, Destroy: p.OnDestroy, Dir: w.Dir, Vars: w.Vars, Connection: cty.NullVal(connectionSchema().ImpliedType())}
	value, diags := w.decode(at, p.Body, config.References(p.Body), ProvisionerSchema(p.Type))
	run.Config = value
	ok := w.report(diags) && w.checkSources(p, unmarked(value))
	if blocks := connections(shared, p); len(blocks) > 0 {
		body := blocks[0].Body
		if len(blocks) > 1 {
			body = config.MergeBodies(body, blocks[1].Body)
		}
		value, diags := w.decode(at, body, config.References(body), connectionSchema())
		run.Connection = unmarked(value)
		ok = w.report(diags) && ok
	}
	return run, ok
}

// checkSources sees that a provisioner has exactly one thing to run or send.
func (w *walker) checkSources(p *config.Provisioner, value cty.Value) bool {
	given := func(names ...string) int {
		return len(slices.DeleteFunc(names, func(name string) bool { return value.GetAttr(name).IsNull() }))
	}
	switch {
	case p.Type == "local-exec" && given("command") == 0:
		return w.errorf(p.Range, "Invalid local-exec provisioner command", "command is null. Give it a string.")
	case p.Type == "file" && given("destination") == 0:
		return w.errorf(p.Range, "Missing required argument", "destination is null. Give it a path.")
	case p.Type == "file" && given("source", "content") > 1:
		return w.errorf(p.Range, "Cannot set both 'source' and 'content'", "source uploads a file and content uploads a string. Keep one of them.")
	case p.Type == "file" && given("source", "content") == 0:
		return w.errorf(p.Range, "Must provide one of 'source' or 'content'", "Set source to upload a file, or content to upload a string.")
	case p.Type == "remote-exec" && given("inline", "script", "scripts") != 1:
		return w.errorf(p.Range, "Invalid remote-exec provisioner configuration", "Set exactly one of inline, script and scripts. To run a script and then some commands, write two provisioners.")
	}
	return true
}

// provision runs the provisioners for one moment in an object's life, top to bottom, until one fails.
func (i *instance) provision(at place, provisioners []*config.Provisioner, shared *config.Connection, destroying bool) bool {
	for _, p := range provisioners {
		if p.OnDestroy != destroying {
			continue
		}
		run, ok := i.prepare(at, p, shared)
		if !ok || !i.runProvisioner(p, run, idOf(at.self)) {
			return false
		}
	}
	return true
}

func (i *instance) runProvisioner(p *config.Provisioner, run Provision, id string) bool {
	if i.Provisioners == nil {
		return i.report(config.NotSimulated(p.Range, "a provisioner in this place"))
	}
	if !run.Config.IsWhollyKnown() || !run.Connection.IsWhollyKnown() {
		return i.errorf(p.Range, p.Type+" provisioner error", "This provisioner uses an object that does not exist yet. For its own resource, use self.")
	}
	tell := func(stage Stage, line string) {
		step := Progress{Stage: stage, Addr: i.at, Provisioner: p.Type, Output: line}
		if stage == ProvisionStart {
			step.State = i.state
		}
		i.progress(step)
	}
	hidden := ""
	for _, mark := range []lang.Mark{lang.Sensitive, lang.Ephemeral} {
		if run.Config.HasMarkDeep(mark) {
			hidden = "(output suppressed due to " + string(mark) + " value in config)"
		}
	}
	run.Address = i.at.String()
	run.Config = unmarked(run.Config)
	run.Output = func(line string) { tell(ProvisionOutput, cmp.Or(hidden, line)) }
	event := sim.Event{Kind: EventProvision, Address: run.Address, Object: id, Detail: p.Type}
	if p.OnDestroy {
		event.Detail += " (destroy)"
	}
	tell(ProvisionStart, "")
	end := i.Sim.Begin(event)
	err := i.Provisioners.Provision(run)
	end(err != nil)
	if halt := i.Sim.Halted(); halt != nil {
		return i.report(haltAt(halt, p.Range))
	}
	if err == nil {
		tell(ProvisionDone, "")
		return true
	}
	tell(ProvisionFailed, "")
	return p.Continue || i.reportOwn(config.Errorf(p.Range, p.Type+" provisioner error", "%s", err))
}

// haltAt reports a halt that came from below, and gives it a place if it has none.
func haltAt(halt *sim.Halt, at hcl.Range) hcl.Diagnostics {
	if halt.File == "" {
		halt.File = at.Filename
		halt.Line = at.Start.Line
	}
	if halt.Kind == sim.OverLimit {
		return config.TooLarge(at, "%s", halt.What)
	}
	return config.NotSimulated(at, "%s", halt.What)
}
