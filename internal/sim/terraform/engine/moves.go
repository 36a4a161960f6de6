package engine

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfdojo/tfdojo/internal/sim/terraform/addr"
	"github.com/tfdojo/tfdojo/internal/sim/terraform/config"
)

// move is a moved block. It applies in every instance of its module.
type move struct {
	*config.Moved
	module *config.Module
}

// whole reports whether the block moves every instance and keeps their keys, which is so if neither end has a key.
func (m move) whole() bool {
	if m.From.IsModule() {
		return !strings.HasSuffix(string(m.From.Module), "]") && !strings.HasSuffix(string(m.To.Module), "]")
	}
	return m.From.Key == addr.NoKey && m.To.Key == addr.NoKey
}

// block is the resource block that one end of the move names.
func (m move) block(end addr.Target) addr.Resource {
	return end.In(addr.Module(m.module.Path.Join(string(end.Module.Static()))))
}

// apply gives an instance's new address, if the block covers it.
func (m move) apply(at addr.Instance) (addr.Instance, bool) {
	steps := at.Module.Steps()
	depth := len(m.module.Path.Steps())
	if len(steps) < depth || addr.Path(steps[:depth]).Static() != m.module.Path {
		return at, false
	}
	base := addr.Path(steps[:depth])
	within := addr.Path(steps[depth:])
	if m.From.IsModule() {
		rest, found := strings.CutPrefix(string(within), string(m.From.Module))
		at.Module = addr.Module(base.Join(string(m.To.Module) + rest))
		return at, found && (rest == "" || rest[0] == '.' || rest[0] == '[' && m.whole())
	}
	to := m.To.In(addr.Module(base.Join(string(m.To.Module)))).Instance(m.To.Key)
	if m.whole() {
		to.Key = at.Key
	}
	return to, at.In(within) == m.From.Resource && (m.whole() || at.Key == m.From.Key)
}

// moves holds the moved blocks of a configuration.
type moves struct {
	all []move
	// ofResource is by the block that is moved from. ofModules has the innermost first.
	ofResource map[addr.Resource][]move
	ofModules  []move
	// mentioned are the blocks at either end, which get no implied move.
	mentioned map[addr.Resource]bool
}

func findMoves(c *config.Config) moves {
	found := moves{ofResource: map[addr.Resource][]move{}, mentioned: map[addr.Resource]bool{}}
	for _, module := range c.Modules() {
		for _, block := range module.Moved {
			m := move{block, module}
			found.all = append(found.all, m)
			if m.From.IsModule() {
				found.ofModules = append(found.ofModules, m)
				continue
			}
			from := m.block(m.From)
			found.ofResource[from] = append(found.ofResource[from], m)
			found.mentioned[from] = true
			found.mentioned[m.block(m.To)] = true
		}
	}
	specificity := func(m move) int { return len(m.module.Path.Join(string(m.From.Module))) }
	slices.SortStableFunc(found.ofModules, func(a, b move) int { return cmp.Compare(specificity(b), specificity(a)) })
	return found
}

// follow takes an instance through every block that covers it, each at most once.
func (s moves) follow(at addr.Instance) (to addr.Instance, hops int) {
	used := map[move]bool{}
	for moved := true; moved; {
		moved = false
		for _, m := range slices.Concat(s.ofResource[at.Static()], s.ofModules) {
			if next, covered := m.apply(at); covered && !used[m] {
				at = next
				used[m] = true
				moved = true
				break
			}
		}
	}
	return at, len(used)
}

// implied keeps an object when count is added to its block, or taken away.
func (p *planner) implied(s moves, at addr.Instance) addr.Instance {
	n := p.graph.resources[at.Static()]
	switch {
	case n == nil || s.mentioned[n.addr]:
	case at.Key == addr.NoKey && n.resource().KeyKind() == addr.Counted:
		at.Key = addr.IntKey(0)
	case at.Key == addr.IntKey(0) && n.resource().KeyKind() == addr.Single:
		at.Key = addr.NoKey
	}
	return at
}

// move gives the state's objects their new addresses, before anything is planned.
func (p *planner) move() bool {
	s := findMoves(p.Config)
	if !p.checkMoves(s.all) {
		return false
	}
	if p.moveCycle != nil {
		return true
	}
	var all []instanceMove
	for from := range p.state.Instances {
		to, hops := s.follow(p.implied(s, from))
		if to != from {
			all = append(all, instanceMove{from, to, hops})
		}
	}
	slices.SortFunc(all, func(a, b instanceMove) int {
		return cmp.Or(cmp.Compare(a.hops, b.hops), a.from.Compare(b.from))
	})
	p.previous = map[addr.Instance]addr.Instance{}
	p.movedFrom = map[addr.Instance]addr.Provider{}
	return every(all, p.moveInstance)
}

// instanceMove is where an instance ends up, and through how many moved blocks.
type instanceMove struct {
	from, to addr.Instance
	hops     int
}

func (p *planner) moveInstance(m instanceMove) bool {
	if m.to.Type != m.from.Type && p.graph.resources[m.to.Static()] == nil {
		return p.errorf(hcl.Range{}, "no schema available for "+m.to.String()+" while reading state",
			"%s moves to another type, which takes a resource block at the new address. Check the to argument.", m.from)
	}
	if !p.state.Move(m.from, m.to) {
		return p.report(config.Warnf(hcl.Range{}, "Unresolved resource instance address changes",
			"%s cannot move to %s, because the state already has an object there. "+
				"It is planned under its old address; use terraform state mv or rm to choose which to keep.",
			m.from, m.to))
	}
	p.previous[m.to] = m.from
	p.movedFrom[m.to] = p.state.Instances[m.to].Provider
	if p.targets.cover(m.from) && p.targets.cover(m.to) {
		return true
	}
	return p.errorf(hcl.Range{}, "Moved resource instances excluded by targeting",
		"%s has moved to %s, and a plan must cover both addresses. "+
			"Add a -target for each, or plan without -target.", m.from, m.to)
}

// checkMoves refuses blocks that contradict each other.
func (p *planner) checkMoves(all []move) bool {
	type end struct {
		module *config.Module
		target addr.Target
		whole  bool
	}
	from := map[end]move{}
	to := map[end]move{}
	ok := every(all, func(m move) bool {
		source := end{m.module, m.From, m.whole()}
		destination := end{m.module, m.To, m.whole()}
		sameSource, hasSource := from[source]
		sameDestination, hasDestination := to[destination]
		from[source] = m
		to[destination] = m
		switch {
		case m.From == m.To:
			return p.errorf(m.Range, "Redundant move statement", "from and to are the same address. Remove this block.")
		case hasSource && sameSource.To != m.To:
			return p.errorf(m.Range, "Ambiguous move statements",
				"Another block moves %s to %s. An object can move to only one place.", m.From, sameSource.To)
		case hasDestination && sameDestination.From != m.From:
			return p.errorf(m.Range, "Ambiguous move statements",
				"Another block moves %s to %s. Only one object can move to each place.", sameDestination.From, m.To)
		}
		return true
	})
	if !ok {
		return false
	}
	_, cycle := sorted(all, func(m move) []move {
		if next, found := from[end{m.module, m.To, m.whole()}]; found {
			return []move{next}
		}
		return nil
	})
	if cycle != nil {
		p.moveCycle = config.Errorf(hcl.Range{}, "Cyclic dependency in move statements",
			"The moved blocks lead from %s back to itself, so it has no final address. Remove one of them.",
			cycle[0].From)
	}
	return true
}

// checkMovedAway refuses a move from an address that the configuration still has.
func (p *planner) checkMovedAway() {
	for _, m := range findMoves(p.Config).all {
		if slices.ContainsFunc(p.modules[m.module], func(in *module) bool { return p.stillDeclares(in, m) }) {
			p.errorf(m.Range, "Moved object still exists",
				"This block says that %s has become %s, but %[1]s is still declared. Rename or remove its block.",
				m.From, m.To)
		}
	}
}

func (p *planner) stillDeclares(in *module, m move) bool {
	path := addr.Module(in.addr.Join(string(m.From.Module)))
	if m.From.IsModule() && m.whole() {
		steps := path.Steps()
		caller := p.moduleAt(addr.Path(steps[:len(steps)-1]))
		return caller != nil && caller.calls[steps[len(steps)-1].Name] != nil
	}
	owner := p.moduleAt(path)
	if owner == nil || m.From.IsModule() {
		return owner != nil
	}
	x := owner.resources[m.From.In(addr.Root)]
	return x != nil && (m.whole() || x.has(m.From.Key))
}

// convertMoved has the provider convert an object that a moved block gave another type.
func (p *planner) convertMoved(i *instance) bool {
	from, moved := p.previous[i.at]
	if !moved || from.Type == i.at.Type || i.object() == nil {
		return true
	}
	source := p.movedFrom[i.at].Source
	schema, ok := p.findSchema(source, from.Resource, i.header())
	if !ok {
		return false
	}
	oldKind := &resourceKind{block: i.block, schema: schema}
	old := &instance{walker: p.walker, resourceKind: oldKind, at: i.at, deposed: i.deposed}
	before, ok := old.stored()
	client, connected := i.client()
	if !ok || !connected {
		return false
	}
	value, diags := client.Move(from.Type, i.at.Type, unmarked(before))
	if !i.reportProvider(diags) {
		return false
	}
	return i.store(*i.object(), value)
}
