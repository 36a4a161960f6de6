package awsprovider

import (
	"slices"
	"strings"
	"time"

	"github.com/tfdojo/tfdojo/internal/sim/aws"
	"github.com/tfdojo/tfdojo/internal/sim/providers/model"
)

var awsLBListenerRule = awsType{
	name:      "aws_lb_listener_rule",
	alias:     "aws_alb_listener_rule",
	durations: aws.Durations{Update: 2 * time.Second},
	resource: withActions("action", &resource{
		Rules: model.Rules{
			Replace: []string{"listener_arn"},
			Checks:  checks{"listener_arn": isARN, "priority": model.Between(1, 50000)},
		},
		needs:    []need{{argument: "listener_arn", typeName: "aws_lb_listener"}},
		check:    checkListenerRule,
		conflict: checkListenerRuleConflict,
	}),
}

func checkListenerRule(o *op) error {
	listener := find(o, "aws_lb_listener", o.Values.String("listener_arn"))
	o.Values.Fill(values{"arn": strings.Replace(listener.ID, ":listener/", ":listener-rule/", 1) + "/" + o.Sim.Hex(16)})
	return checkForwarding(o, listener.Attrs.String("load_balancer_arn"), o.Values.Blocks("action"))
}

func checkListenerRuleConflict(o *op) error {
	others := siblings(o, "aws_lb_listener_rule", "listener_arn")
	if !o.Config.Has("priority") && o.Prior == nil {
		highest := 0
		for _, other := range others {
			highest = max(highest, other.Attrs.Int("priority"))
		}
		o.Values.Set("priority", highest+1)
	}
	if slices.ContainsFunc(others, sameInt(o, "priority")) {
		return aws.Refuse("PriorityInUse", "Priority '%d' is currently in use", o.Values.Int("priority"))
	}
	return nil
}
