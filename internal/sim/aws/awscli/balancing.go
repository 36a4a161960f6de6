package awscli

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tfdojo/tfdojo/internal/sim/aws"
)

const scalingType, targetsType = "aws_autoscaling_group", "aws_lb_target_group_attachment"

func balancing() map[string]Operation {
	return map[string]Operation{
		"elbv2 describe-load-balancers": listing("aws_lb", "LoadBalancers", "LoadBalancerNotFound", "names=name load-balancer-arns=id",
			showing("LoadBalancerArn=id LoadBalancerName=name DNSName=dns_name Type=load_balancer_type VpcId=vpc_id SecurityGroups=security_groups")),
		"elbv2 describe-target-groups": listing("aws_lb_target_group", "TargetGroups", "TargetGroupNotFound", "names=name target-group-arns=id",
			showing("TargetGroupArn=id TargetGroupName=name Port=port Protocol=protocol VpcId=vpc_id TargetType=target_type")),
		"elbv2 describe-listeners": listing("aws_lb_listener", "Listeners", "", "load-balancer-arn=load_balancer_arn listener-arns=id", showListener),
		"elbv2 modify-listener":    {Flags: "listener-arn=! default-actions*!", Run: modifyListener},
		"elbv2 register-targets":   changeTargets(registerTarget),
		"elbv2 deregister-targets": changeTargets(func(c *Call, _ aws.Attrs, registered []*aws.Object) error {
			return c.Cloud.Remove(append(registered, nil)[0])
		}),
		"autoscaling describe-auto-scaling-groups": listing(scalingType, "AutoScalingGroups", "", "auto-scaling-group-names=id", showScaling),
		"autoscaling set-desired-capacity":         {Flags: "auto-scaling-group-name=! desired-capacity=!", Run: resize},
		"autoscaling update-auto-scaling-group":    {Flags: "auto-scaling-group-name=! desired-capacity= min-size= max-size=", Run: resize},
	}
}

// listing describes the objects of a type that its options choose, which are given as
// option=attribute. If missing is set, it is the error code for a value that matches nothing.
func listing(typeName, key, missing, options string, show func(*Call, *aws.Object) object) Operation {
	var flags string
	for pair := range strings.FieldsSeq(options) {
		option, _, _ := strings.Cut(pair, "=")
		flags += option + "* "
	}
	return Operation{Flags: flags, Run: func(c *Call) (any, error) {
		found := aws.In(c.Region, c.Cloud.List(typeName))
		for pair := range strings.FieldsSeq(options) {
			if option, attribute, _ := strings.Cut(pair, "="); c.Has(option) {
				found = slices.DeleteFunc(found, func(o *aws.Object) bool { return !slices.Contains(c.Values(option), o.Attrs.String(attribute)) })
				if missing != "" && len(found) < len(c.Values(option)) {
					return nil, aws.Refuse(missing, "One or more of %v was not found", c.Values(option))
				}
			}
		}
		return object{key: each(found, func(o *aws.Object) object {
			shown := show(c, o)
			delete(shown, "Tags")
			return shown
		})}, nil
	}}
}

func showListener(_ *Call, listener *aws.Object) object {
	shown := fields(listener.Attrs, "ListenerArn=id LoadBalancerArn=load_balancer_arn Port=port Protocol=protocol")
	shown["DefaultActions"] = each(listener.Attrs.Blocks("default_action"), func(action aws.Attrs) object {
		one := fields(action, "Type=type TargetGroupArn=target_group_arn")
		groups := action.Block("forward").Blocks("target_group")
		if arn := action.String("target_group_arn"); arn != "" && len(groups) == 0 {
			groups = []aws.Attrs{{"arn": arn, "weight": 1}}
		}
		if len(groups) > 0 {
			one["ForwardConfig"] = object{"TargetGroups": each(groups, func(group aws.Attrs) object { return fields(group, "TargetGroupArn=arn Weight=weight") })}
		}
		return one
	})
	return shown
}

func modifyListener(c *Call) (any, error) {
	listener, err := c.Find("aws_lb_listener", c.Value("listener-arn"), "ListenerNotFound")
	if err != nil {
		return nil, err
	}
	given, err := c.structure("default-actions")
	if err != nil {
		return nil, err
	}
	if given.String("Type") != "forward" || given.Block("ForwardConfig").Has("TargetGroupStickinessConfig") {
		return nil, notSimulated("modify-listener with anything but a plain forward action")
	}
	action := aws.Attrs{"type": "forward", "order": 1, "target_group_arn": given["TargetGroupArn"]}
	if groups := given.Block("ForwardConfig").Blocks("TargetGroups"); len(groups) > 0 {
		action.Set("forward", []aws.Attrs{{"target_group": each(groups, func(group aws.Attrs) aws.Attrs {
			return aws.Attrs{"arn": group["TargetGroupArn"], "weight": aws.Attrs{"Weight": 1.0}.With(group).Int("Weight")}
		})}})
	}
	for _, arn := range append(action.Find("forward.target_group.arn"), action.Strings("target_group_arn")...) {
		if c.Cloud.Get("aws_lb_target_group", arn) == nil {
			return nil, aws.Refuse("TargetGroupNotFound", "The target group '%s' does not exist", arn)
		}
	}
	err = c.Cloud.Update(listener, aws.Attrs{"default_action": []aws.Attrs{action}})
	return object{"Listeners": []object{showListener(c, c.Cloud.Current(listener))}}, err
}

func changeTargets(change func(c *Call, target aws.Attrs, registered []*aws.Object) error) Operation {
	return Operation{Flags: "target-group-arn=! targets*!", Run: func(c *Call) (any, error) {
		group, err := c.Find("aws_lb_target_group", c.Value("target-group-arn"), "TargetGroupNotFound")
		if err != nil {
			return nil, err
		}
		targets, err := c.Structures("targets")
		for _, target := range targets {
			registered := slices.DeleteFunc(c.Cloud.Where(targetsType, "target_id", target.String("Id")), func(o *aws.Object) bool {
				return o.Attrs["target_group_arn"] != group.ID
			})
			if err := change(c, target, registered); err != nil {
				return nil, err
			}
		}
		return nil, err
	}}
}

func registerTarget(c *Call, target aws.Attrs, registered []*aws.Object) error {
	group := c.Value("target-group-arn")
	id := target.String("Id")
	if err := c.Cloud.CheckTarget(c.Cloud.Get("aws_lb_target_group", group), id); err != nil || len(registered) > 0 {
		return err
	}
	values := aws.Attrs{"target_group_arn": group, "target_id": id, "region": c.Region}
	if target.Has("Port") {
		values["port"] = target.Int("Port")
	}
	_, err := c.Cloud.Put(aws.Object{Type: targetsType, ID: group + "-" + id, Region: c.Region, Attrs: values})
	return err
}

func showScaling(c *Call, group *aws.Object) object {
	shown := fields(group.Attrs, "AutoScalingGroupName=id MinSize=min_size MaxSize=max_size DesiredCapacity=desired_capacity TargetGroupARNs=target_group_arns")
	const template = "LaunchTemplateId=id LaunchTemplateName=name Version=version"
	shown["LaunchTemplate"] = fields(group.Attrs.Block("launch_template"), template)
	members := aws.In(c.Region, c.Cloud.Where("aws_instance", "tags_all.aws:autoscaling:groupName", group.ID))
	shown["Instances"] = each(members, func(instance *aws.Object) object {
		member := fields(instance.Attrs, "InstanceId=id InstanceType=instance_type AvailabilityZone=availability_zone")
		delete(member, "Tags")
		member["LaunchTemplate"] = fields(instance.Attrs.Block("launch_template"), template)
		member["LifecycleState"] = cmp.Or(map[string]string{aws.Pending: "Pending", aws.ShuttingDown: "Terminating"}[instance.Attrs.String("instance_state")], "InService")
		return member
	})
	return shown
}

func resize(c *Call) (any, error) {
	group, err := c.Find(scalingType, c.Value("auto-scaling-group-name"), "ValidationError")
	if err != nil {
		return nil, err
	}
	sizes := group.Attrs.Pick("min_size", "max_size", "desired_capacity")
	for _, attribute := range sizes.Keys() {
		if option := strings.ReplaceAll(attribute, "_", "-"); c.Has(option) {
			size, err := c.Int(option)
			if err != nil {
				return nil, err
			}
			sizes.Set(attribute, size)
		}
	}
	if err := aws.SettleCapacity(sizes, c.Has("desired-capacity")); err != nil {
		return nil, err
	}
	return nil, c.Cloud.Update(group, sizes)
}
