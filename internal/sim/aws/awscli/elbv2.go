package awscli

import "github.com/tfdojo/tfdojo/internal/sim/aws"

var elbOperations = operations{
	"elbv2 modify-listener": {
		Options: []Option{Valued("listener-arn").Required(), Multiple("default-actions").Required()},
		Run:     modifyListener,
	},
	"elbv2 register-targets":   changeTargets(registerTarget),
	"elbv2 deregister-targets": changeTargets(deregisterTarget),
}

func modifyListener(c *Call) (any, error) {
	listener, err := c.Find("aws_lb_listener", c.Value("listener-arn"))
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
		action.Set("forward", []aws.Attrs{{"target_group": Each(groups, weightedGroup)}})
	}
	for _, arn := range append(action.Find("forward.target_group.arn"), action.Strings("target_group_arn")...) {
		if c.Cloud.Get("aws_lb_target_group", arn) == nil {
			return nil, aws.Refuse(c.Cloud.NotFound("aws_lb_target_group"), "The target group '%s' does not exist", arn)
		}
	}
	err = c.Cloud.Update(listener, aws.Attrs{"default_action": []aws.Attrs{action}})
	listener = c.Cloud.Current(listener)
	return Object{"Listeners": []Object{withTags(c.show(listener), listener)}}, err
}

func weightedGroup(group aws.Attrs) aws.Attrs {
	weight := 1
	if _, given := group["Weight"]; given {
		weight = group.Int("Weight")
	}
	return aws.Attrs{"arn": group["TargetGroupArn"], "weight": weight}
}

func changeTargets(change func(c *Call, group *aws.Object, target aws.Attrs) error) Operation {
	return Operation{
		Options: []Option{Valued("target-group-arn").Required(), Multiple("targets").Required()},
		Run: func(c *Call) (any, error) {
			group, err := c.Find("aws_lb_target_group", c.Value("target-group-arn"))
			if err != nil {
				return nil, err
			}
			targets, err := c.Structures("targets")
			if err != nil {
				return nil, err
			}
			for _, target := range targets {
				if err := change(c, group, target); err != nil {
					return nil, err
				}
			}
			return nil, nil
		},
	}
}

// attachmentOf returns what registers a target with a group, or nil.
func attachmentOf(c *Call, group *aws.Object, target aws.Attrs) *aws.Object {
	for _, attachment := range c.Cloud.Where("aws_lb_target_group_attachment", "target_id", target.String("Id")) {
		if attachment.Attrs["target_group_arn"] == group.ID {
			return attachment
		}
	}
	return nil
}

func registerTarget(c *Call, group *aws.Object, target aws.Attrs) error {
	id := target.String("Id")
	if err := c.Cloud.CheckTarget(group, id); err != nil {
		return err
	}
	if attachmentOf(c, group, target) != nil {
		return nil
	}
	values := aws.Attrs{"target_group_arn": group.ID, "target_id": id, "region": c.Region}
	if target.Has("Port") {
		values["port"] = target.Int("Port")
	}
	_, err := c.Cloud.Put(aws.Object{
		Type:   "aws_lb_target_group_attachment",
		ID:     group.ID + "-" + id,
		Region: c.Region,
		Attrs:  values,
	})
	return err
}

func deregisterTarget(c *Call, group *aws.Object, target aws.Attrs) error {
	return c.Cloud.Remove(attachmentOf(c, group, target))
}
