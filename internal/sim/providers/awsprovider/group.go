package awsprovider

import (
	"cmp"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/tfdojo/tfdojo/internal/sim/attrs"
	"github.com/tfdojo/tfdojo/internal/sim/aws"
	"github.com/tfdojo/tfdojo/internal/sim/providers/model"
)

const groupType = "aws_security_group"

var (
	directions      = []string{"ingress", "egress"}
	needsGroup      = need{"security_group_id", groupType, "InvalidGroup.NotFound"}
	ruleDescription = model.Matches(`^[0-9A-Za-z_ .:/()#,@\[\]+=&;{}!$*-]{0,255}$`, "hold only letters, digits, spaces and ._-:/()#,@[]+=&;{}!$*")
)

func securityGroups() map[string]*resource {
	return map[string]*resource{
		groupType: securityGroup(), "aws_security_group_rule": groupRule(),
		"aws_vpc_security_group_ingress_rule": singleRule("ingress"), "aws_vpc_security_group_egress_rule": singleRule("egress"),
	}
}

func securityGroup() *resource {
	notAnID := model.Text("not begin with sg-", func(name string) bool { return !strings.HasPrefix(name, "sg-") })
	r := &resource{
		Rules: model.Rules{
			Defaults: values{"description": "Managed by Terraform", "revoke_rules_on_delete": false},
			Replace:  "description name vpc_id",
			Checks:   checks{"name": model.All(model.Length(0, 255), notAnID), "name_prefix": notAnID, "description": model.Length(0, 255)},
			Validate: completeRules,
		},
		id: "sg-$ec2", arn: "ec2:$region:$account:security-group/$id", given: ownedByLab, local: "revoke_rules_on_delete",
		name: "name", taken: "InvalidGroup.Duplicate", within: "vpc_id", needs: []need{needsVPC},
		usedBy:   []use{{"aws_instance", "vpc_security_group_ids"}, {"aws_lb", "security_groups"}, {"aws_db_instance", "vpc_security_group_ids"}},
		patience: 15 * time.Minute,
		plan:     planRules, check: checkGroup, read: readRules, remove: awaitUnreferenced,
	}
	for _, direction := range directions {
		r.Checks[direction+".cidr_blocks"], r.Checks[direction+".ipv6_cidr_blocks"] = model.CIDR, model.CIDR
		r.Checks[direction+".description"] = ruleDescription
	}
	return r
}

// completeRules demands what the schema cannot, because rules are attributes and not blocks.
func completeRules(config values) error {
	for _, direction := range directions {
		for _, block := range config.Blocks(direction) {
			for _, name := range []string{"from_port", "to_port", "protocol"} {
				if !block.Has(name) {
					return model.Faultf("", "Missing required argument", "Each %s block needs %s.", direction, name)
				}
			}
		}
	}
	return nil
}

// planRules writes out each changed rule in full, as the provider's plans show it.
func planRules(o *op) error {
	for _, direction := range directions {
		if o.Prior != nil && !o.Changed(direction) || o.Values[direction] == attrs.Unknown {
			continue
		}
		before := o.Prior.Blocks(direction)
		blocks := o.Values.Blocks(direction)
		for i, block := range blocks {
			blocks[i] = block.With(nil)
			if block.Known("protocol") {
				blocks[i]["protocol"] = aws.Protocol(block.String("protocol"))
			}
			for name, empty := range emptyRule {
				if block[name] == nil {
					blocks[i][name] = empty
				}
			}
			// The order of a rule's sources is no change.
			if at := slices.IndexFunc(before, func(old values) bool { return sameRules(old, blocks[i]) }); at >= 0 {
				blocks[i] = before[at]
			}
		}
		o.Values.Set(direction, blocks)
		if o.Prior != nil && !o.Changed(direction) {
			o.Values.Set(direction, o.Prior[direction])
		}
	}
	return nil
}

func sameRules(old, planned values) bool {
	if !attrs.IsKnown(map[string]any(planned)) {
		return false
	}
	had := aws.SplitRules([]values{old}, "self")
	wanted := aws.SplitRules([]values{planned}, "self")
	return len(had) > 1 && len(had) == len(wanted) && !slices.ContainsFunc(had, func(rule aws.Rule) bool { return !slices.Contains(wanted, rule) })
}

var emptyRule = values{
	"cidr_blocks": []any{}, "ipv6_cidr_blocks": []any{}, "prefix_list_ids": []any{}, "security_groups": []any{}, "self": false, "description": "",
}

func checkGroup(o *op) error {
	if o.Values.String("vpc_id") == "" {
		vpc := o.Client.DefaultVPC(region(o))
		if vpc == nil {
			return aws.Refuse("VPCIdNotSpecified", "No default VPC for this user")
		}
		o.Values["vpc_id"] = vpc.ID
	}
	group := &aws.Object{Type: groupType, Region: region(o), ID: cmp.Or(o.Values.String("id"), "self")}
	for _, direction := range directions {
		blocks := o.Config.Blocks(direction)
		for _, block := range blocks {
			if aws.Protocol(block.String("protocol")) == "-1" && (block.Int("from_port") != 0 || block.Int("to_port") != 0) {
				return errors.New(`from_port and to_port must both be 0 to use the 'ALL' "-1" protocol`)
			}
		}
		if err := o.Client.CheckRules(group, aws.SplitRules(blocks, group.ID)); err != nil {
			return err
		}
	}
	return nil
}

// readRules keeps each block of the state whose rules are all still there, however AWS groups
// them, and reports the other rules after those.
func readRules(o *op, group *aws.Object) {
	for _, direction := range directions {
		known := o.Prior.Blocks(direction)
		if o.Config != nil {
			known = o.Values.Blocks(direction)
		}
		left := aws.Rules(group, direction)
		kept := []values{}
		for _, block := range known {
			rules := aws.SplitRules([]values{block}, group.ID)
			rest := slices.DeleteFunc(slices.Clone(left), func(rule aws.Rule) bool { return slices.Contains(rules, rule) })
			if len(rules) > 0 && len(left)-len(rest) == len(rules) {
				left = rest
				kept = append(kept, block)
			}
		}
		o.Values.Set(direction, append(kept, aws.GroupRules(left, group.ID)...))
	}
}

// awaitUnreferenced refuses to delete a group that another group's rule names.
func awaitUnreferenced(o *op, group *aws.Object) error {
	return retry(o, 15*time.Minute, func() error {
		for _, other := range append(where(o, groupType, "ingress.security_groups", group.ID), where(o, groupType, "egress.security_groups", group.ID)...) {
			if other.ID == group.ID {
				continue
			}
			if !o.Prior.Bool("revoke_rules_on_delete") {
				return stillUsed("", group, other)
			}
			for _, direction := range directions {
				naming := slices.DeleteFunc(aws.Rules(other, direction), func(rule aws.Rule) bool { return rule.Source != group.ID })
				if err := o.Client.Revoke(other, direction, naming); err != nil {
					return err
				}
			}
		}
		return nil
	})
}

// ruleResource completes a type whose object stands for some rules of a group, which holds them.
func ruleResource(r *resource, rulesOf func(values) (direction string, rules []aws.Rule)) *resource {
	groupOf := func(o *op) *aws.Object { return find(o, groupType, o.Values.String("security_group_id")) }
	revoke := func(o *op, _ *aws.Object) error {
		if direction, rules := rulesOf(o.Prior); groupOf(o) != nil {
			return o.Client.Revoke(groupOf(o), direction, rules)
		}
		return nil
	}
	r.needs = []need{needsGroup}
	r.update = revoke
	r.remove = revoke
	r.conflict = func(o *op) error {
		if groupOf(o) == nil {
			return aws.Refuse(needsGroup.missing, "The security group has been deleted")
		}
		direction, rules := rulesOf(o.Values)
		_, own := rulesOf(o.Prior)
		others := slices.DeleteFunc(aws.Rules(groupOf(o), direction), func(rule aws.Rule) bool { return slices.ContainsFunc(own, rule.Same) })
		return o.Client.CheckRules(groupOf(o), append(others, rules...))
	}
	r.stored = func(o *op, _ *aws.Object) error {
		direction, rules := rulesOf(o.Values)
		return o.Client.Authorize(groupOf(o), direction, rules)
	}
	r.read = func(o *op, _ *aws.Object) {
		direction, rules := rulesOf(o.Values)
		if group := groupOf(o); group == nil || slices.ContainsFunc(rules, func(rule aws.Rule) bool {
			return !slices.ContainsFunc(aws.Rules(group, direction), rule.Same)
		}) {
			o.Values = nil
		}
	}
	return r
}

func groupRule() *resource {
	return ruleResource(&resource{
		Rules: model.Rules{
			Defaults: values{"self": false},
			Replace:  "cidr_blocks from_port ipv6_cidr_blocks prefix_list_ids protocol security_group_id self source_security_group_id to_port type",
			Normal:   map[string]func(string) string{"protocol": aws.Protocol},
			Checks: checks{
				"type": model.OneOf("ingress egress"), "cidr_blocks": model.CIDR, "ipv6_cidr_blocks": model.CIDR, "description": ruleDescription,
			},
			Conflicts:  []string{"cidr_blocks source_security_group_id self", "ipv6_cidr_blocks source_security_group_id self"},
			AtLeastOne: []string{"cidr_blocks ipv6_cidr_blocks prefix_list_ids self source_security_group_id"},
		},
		id: "sgrule-$hex", given: values{"security_group_rule_id": "sgr-$ec2"}, importID: unknownImport,
	}, func(rule values) (string, []aws.Rule) {
		block := rule.With(values{"security_groups": rule.Strings("source_security_group_id")})
		return rule.String("type"), aws.SplitRules([]values{block}, rule.String("security_group_id"))
	})
}

func singleRule(direction string) *resource {
	const sources = "cidr_ipv4 cidr_ipv6 prefix_list_id referenced_security_group_id"
	return ruleResource(&resource{
		framework: true,
		Rules: model.Rules{
			Replace: "security_group_id", MovesFrom: "aws_security_group_rule",
			Checks:     checks{"cidr_ipv4": model.CIDR, "cidr_ipv6": model.CIDR, "from_port": model.Between(-1, 65535), "to_port": model.Between(-1, 65535)},
			ExactlyOne: []string{sources},
		},
		id: "sgr-$ec2", arn: "ec2:$region:$account:security-group-rule/$id", given: values{"security_group_rule_id": "$id"},
		// AWS can change a rule's source, but not what sort of source it is.
		plan: func(o *op) error {
			for name := range strings.FieldsSeq(sources) {
				if o.Prior.Has(name) && !o.Values.Has(name) {
					o.Replace(name)
				}
			}
			return nil
		},
		check: func(o *op) error {
			if protocol := aws.Protocol(o.Values.String("ip_protocol")); protocol == "tcp" || protocol == "udp" {
				return required(o, "from_port", "to_port")
			}
			return nil
		},
	}, func(rule values) (string, []aws.Rule) {
		var source string
		for name := range strings.FieldsSeq(sources) {
			source += rule.String(name)
		}
		return direction, aws.SplitRules([]values{rule.With(values{"protocol": rule["ip_protocol"], "cidr_blocks": source})}, "")
	})
}
