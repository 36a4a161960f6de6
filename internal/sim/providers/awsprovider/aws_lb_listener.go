package awsprovider

import (
	"slices"
	"strings"
	"time"

	"github.com/tfdojo/tfdojo/internal/sim/aws"
	"github.com/tfdojo/tfdojo/internal/sim/aws/awscli"
	"github.com/tfdojo/tfdojo/internal/sim/providers/model"
)

var awsLBListener = awsType{
	name:      "aws_lb_listener",
	alias:     "aws_alb_listener",
	notFound:  "ListenerNotFound",
	durations: aws.Durations{Update: 2 * time.Second},
	resource: withActions("default_action", &resource{
		Rules: model.Rules{
			Replace:        []string{"load_balancer_arn"},
			ComputedBlocks: []string{"mutual_authentication"},
			Normal:         map[string]func(string) string{"protocol": strings.ToUpper},
			Checks: checks{
				"load_balancer_arn": isARN,
				"certificate_arn":   isARN,
				"port":              model.Between(1, 65535),
				"protocol":          isProtocol,
			},
		},
		needs:    []need{{argument: "load_balancer_arn", typeName: "aws_lb"}},
		owns:     []reference{{"aws_lb_listener_rule", "listener_arn"}},
		check:    checkListener,
		conflict: checkListenerConflict,
	}),
	describe: &awscli.Listing{
		Command: "elbv2 describe-listeners",
		Key:     "Listeners",
		Selectors: []awscli.Selector{
			{Option: "load-balancer-arn", Attribute: "load_balancer_arn"},
			{Option: "listener-arns", Attribute: "id"},
		},
		SkipMissing: true,
		Fields: awscli.Fields{
			"ListenerArn":     "id",
			"LoadBalancerArn": "load_balancer_arn",
			"Port":            "port",
			"Protocol":        "protocol",
		},
		Derived: describeListener,
	},
}

func checkListener(o *op) error {
	balancer := o.Values.String("load_balancer_arn")
	protocol := "HTTP"
	if o.Values.Has("certificate_arn") {
		protocol = "HTTPS"
	}
	o.Values.Fill(values{
		"protocol": protocol,
		"arn":      strings.Replace(balancer, ":loadbalancer/", ":listener/", 1) + "/" + o.Sim.Hex(16),
	})
	if o.Values.String("protocol") == "HTTPS" && !o.Values.Has("certificate_arn") {
		return aws.Refuse("ValidationError", "A certificate must be specified for HTTPS listeners")
	}
	if err := required(o, "port"); err != nil {
		return err
	}
	return checkForwarding(o, balancer, o.Values.Blocks("default_action"))
}

func checkListenerConflict(o *op) error {
	if slices.ContainsFunc(siblings(o, "aws_lb_listener", "load_balancer_arn"), sameInt(o, "port")) {
		return aws.Refuse("DuplicateListener",
			"A listener already exists on port %d of this load balancer", o.Values.Int("port"))
	}
	return nil
}

func describeListener(_ *aws.Cloud, listener *aws.Object) awscli.Object {
	return awscli.Object{"DefaultActions": awscli.Each(listener.Attrs.Blocks("default_action"), describeAction)}
}

func describeAction(action values) awscli.Object {
	shown := awscli.Fields{"Type": "type", "TargetGroupArn": "target_group_arn"}.Of(action)
	groups := action.Block("forward").Blocks("target_group")
	if arn := action.String("target_group_arn"); arn != "" && len(groups) == 0 {
		groups = []values{{"arn": arn, "weight": 1}}
	}
	if len(groups) > 0 {
		fields := awscli.Fields{"TargetGroupArn": "arn", "Weight": "weight"}
		shown["ForwardConfig"] = awscli.Object{"TargetGroups": awscli.Each(groups, fields.Of)}
	}
	return shown
}
