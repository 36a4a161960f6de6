package awsprovider

import "github.com/tfdojo/tfdojo/internal/sim/providers/model"

var awsCloudWatchEventTarget = awsType{
	name: "aws_cloudwatch_event_target",
	resource: &resource{
		Rules: model.Rules{
			Defaults:  values{"event_bus_name": "default", "force_destroy": false},
			Replace:   []string{"event_bus_name", "rule", "target_id"},
			Checks:    checks{"arn": isARN, "role_arn": isARN, "input": model.JSON},
			Conflicts: [][]string{{"input", "input_path", "input_transformer"}},
		},
		id:       "$rule-$target_id",
		importID: "$rule/$target_id",
		local:    []string{"force_destroy"},
		needs:    []need{{argument: "rule", typeName: "aws_cloudwatch_event_rule"}},
		check:    checkEventTarget,
	},
}

func checkEventTarget(o *op) error {
	o.Values.Fill(values{"target_id": uniqueName(o, "terraform-")})
	return nil
}
