package awsprovider

import (
	"slices"

	"github.com/tfdojo/tfdojo/internal/sim/aws"
)

// ruleResource completes a type whose object stands for some rules of a group, which holds them.
func ruleResource(r *resource, rulesOf groupRules) *resource {
	r.needs = []need{{argument: "security_group_id", typeName: "aws_security_group"}}
	r.conflict = rulesOf.conflict
	r.beforeUpdate = rulesOf.revoke
	r.afterWrite = rulesOf.authorize
	r.afterRead = rulesOf.dropIfRevoked
	r.beforeDelete = rulesOf.revoke
	return r
}

// groupRules gives the rules for which a resource with these attributes stands.
type groupRules func(resource values) (direction string, rules []aws.Rule)

func groupOfRule(o *op) *aws.Object {
	return find(o, "aws_security_group", o.Values.String("security_group_id"))
}

func (rulesOf groupRules) conflict(o *op) error {
	group := groupOfRule(o)
	if group == nil {
		return aws.Refuse(o.Client.NotFound("aws_security_group"), "The security group has been deleted")
	}
	direction, rules := rulesOf(o.Values)
	_, own := rulesOf(o.Prior)
	others := slices.DeleteFunc(aws.Rules(group, direction), func(rule aws.Rule) bool {
		return slices.ContainsFunc(own, rule.Same)
	})
	return o.Client.CheckRules(group, append(others, rules...))
}

func (rulesOf groupRules) authorize(o *op, _ *aws.Object) error {
	direction, rules := rulesOf(o.Values)
	return o.Client.Authorize(groupOfRule(o), direction, rules)
}

func (rulesOf groupRules) revoke(o *op, _ *aws.Object) error {
	group := groupOfRule(o)
	if group == nil {
		return nil
	}
	direction, rules := rulesOf(o.Prior)
	return o.Client.Revoke(group, direction, rules)
}

func (rulesOf groupRules) dropIfRevoked(o *op, _ *aws.Object) {
	group := groupOfRule(o)
	direction, rules := rulesOf(o.Values)
	revoked := func(rule aws.Rule) bool { return !slices.ContainsFunc(aws.Rules(group, direction), rule.Same) }
	if group == nil || slices.ContainsFunc(rules, revoked) {
		o.Values = nil
	}
}
