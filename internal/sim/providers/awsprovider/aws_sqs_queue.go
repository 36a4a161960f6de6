package awsprovider

import (
	"time"

	"github.com/tfdojo/tfdojo/internal/sim/aws"
	"github.com/tfdojo/tfdojo/internal/sim/providers/model"
)

var awsSQSQueue = awsType{
	name:      "aws_sqs_queue",
	durations: aws.Durations{Create: 25 * time.Second, Update: 25 * time.Second, Delete: 40 * time.Second},
	resource: &resource{
		Rules: withPolicy("policy", model.Rules{
			Defaults: values{
				"content_based_deduplication": false,
				"delay_seconds":               0,
				"fifo_queue":                  false,
				"max_message_size":            262144,
				"message_retention_seconds":   345600,
				"receive_wait_time_seconds":   0,
				"visibility_timeout_seconds":  30,
			},
			Replace: []string{"name", "fifo_queue"},
			Checks: checks{
				"policy":                     model.OrEmpty(model.JSON),
				"delay_seconds":              model.Between(0, 900),
				"message_retention_seconds":  model.Between(60, 1209600),
				"receive_wait_time_seconds":  model.Between(0, 20),
				"visibility_timeout_seconds": model.Between(0, 43200),
			},
		}),
		id:  "https://sqs.$region.amazonaws.com/$account/$name",
		arn: "arn:aws:sqs:$region:$account:$name",
		reported: values{
			"url":                               template("$id"),
			"kms_data_key_reuse_period_seconds": 300,
			"sqs_managed_sse_enabled":           true,
		},
		name:          "name",
		duplicateCode: "QueueAlreadyExists",
		repeatable: []string{
			"content_based_deduplication", "delay_seconds", "kms_master_key_id", "max_message_size",
			"message_retention_seconds", "policy", "receive_wait_time_seconds", "redrive_policy", "tags_all",
			"visibility_timeout_seconds",
		},
		plan: checkChannelName("fifo_queue"),
	},
}
