package awsprovider

import (
	"slices"

	"github.com/tfdojo/tfdojo/internal/sim/aws"
	"github.com/tfdojo/tfdojo/internal/sim/providers/model"
)

var awsAutoScalingAttachment = awsType{
	name:    "aws_autoscaling_attachment",
	retired: map[string]int{"alb_target_group_arn": 5},
	resource: &resource{
		Rules: model.Rules{
			ReplaceAll: true,
			ExactlyOne: [][]string{{"elb", "lb_target_group_arn"}},
		},
		id:           "$autoscaling_group_name-$hex",
		importing:    notImportable,
		notSimulated: []string{"elb"},
		needs: []need{
			{argument: "autoscaling_group_name", typeName: "aws_autoscaling_group"},
			{argument: "lb_target_group_arn", typeName: "aws_lb_target_group", code: "ValidationError"},
		},
		afterWrite:   attachTargetGroup,
		afterRead:    refreshScalingAttachment,
		beforeDelete: detachTargetGroup,
	},
}

func refreshScalingAttachment(o *op, _ *aws.Object) {
	group := attachedGroup(o)
	arn := o.Values.String("lb_target_group_arn")
	if group == nil || !slices.Contains(group.Attrs.Strings("target_group_arns"), arn) {
		o.Values = nil
	}
}

func attachedGroup(o *op) *aws.Object {
	return find(o, "aws_autoscaling_group", o.Values.String("autoscaling_group_name"))
}

func attachTargetGroup(o *op, _ *aws.Object) error {
	return setTargetGroups(o, o.Values.String("lb_target_group_arn"))
}

func detachTargetGroup(o *op, _ *aws.Object) error { return setTargetGroups(o) }

// setTargetGroups gives the group the target groups that it has from elsewhere, and then those in own.
func setTargetGroups(o *op, own ...string) error {
	group := attachedGroup(o)
	if group == nil {
		return nil
	}
	arn := o.Values.String("lb_target_group_arn")
	others := slices.DeleteFunc(group.Attrs.Strings("target_group_arns"), func(other string) bool {
		return other == arn
	})
	return o.Client.Update(group, values{"target_group_arns": append(others, own...)})
}
