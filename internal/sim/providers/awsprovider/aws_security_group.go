package awsprovider

import (
	"cmp"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/tfdojo/tfdojo/internal/sim/attrs"
	"github.com/tfdojo/tfdojo/internal/sim/aws"
	"github.com/tfdojo/tfdojo/internal/sim/aws/awscli"
	"github.com/tfdojo/tfdojo/internal/sim/providers/model"
)

var awsSecurityGroup = awsType{
	name:      "aws_security_group",
	idPrefix:  "sg",
	notFound:  "InvalidGroup.NotFound",
	durations: aws.Durations{Create: 2 * time.Second},
	filters: aws.Filters{
		"description": {Attribute: "description"},
		"group-id":    {Attribute: "id"},
		"group-name":  {Attribute: "name"},
		"owner-id":    {Attribute: "owner_id"},
		"vpc-id":      {Attribute: "vpc_id"},
	},
	resource: &resource{
		Rules: model.Rules{
			Defaults: values{"description": "Managed by Terraform", "revoke_rules_on_delete": false},
			Replace:  []string{"description", "name", "vpc_id"},
			Checks: checks{
				"name":                     model.All(model.Length(0, 255), notAnID),
				"name_prefix":              notAnID,
				"description":              model.Length(0, 255),
				"ingress.cidr_blocks":      model.CIDR,
				"ingress.ipv6_cidr_blocks": model.CIDR,
				"ingress.description":      ruleDescription,
				"egress.cidr_blocks":       model.CIDR,
				"egress.ipv6_cidr_blocks":  model.CIDR,
				"egress.description":       ruleDescription,
			},
			Validate: completeRules,
		},
		arn:           "arn:aws:ec2:$region:$account:security-group/$id",
		reported:      values{"owner_id": template("$account")},
		name:          "name",
		duplicateCode: "InvalidGroup.Duplicate",
		uniqueWithin:  "vpc_id",
		local:         []string{"revoke_rules_on_delete"},
		needs:         []need{{argument: "vpc_id", typeName: "aws_vpc"}},
		usedBy: []reference{
			{"aws_instance", "vpc_security_group_ids"},
			{"aws_lb", "security_groups"},
			{"aws_db_instance", "vpc_security_group_ids"},
		},
		deleteTimeout: groupDeleteTimeout,
		plan:          planRules,
		check:         checkGroup,
		afterRead:     refreshRules,
		beforeDelete:  awaitUnreferenced,
	},
	dataSources: dataSources{
		"aws_security_group": {
			filterArguments: map[string]string{"id": "group-id", "name": "group-name", "vpc_id": "vpc-id"},
		},
	},
	describe: &awscli.Listing{
		Command:  "ec2 describe-security-groups",
		Key:      "SecurityGroups",
		IDOption: "group-ids",
		Fields:   awscli.Fields{"GroupId": "id", "GroupName": "name", "Description": "description", "VpcId": "vpc_id"},
		Derived:  describeRules,
	},
}

var directions = []string{"ingress", "egress"}

var notAnID = model.Text("not begin with sg-", func(name string) bool { return !strings.HasPrefix(name, "sg-") })

var ruleDescription = model.Matches(`^[0-9A-Za-z_ .:/()#,@\[\]+=&;{}!$*-]{0,255}$`,
	"hold only letters, digits, spaces and ._-:/()#,@[]+=&;{}!$*")

// groupDeleteTimeout is how long the provider retries a delete while the group is in use.
const groupDeleteTimeout = 15 * time.Minute

var emptyRule = values{
	"cidr_blocks":      []any{},
	"ipv6_cidr_blocks": []any{},
	"prefix_list_ids":  []any{},
	"security_groups":  []any{},
	"self":             false,
	"description":      "",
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
		blocks := o.Values.Blocks(direction)
		for i, block := range blocks {
			blocks[i] = planRule(block, o.Prior.Blocks(direction))
		}
		o.Values.Set(direction, blocks)
		if o.Prior != nil && !o.Changed(direction) {
			o.Values.Set(direction, o.Prior[direction])
		}
	}
	return nil
}

func planRule(block values, before []values) values {
	planned := block.With(nil)
	if block.Known("protocol") {
		planned["protocol"] = aws.Protocol(block.String("protocol"))
	}
	fillNull(planned, emptyRule)
	// The order of a rule's sources is no change.
	for _, old := range before {
		if sameRules(old, planned) {
			return old
		}
	}
	return planned
}

func sameRules(old, planned values) bool {
	if !attrs.IsKnown(map[string]any(planned)) {
		return false
	}
	had := aws.SplitRules([]values{old}, "self")
	wanted := aws.SplitRules([]values{planned}, "self")
	unwanted := func(rule aws.Rule) bool { return !slices.Contains(wanted, rule) }
	return len(had) > 1 && len(had) == len(wanted) && !slices.ContainsFunc(had, unwanted)
}

func checkGroup(o *op) error {
	if o.Values.String("vpc_id") == "" {
		vpc := o.Client.DefaultVPC(region(o))
		if vpc == nil {
			return aws.Refuse("VPCIdNotSpecified", "No default VPC for this user")
		}
		o.Values["vpc_id"] = vpc.ID
	}
	group := &aws.Object{Type: "aws_security_group", Region: region(o), ID: cmp.Or(o.Values.String("id"), "self")}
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

// refreshRules keeps each block of the state whose rules are all still there, however AWS groups
// them, and reports the other rules after those.
func refreshRules(o *op, group *aws.Object) {
	for _, direction := range directions {
		known := o.Prior.Blocks(direction)
		if o.Config != nil {
			known = o.Values.Blocks(direction)
		}
		left := aws.Rules(group, direction)
		kept := []values{}
		for _, block := range known {
			rules := aws.SplitRules([]values{block}, group.ID)
			rest := slices.DeleteFunc(slices.Clone(left), func(rule aws.Rule) bool {
				return slices.Contains(rules, rule)
			})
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
	return retry(o, groupDeleteTimeout, func() error {
		inbound := where(o, "aws_security_group", "ingress.security_groups", group.ID)
		outbound := where(o, "aws_security_group", "egress.security_groups", group.ID)
		for _, other := range slices.Concat(inbound, outbound) {
			if other.ID == group.ID {
				continue
			}
			if !o.Prior.Bool("revoke_rules_on_delete") {
				return stillUsed("", group, other)
			}
			for _, direction := range directions {
				naming := slices.DeleteFunc(aws.Rules(other, direction), func(rule aws.Rule) bool {
					return rule.Source != group.ID
				})
				if err := o.Client.Revoke(other, direction, naming); err != nil {
					return err
				}
			}
		}
		return nil
	})
}

func describeRules(_ *aws.Cloud, group *aws.Object) awscli.Object {
	return awscli.Object{
		"IpPermissions":       awscli.ShowPermissions(group, "ingress"),
		"IpPermissionsEgress": awscli.ShowPermissions(group, "egress"),
	}
}
