package awsprovider

import (
	"github.com/tfdojo/tfdojo/internal/sim/aws"
	"github.com/tfdojo/tfdojo/internal/sim/providers/model"
)

var awsIAMPolicy = awsType{
	name: "aws_iam_policy",
	resource: &resource{
		Rules: withPolicy("policy", model.Rules{
			Defaults: values{"path": "/"},
			Replace:  []string{"description", "name", "path"},
			Checks:   checks{"name": iamName},
		}),
		global:        true,
		arn:           "arn:aws:iam::$account:policy$path$name",
		reported:      values{"policy_id": template("ANPA$upper")},
		name:          "name",
		duplicateCode: "EntityAlreadyExists",
		usedBy:        []reference{{"aws_iam_role_policy_attachment", "policy_arn"}},
		inUseCode:     "DeleteConflict",
		check:         checkStatements("policy", "Resource"),
		afterRead:     countAttachments,
	},
}

func countAttachments(o *op, policy *aws.Object) {
	o.Values.Set("attachment_count", len(where(o, "aws_iam_role_policy_attachment", "policy_arn", policy.ID)))
}
