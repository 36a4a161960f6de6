package awsprovider

import (
	"slices"
	"strconv"
	"strings"

	"github.com/tfdojo/tfdojo/internal/sim/attrs"
	"github.com/tfdojo/tfdojo/internal/sim/aws"
	"github.com/tfdojo/tfdojo/internal/sim/providers/model"
)

// forwarders finds whatever sends requests to a target group.
var forwarders = []use{
	{"aws_lb_listener", "default_action.target_group_arn"}, {"aws_lb_listener", "default_action.forward.target_group.arn"},
	{"aws_lb_listener_rule", "action.target_group_arn"}, {"aws_lb_listener_rule", "action.forward.target_group.arn"},
}

func listeners() map[string]*resource {
	return map[string]*resource{"aws_lb_listener": listener(), "aws_lb_listener_rule": listenerRule()}
}

func listener() *resource {
	return withActions("default_action", &resource{
		Rules: model.Rules{
			Replace: "load_balancer_arn", ComputedBlocks: "mutual_authentication", Normal: upperCase,
			Checks: checks{"load_balancer_arn": isARN, "certificate_arn": isARN, "port": model.Between(1, 65535), "protocol": model.OneOfAnyCase(protocols)},
		},
		id: "$arn", needs: []need{{"load_balancer_arn", "aws_lb", "LoadBalancerNotFound"}}, owns: []use{{"aws_lb_listener_rule", "listener_arn"}},
		check: func(o *op) error {
			balancer := o.Values.String("load_balancer_arn")
			protocol := "HTTP"
			if o.Values.Has("certificate_arn") {
				protocol = "HTTPS"
			}
			o.Values.Fill(values{"protocol": protocol, "arn": strings.Replace(balancer, ":loadbalancer/", ":listener/", 1) + "/" + o.Sim.Hex(16)})
			if o.Values.String("protocol") == "HTTPS" && !o.Values.Has("certificate_arn") {
				return aws.Refuse("ValidationError", "A certificate must be specified for HTTPS listeners")
			}
			if err := required(o, "port"); err != nil {
				return err
			}
			return checkForwarding(o, balancer, o.Values.Blocks("default_action"))
		},
		conflict: func(o *op) error {
			if slices.ContainsFunc(siblings(o, "aws_lb_listener", "load_balancer_arn"), sameInt(o, "port")) {
				return aws.Refuse("DuplicateListener", "A listener already exists on port %d of this load balancer", o.Values.Int("port"))
			}
			return nil
		},
	})
}

func sameInt(o *op, name string) func(*aws.Object) bool {
	return func(other *aws.Object) bool { return other.Attrs.Int(name) == o.Values.Int(name) }
}

func listenerRule() *resource {
	return withActions("action", &resource{
		Rules: model.Rules{Replace: "listener_arn", Checks: checks{"listener_arn": isARN, "priority": model.Between(1, 50000)}},
		id:    "$arn", needs: []need{{"listener_arn", "aws_lb_listener", "ListenerNotFound"}},
		check: func(o *op) error {
			listener := find(o, "aws_lb_listener", o.Values.String("listener_arn"))
			o.Values.Fill(values{"arn": strings.Replace(listener.ID, ":listener/", ":listener-rule/", 1) + "/" + o.Sim.Hex(16)})
			return checkForwarding(o, listener.Attrs.String("load_balancer_arn"), o.Values.Blocks("action"))
		},
		conflict: func(o *op) error {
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
		},
	})
}

// withActions adds the rules of the action blocks, which listeners and their rules share.
func withActions(block string, r *resource) *resource {
	r.Defaults = values{}
	for name, value := range (values{
		"forward.target_group.weight": 1, "forward.stickiness.enabled": false,
		"redirect.host": "#{host}", "redirect.path": "/#{path}", "redirect.port": "#{port}", "redirect.protocol": "#{protocol}", "redirect.query": "#{query}",
	}) {
		r.Defaults[block+"."+name] = value
	}
	for name, check := range (checks{
		"type":             model.OneOfAnyCase("forward authenticate-oidc authenticate-cognito redirect fixed-response jwt-validation"),
		"target_group_arn": isARN, "forward.target_group.arn": isARN, "forward.target_group.weight": model.Between(0, 999),
		"forward.stickiness.duration": model.Between(1, 604800), "redirect.status_code": model.OneOf("HTTP_301 HTTP_302"),
		"fixed_response.content_type": model.OneOf("text/plain text/css text/html application/javascript application/json"),
		"fixed_response.status_code":  model.Matches(`^[245]\d\d$`, "be a 2xx, 4xx or 5xx status"),
	}) {
		r.Checks[block+"."+name] = check
	}
	r.plan = func(o *op) error {
		for i, action := range o.Config.Blocks(block) {
			if err := checkAction(block+"."+strconv.Itoa(i), action); err != nil {
				return err
			}
		}
		return nil
	}
	check := r.check
	r.check = func(o *op) error {
		for i, action := range o.Values.Blocks(block) {
			action.Fill(values{"order": i + 1})
		}
		return check(o)
	}
	return r
}

func checkAction(at string, action values) error {
	const heading = "Invalid Attribute Combination"
	kind := strings.ToLower(action.String("type"))
	single := action.String("target_group_arn")
	if kind != "forward" {
		if needed := strings.ReplaceAll(kind, "-", "_"); kind != "" && !action.Has(needed) {
			return model.Faultf("", heading, "%s has the type %q, so it needs a %s block.", at, kind, needed)
		}
		return nil
	}
	if !action.Has("target_group_arn") && !action.Has("forward") {
		return model.Faultf("", heading, "%s forwards, so it needs target_group_arn or a forward block.", at)
	}
	for _, group := range action.Block("forward").Blocks("target_group") {
		if single != "" && group["arn"] != attrs.Unknown && group.String("arn") != single {
			return model.Faultf("", heading, "%s has both target_group_arn and a forward block that names another group. To use weights, remove target_group_arn.", at)
		}
	}
	return nil
}

func checkForwarding(o *op, balancer string, actions []values) error {
	for _, action := range actions {
		weighted := action.Find("forward.target_group.arn")
		for _, arn := range append(action.Strings("target_group_arn"), weighted...) {
			group := find(o, targetGroupType, arn)
			if group == nil {
				return aws.Refuse("TargetGroupNotFound", "The target group '%s' does not exist", arn)
			}
			if vpc := group.Attrs.String("vpc_id"); vpc != "" && vpc != find(o, "aws_lb", balancer).Attrs.String("vpc_id") {
				return aws.Refuse("InvalidConfigurationRequest", "The target group '%s' is in a different VPC than the load balancer", arn)
			}
			if slices.ContainsFunc(balancersOf(o, arn), func(other string) bool { return other != balancer }) {
				return aws.Refuse("TargetGroupAssociationLimit", "The target group '%s' cannot be associated with more than one load balancer", arn)
			}
			if len(weighted) > 1 && group.Attrs.Block("stickiness").Bool("enabled") && !action.Block("forward").Block("stickiness").Bool("enabled") {
				return aws.Refuse("InvalidLoadBalancerAction", "You must enable group stickiness on a rule if you enabled target stickiness on one of its target groups")
			}
		}
	}
	return nil
}

// balancersOf lists the load balancers that send requests to a target group.
func balancersOf(o *op, group string) []string {
	arns := []string{}
	for _, u := range forwarders {
		for _, user := range where(o, u.typeName, u.attribute, group) {
			if listener := find(o, "aws_lb_listener", user.Attrs.String("listener_arn")); listener != nil {
				user = listener
			}
			arns = append(arns, user.Attrs.Strings("load_balancer_arn")...)
		}
	}
	slices.Sort(arns)
	return slices.Compact(arns)
}
