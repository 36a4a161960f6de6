package aws

import "time"

// Timing is how long each operation on an object takes.
type Timing struct{ Create, Update, Delete time.Duration }

// How long an instance takes to stop, and to start again.
const (
	StopTime  = 30 * time.Second
	StartTime = 10 * time.Second
)

// seconds holds the create, update and delete times. They are illustrative: of the order that
// Terraform prints against AWS, and not measured.
var seconds = map[string][3]time.Duration{
	"aws_autoscaling_group":       {5, 2, 60},
	"aws_db_instance":             {300, 90, 180},
	"aws_dynamodb_table":          {7, 5, 3},
	"aws_ebs_volume":              {10, 5, 10},
	"aws_eip":                     {2, 2, 2},
	"aws_iam_instance_profile":    {6, 1, 1},
	"aws_instance":                {13, 2, 30},
	"aws_lambda_function":         {14, 6, 1},
	"aws_launch_template":         {6, 6, 1},
	"aws_lb":                      {180, 5, 3},
	"aws_lb_listener":             {1, 2, 1},
	"aws_lb_listener_rule":        {1, 2, 1},
	"aws_nat_gateway":             {95, 1, 50},
	"aws_route53_record":          {30, 30, 30},
	"aws_route53_zone":            {35, 1, 30},
	"aws_s3_bucket":               {2, 1, 1},
	"aws_security_group":          {2, 1, 1},
	"aws_sqs_queue":               {25, 25, 40},
	"aws_volume_attachment":       {20, 1, 10},
	"aws_vpc":                     {2, 1, 1},
	"aws_cloudfront_distribution": {180, 120, 180},
}

// TimingOf gives a type's durations. Whatever the table lacks takes a second.
func TimingOf(typeName string) Timing {
	row, listed := seconds[typeName]
	if !listed {
		row = [3]time.Duration{1, 1, 1}
	}
	return Timing{Create: row[0] * time.Second, Update: row[1] * time.Second, Delete: row[2] * time.Second}
}
