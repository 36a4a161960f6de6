package awsprovider

import "github.com/tfdojo/tfdojo/internal/sim/providers/model"

var awsSNSTopic = awsType{
	name: "aws_sns_topic",
	resource: &resource{
		Rules: withPolicy("policy", model.Rules{
			Defaults: values{"content_based_deduplication": false, "fifo_topic": false},
			Replace:  []string{"name", "fifo_topic"},
			Checks:   checks{"policy": model.OrEmpty(model.JSON)},
		}),
		arn:      "arn:aws:sns:$region:$account:$name",
		reported: values{"owner": template("$account")},
		name:     "name",
		plan:     checkChannelName("fifo_topic"),
	},
}
