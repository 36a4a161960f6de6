package awsprovider

import (
	"github.com/tfdojo/tfdojo/internal/sim/aws"
	"github.com/tfdojo/tfdojo/internal/sim/providers/model"
)

var awsIAMRole = awsType{
	name:     "aws_iam_role",
	notFound: "NoSuchEntity",
	resource: &resource{
		Rules: withPolicy("assume_role_policy", model.Rules{
			Defaults:       values{"force_detach_policies": false, "max_session_duration": 3600, "path": "/"},
			Replace:        []string{"name", "path"},
			ComputedBlocks: []string{"inline_policy"},
			Checks: checks{
				"name":                 model.All(model.Length(0, 64), iamName),
				"name_prefix":          model.Length(0, 38),
				"max_session_duration": model.Between(3600, 43200),
				"managed_policy_arns":  isARN,
				"permissions_boundary": isARN,
			},
		}),
		global:        true,
		id:            "$name",
		arn:           "arn:aws:iam::$account:role$path$name",
		reported:      values{"create_date": template("$now"), "unique_id": template("AROA$upper")},
		name:          "name",
		duplicateCode: "EntityAlreadyExists",
		local:         []string{"force_detach_policies"},
		notSimulated:  []string{"permissions_boundary"},
		owns:          []reference{{"aws_iam_role_policy", "role"}, {"aws_iam_role_policy_attachment", "role"}},
		check:         checkStatements("assume_role_policy", "Principal"),
		afterWrite:    claimPolicies,
		afterRead:     refreshRolePolicies,
	},
	dataSources: dataSources{
		"aws_iam_role": {idArgument: "name"},
	},
}

func refreshRolePolicies(o *op, role *aws.Object) {
	inline := []values{}
	arns := []string{}
	for _, policy := range where(o, "aws_iam_role_policy", "role", role.ID) {
		inline = append(inline, policy.Attrs.Pick("name", "policy"))
	}
	for _, attachment := range where(o, "aws_iam_role_policy_attachment", "role", role.ID) {
		arns = append(arns, attachment.Attrs.String("policy_arn"))
	}
	o.Values.Merge(values{"inline_policy": inline, "managed_policy_arns": arns})
}

// claimPolicies makes a role's policies exactly those that its own block lists, if it lists any.
func claimPolicies(o *op, role *aws.Object) error {
	var attached []values
	for _, arn := range o.Config.Strings("managed_policy_arns") {
		attached = append(attached, values{"name": arn, "policy_arn": arn})
	}
	claim := func(typeName, separator string, policies []values) error {
		err := removeEach(o, where(o, typeName, "role", role.ID))
		for _, policy := range policies {
			if err == nil && policy.Has("name") {
				id := role.ID + separator + policy.String("name")
				_, err = o.Client.Put(aws.Object{
					Type:    typeName,
					ID:      id,
					Address: o.Address,
					Attrs:   policy.With(values{"role": role.ID}),
				})
			}
		}
		return err
	}
	if o.Config["managed_policy_arns"] != nil {
		if err := claim("aws_iam_role_policy_attachment", "/", attached); err != nil {
			return err
		}
	}
	if o.Config.Has("inline_policy") {
		return claim("aws_iam_role_policy", ":", o.Config.Blocks("inline_policy"))
	}
	return nil
}
