package awsprovider

import (
	"time"

	"github.com/tfdojo/tfdojo/internal/sim/aws"
	"github.com/tfdojo/tfdojo/internal/sim/providers/model"
)

var awsVolumeAttachment = awsType{
	name:      "aws_volume_attachment",
	durations: aws.Durations{Create: 20 * time.Second, Delete: 10 * time.Second},
	resource: &resource{
		Rules:    model.Rules{Replace: []string{"device_name", "instance_id", "volume_id"}},
		id:       "vai-$hex",
		importID: "$device_name:$volume_id:$instance_id",
		local:    []string{"force_detach", "skip_destroy", "stop_instance_before_detaching"},
		needs: []need{
			{argument: "instance_id", typeName: "aws_instance"},
			{argument: "volume_id", typeName: "aws_ebs_volume"},
		},
		check:        checkAttachment,
		beforeDelete: detachVolume,
	},
}

func checkAttachment(o *op) error {
	if o.Prior != nil {
		return nil
	}
	volume := find(o, "aws_ebs_volume", o.Values.String("volume_id"))
	instance := find(o, "aws_instance", o.Values.String("instance_id"))
	if volume.Attrs["availability_zone"] != instance.Attrs["availability_zone"] {
		return aws.Refuse("InvalidVolume.ZoneMismatch",
			"The volume '%s' is not in the same availability zone as instance '%s'", volume.ID, instance.ID)
	}
	if o.Client.First(o.Type, "volume_id", volume.ID) != nil {
		return aws.Refuse("VolumeInUse", "%s is already attached to an instance", volume.ID)
	}
	for _, other := range where(o, o.Type, "instance_id", instance.ID) {
		if other.Attrs["device_name"] == o.Values["device_name"] {
			return aws.Refuse("InvalidParameterValue", "Attachment point %s is already in use",
				o.Values.String("device_name"))
		}
	}
	return nil
}

func detachVolume(o *op, _ *aws.Object) error {
	instance := find(o, "aws_instance", o.Prior.String("instance_id"))
	if instance != nil && o.Prior.Bool("stop_instance_before_detaching") {
		return moveTo(o, instance, aws.Stopped)
	}
	return nil
}
