package awsprovider

import (
	"fmt"
	"strings"

	"github.com/tfdojo/tfdojo/internal/sim/providers/model"
)

func messaging() map[string]*resource {
	return map[string]*resource{
		"aws_cloudwatch_log_group": {
			Rules: model.Rules{
				Defaults: values{"retention_in_days": 0, "skip_destroy": false}, Replace: "name log_group_class",
				Checks: checks{"retention_in_days": model.OneOf("0 1 3 5 7 14 30 60 90 120 150 180 365 400 545 731 1096 1827 2192 2557 2922 3288 3653")},
			},
			id: "$name", arn: "logs:$region:$account:log-group:$name", name: "name", taken: "ResourceAlreadyExistsException",
			given: values{"log_group_class": "STANDARD"}, local: "skip_destroy",
		},
		"aws_sqs_queue": {
			Rules: withPolicy("policy", model.Rules{
				Defaults: values{
					"content_based_deduplication": false, "delay_seconds": 0, "fifo_queue": false, "max_message_size": 262144,
					"message_retention_seconds": 345600, "receive_wait_time_seconds": 0, "visibility_timeout_seconds": 30,
				},
				Replace: "name fifo_queue",
				Checks: checks{
					"policy": model.OrEmpty(model.JSON), "delay_seconds": model.Between(0, 900), "message_retention_seconds": model.Between(60, 1209600),
					"receive_wait_time_seconds": model.Between(0, 20), "visibility_timeout_seconds": model.Between(0, 43200),
				},
			}),
			id: "https://sqs.$region.amazonaws.com/$account/$name", arn: "sqs:$region:$account:$name", name: "name", taken: "QueueAlreadyExists",
			given: values{"url": "$id", "kms_data_key_reuse_period_seconds": 300, "sqs_managed_sse_enabled": true}, plan: checkChannelName("fifo_queue"),
			repeatable: `content_based_deduplication delay_seconds kms_master_key_id max_message_size message_retention_seconds
				policy receive_wait_time_seconds redrive_policy tags_all visibility_timeout_seconds`,
		},
		"aws_sns_topic": {
			Rules: withPolicy("policy", model.Rules{
				Defaults: values{"content_based_deduplication": false, "fifo_topic": false}, Replace: "name fifo_topic",
				Checks: checks{"policy": model.OrEmpty(model.JSON)},
			}),
			id: "$arn", arn: "sns:$region:$account:$name", name: "name", given: values{"owner": "$account"}, plan: checkChannelName("fifo_topic"),
		},
	}
}

var channelName = model.Matches(`^[0-9A-Za-z_-]*$`, "")

// checkChannelName checks the name of a queue or a topic, which ends in .fifo exactly when it is one.
func checkChannelName(flag string) func(*op) error {
	return func(o *op) error {
		name := o.Config.String("name")
		base, suffixed := strings.CutSuffix(name, ".fifo")
		if name != "" && o.Values.Known(flag) && (suffixed != o.Values.Bool(flag) || channelName("", base) != "") {
			return fmt.Errorf("invalid name %q: use letters, digits, _ and -, and end it in .fifo only with %s = true", name, flag)
		}
		return nil
	}
}
