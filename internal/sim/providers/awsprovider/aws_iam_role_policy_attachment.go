package awsprovider

import (
	"strings"

	"github.com/tfdojo/tfdojo/internal/sim/aws"
	"github.com/tfdojo/tfdojo/internal/sim/providers/model"
)

var awsIAMRolePolicyAttachment = awsType{
	name: "aws_iam_role_policy_attachment",
	resource: &resource{
		Rules: model.Rules{
			ReplaceAll: true,
			Checks:     checks{"policy_arn": isARN},
		},
		global: true,
		id:     "$role/$policy_arn",
		needs:  []need{{argument: "role", typeName: "aws_iam_role"}},
		check:  checkPolicyAttachment,
	},
}

func checkPolicyAttachment(o *op) error {
	arn := o.Values.String("policy_arn")
	if !strings.HasPrefix(arn, aws.ManagedPrefix) && find(o, "aws_iam_policy", arn) == nil {
		return aws.Refuse("NoSuchEntity", "Policy %s does not exist or is not attachable.", arn)
	}
	return nil
}
