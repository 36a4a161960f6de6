package awsprovider

import (
	"strings"

	"github.com/tfdojo/tfdojo/internal/sim/aws"
	"github.com/tfdojo/tfdojo/internal/sim/providers/model"
)

var awsLBTargetGroupAttachment = awsType{
	name:  "aws_lb_target_group_attachment",
	alias: "aws_alb_target_group_attachment",
	resource: &resource{
		Rules:     model.Rules{ReplaceAll: true},
		id:        "$target_group_arn-$hex",
		importing: importNotSimulated,
		needs:     []need{{argument: "target_group_arn", typeName: "aws_lb_target_group"}},
		check:     checkTargetAttachment,
		afterRead: refreshTargetAttachment,
	},
}

func checkTargetAttachment(o *op) error {
	return o.Client.CheckTarget(find(o, "aws_lb_target_group", o.Values.String("target_group_arn")),
		o.Values.String("target_id"))
}

func refreshTargetAttachment(o *op, _ *aws.Object) {
	if id := o.Values.String("target_id"); strings.HasPrefix(id, "i-") && find(o, "aws_instance", id) == nil {
		o.Values = nil
	}
}
