package awsprovider

import "github.com/tfdojo/tfdojo/internal/sim/providers/model"

var awsCloudWatchLogGroup = awsType{
	name: "aws_cloudwatch_log_group",
	resource: &resource{
		Rules: model.Rules{
			Defaults: values{"retention_in_days": 0, "skip_destroy": false},
			Replace:  []string{"name", "log_group_class"},
			Checks: checks{
				"retention_in_days": model.OneOf("0", "1", "3", "5", "7", "14", "30", "60", "90", "120", "150", "180",
					"365", "400", "545", "731", "1096", "1827", "2192", "2557", "2922", "3288", "3653"),
			},
		},
		id:            "$name",
		arn:           "arn:aws:logs:$region:$account:log-group:$name",
		reported:      values{"log_group_class": "STANDARD"},
		name:          "name",
		duplicateCode: "ResourceAlreadyExistsException",
		local:         []string{"skip_destroy"},
	},
}
