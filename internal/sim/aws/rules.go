package aws

import (
	"cmp"
	"slices"
	"strings"
)

// Rule is one permission of a security group, with one source or destination.
type Rule struct {
	// Protocol is "tcp", "udp", "icmp", another protocol's number, or "-1" for all, with no ports.
	Protocol string
	From, To int
	// Source is a CIDR block, a security group's id or a prefix list's id.
	Source      string
	Description string
}

// Same reports whether AWS counts the two as one rule. Descriptions do not matter.
func (r Rule) Same(other Rule) bool {
	r.Description = other.Description
	return r == other
}

// Protocol gives a protocol in the spelling that AWS reports.
func Protocol(name string) string {
	name = strings.ToLower(name)
	return cmp.Or(protocolSpellings[name], name)
}

var protocolSpellings = map[string]string{"all": "-1", "1": "icmp", "6": "tcp", "17": "udp", "58": "icmpv6"}

// Rules lists a security group's rules in one direction, "ingress" or "egress".
func Rules(group *Object, direction string) []Rule {
	return SplitRules(group.Attrs.Blocks(direction), group.ID)
}

// SplitRules turns ingress or egress blocks into rules. self is their group's id.
func SplitRules(blocks []Attrs, self string) []Rule {
	var rules []Rule
	for _, block := range blocks {
		rule := Rule{Protocol: Protocol(block.String("protocol")), Description: block.String("description")}
		if rule.Protocol != "-1" {
			rule.From = block.Int("from_port")
			rule.To = block.Int("to_port")
		}
		sources := slices.Concat(block.Strings("cidr_blocks"), block.Strings("ipv6_cidr_blocks"),
			block.Strings("prefix_list_ids"), block.Strings("security_groups"))
		if block.Bool("self") {
			sources = append(sources, self)
		}
		for _, source := range sources {
			rule.Source = source
			rules = append(rules, rule)
		}
	}
	return rules
}

// GroupRules turns rules into blocks: one for each protocol, port range and description.
func GroupRules(rules []Rule, self string) []Attrs {
	blocks := []Attrs{}
	byPorts := map[Rule]Attrs{}
	for _, rule := range rules {
		source := rule.Source
		rule.Source = ""
		block := byPorts[rule]
		if block == nil {
			block = Attrs{}.With(Attrs{
				"protocol":         rule.Protocol,
				"from_port":        rule.From,
				"to_port":          rule.To,
				"description":      rule.Description,
				"self":             false,
				"cidr_blocks":      []any{},
				"ipv6_cidr_blocks": []any{},
				"prefix_list_ids":  []any{},
				"security_groups":  []any{},
			})
			blocks = append(blocks, block)
			byPorts[rule] = block
		}
		if source == self {
			block["self"] = true
			continue
		}
		list := SourceList(source)
		block[list] = append(block.List(list), source)
	}
	return blocks
}

// SourceList names the list of a rule block in which a source belongs.
func SourceList(source string) string {
	switch {
	case strings.HasPrefix(source, "pl-"):
		return "prefix_list_ids"
	case strings.Contains(source, ":"):
		return "ipv6_cidr_blocks"
	case strings.Contains(source, "."):
		return "cidr_blocks"
	}
	return "security_groups"
}

// CheckRules refuses rules that name a missing group, or that repeat each other.
func (c *Cloud) CheckRules(group *Object, rules []Rule) error {
	seen := map[Rule]bool{}
	for _, rule := range rules {
		namesOtherGroup := SourceList(rule.Source) == "security_groups" && rule.Source != group.ID
		if namesOtherGroup && c.Lookup(group.Type, group.Region, rule.Source) == nil {
			return Refuse(c.NotFound("aws_security_group"), "The security group '%s' does not exist", rule.Source)
		}
		if (rule.Protocol == "tcp" || rule.Protocol == "udp") && (rule.From < 0 || rule.To > 65535 || rule.From > rule.To) {
			return Refuse("InvalidParameterValue", "The port range %d to %d is not valid for %s", rule.From, rule.To,
				rule.Protocol)
		}
		rule.Description = ""
		if seen[rule] {
			return Refuse("InvalidPermission.Duplicate",
				"the specified rule \"peer: %s, %s, from port: %d, to port: %d, ALLOW\" already exists",
				rule.Source, strings.ToUpper(rule.Protocol), rule.From, rule.To)
		}
		seen[rule] = true
	}
	return nil
}

// Authorize adds rules to a security group.
func (c *Cloud) Authorize(group *Object, direction string, rules []Rule) error {
	all := append(Rules(c.Current(group), direction), rules...)
	if err := c.CheckRules(group, all); err != nil {
		return err
	}
	return c.Update(group, Attrs{direction: GroupRules(all, group.ID)})
}

// Revoke takes rules from a security group, and passes over those that it lacks.
func (c *Cloud) Revoke(group *Object, direction string, rules []Rule) error {
	left := slices.DeleteFunc(Rules(c.Current(group), direction), func(rule Rule) bool {
		return slices.ContainsFunc(rules, rule.Same)
	})
	return c.Update(group, Attrs{direction: GroupRules(left, group.ID)})
}
