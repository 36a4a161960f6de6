package awsprovider

import (
	"github.com/tfdojo/tfdojo/internal/sim/aws"
	"github.com/tfdojo/tfdojo/internal/sim/providers/model"
)

var awsLambdaPermission = awsType{
	name: "aws_lambda_permission",
	resource: &resource{
		Rules: model.Rules{
			ReplaceAll: true,
			Checks: checks{
				"source_arn": isARN,
				"action":     model.Matches(`^(lambda:[*A-Za-z]+|\*)$`, "be a Lambda action"),
			},
		},
		id:            "$function_name/$statement_id",
		name:          "statement_id",
		duplicateCode: "ResourceConflictException",
		uniqueWithin:  "function_name",
		check:         checkPermission,
	},
}

func checkPermission(o *op) error {
	name := o.Values.String("function_name")
	if find(o, "aws_lambda_function", name) == nil && o.Client.First("aws_lambda_function", "arn", name) == nil {
		return aws.Refuse(o.Client.NotFound("aws_lambda_function"), "Function not found: %s", name)
	}
	return nil
}
