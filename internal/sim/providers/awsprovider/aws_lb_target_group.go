package awsprovider

import (
	"strings"
	"time"

	"github.com/tfdojo/tfdojo/internal/sim/aws"
	"github.com/tfdojo/tfdojo/internal/sim/aws/awscli"
	"github.com/tfdojo/tfdojo/internal/sim/providers/model"
)

var awsLBTargetGroup = awsType{
	name:     "aws_lb_target_group",
	alias:    "aws_alb_target_group",
	notFound: "TargetGroupNotFound",
	resource: &resource{
		Rules: model.Rules{
			Defaults: values{
				"deregistration_delay":               "300",
				"lambda_multi_value_headers_enabled": false,
				"proxy_protocol_v2":                  false,
				"slow_start":                         0,
				"target_type":                        "instance",
				"health_check.enabled":               true,
				"health_check.healthy_threshold":     3,
				"health_check.unhealthy_threshold":   3,
				"health_check.interval":              30,
				"health_check.port":                  "traffic-port",
				"health_check.protocol":              "HTTP",
				"stickiness.enabled":                 true,
				"stickiness.cookie_duration":         86400,
			},
			Replace: []string{
				"ip_address_type", "name", "port", "protocol", "protocol_version", "target_control_port",
				"target_type", "vpc_id",
			},
			ComputedBlocks: []string{
				"health_check", "stickiness", "target_failover", "target_group_health", "target_health_state",
			},
			Normal: map[string]func(string) string{
				"protocol":              strings.ToUpper,
				"health_check.protocol": strings.ToUpper,
			},
			Checks: checks{
				"name":                             balancerName,
				"name_prefix":                      balancerPrefix,
				"port":                             model.Between(1, 65535),
				"protocol":                         isProtocol,
				"target_type":                      model.OneOf("instance", "ip", "lambda", "alb"),
				"deregistration_delay":             model.OrEmpty(model.Between(0, 3600)),
				"health_check.healthy_threshold":   model.Between(2, 10),
				"health_check.unhealthy_threshold": model.Between(2, 10),
				"health_check.interval":            model.Between(5, 300),
				"health_check.timeout":             model.Between(2, 120),
				"health_check.path":                model.OrEmpty(model.Matches(`^/`, "begin with a /")),
				"stickiness.cookie_duration":       model.Between(0, 604800),
				"stickiness.type": model.OneOf("lb_cookie", "app_cookie", "source_ip",
					"source_ip_dest_ip", "source_ip_dest_ip_proto"),
			},
		},
		arn: "arn:aws:elasticloadbalancing:$region:$account:$arn_suffix",
		reported: values{
			"ip_address_type":                   "ipv4",
			"protocol_version":                  "HTTP1",
			"load_balancing_algorithm_type":     "round_robin",
			"load_balancing_anomaly_mitigation": "off",
			"load_balancing_cross_zone_enabled": "use_load_balancer_configuration",
		},
		name:          "name",
		namePrefix:    "tf-",
		duplicateCode: "DuplicateTargetGroupName",
		needs:         []need{{argument: "vpc_id", typeName: "aws_vpc", code: "ValidationError"}},
		usedBy:        forwarders,
		inUseCode:     "ResourceInUse",
		deleteTimeout: 2 * time.Minute,
		owns:          []reference{{"aws_lb_target_group_attachment", "target_group_arn"}},
		plan:          planTargetGroup,
		check:         checkTargetGroup,
		afterRead:     refreshTargetGroup,
	},
	describe: &awscli.Listing{
		Command: "elbv2 describe-target-groups",
		Key:     "TargetGroups",
		Selectors: []awscli.Selector{
			{Option: "names", Attribute: "name"},
			{Option: "target-group-arns", Attribute: "id"},
		},
		Fields: awscli.Fields{
			"TargetGroupArn":  "id",
			"TargetGroupName": "name",
			"Port":            "port",
			"Protocol":        "protocol",
			"VpcId":           "vpc_id",
			"TargetType":      "target_type",
		},
	},
}

func planTargetGroup(o *op) error {
	for _, name := range []string{"port", "protocol", "vpc_id"} {
		if kind := o.Values.String("target_type"); kind != "lambda" && kind != "" && !o.Config.Has(name) {
			return model.Faultf("", "Invalid Attribute Combination", "%s must be set when target_type is %q.", name,
				kind)
		}
	}
	return nil
}

func refreshTargetGroup(o *op, group *aws.Object) {
	o.Values.Set("load_balancer_arns", balancersOf(o, group.ID))
}

func checkTargetGroup(o *op) error {
	o.Values.Fill(values{
		"arn_suffix": "targetgroup/" + o.Values.String("name") + "/" + o.Sim.Hex(16),
		"stickiness": []values{{"enabled": false, "type": "lb_cookie", "cookie_duration": 86400}},
		"health_check": []values{{
			"enabled":             true,
			"healthy_threshold":   5,
			"unhealthy_threshold": 2,
			"interval":            30,
			"port":                "traffic-port",
			"protocol":            o.Values["protocol"],
		}},
	})
	health := o.Values.Block("health_check").With(nil)
	if strings.HasPrefix(health.String("protocol"), "HTTP") {
		health.Fill(values{"path": "/", "matcher": "200", "timeout": 5})
	}
	health.Fill(values{"timeout": 10})
	if health.Int("timeout") >= health.Int("interval") {
		return aws.Refuse("ValidationError",
			"Health check interval must be greater than the timeout, which is %d seconds.", health.Int("timeout"))
	}
	o.Values.Set("health_check", []values{health})
	return nil
}
