package awsprovider

import (
	"regexp"
	"time"

	"github.com/tfdojo/tfdojo/internal/sim/aws"
	"github.com/tfdojo/tfdojo/internal/sim/providers/model"
)

var awsCloudWatchEventRule = awsType{
	name:     "aws_cloudwatch_event_rule",
	notFound: "ResourceNotFoundException",
	resource: &resource{
		Rules: model.Rules{
			Defaults: values{"event_bus_name": "default", "force_destroy": false},
			Replace:  []string{"name", "event_bus_name"},
			Normal:   map[string]func(string) string{"event_pattern": model.NormalJSON},
			Checks: checks{
				"event_pattern": model.JSON,
				"state":         model.OneOf("ENABLED", "DISABLED", "ENABLED_WITH_ALL_CLOUDTRAIL_MANAGEMENT_EVENTS"),
			},
			AtLeastOne: [][]string{{"event_pattern", "schedule_expression"}},
		},
		id:            "$name",
		arn:           "arn:aws:events:$region:$account:rule/$name",
		name:          "name",
		local:         []string{"force_destroy"},
		usedBy:        []reference{{"aws_cloudwatch_event_target", "rule"}},
		inUseCode:     "ValidationException",
		deleteTimeout: 5 * time.Minute,
		check:         checkEventRule,
	},
}

// A schedule is a rate, or cron's six fields with ? for one of the two days.
const (
	ratePattern = `rate\((1 (minute|hour|day)|([2-9]|[1-9]\d+) (minutes|hours|days))\)`
	cronPattern = `cron\(\S+ \S+ (\? \S+ [^?\s]+|[^?\s]+ \S+ \?) \S+\)`
)

var schedule = regexp.MustCompile(`^(` + ratePattern + `|` + cronPattern + `)$`)

func checkEventRule(o *op) error {
	if expression := o.Values.String("schedule_expression"); expression != "" && !schedule.MatchString(expression) {
		return aws.Refuse("ValidationException",
			"Parameter ScheduleExpression is not valid. "+
				"Write rate(1 hour), rate(5 minutes), or cron() with six fields, and ? for one of the two days.")
	}
	return nil
}
