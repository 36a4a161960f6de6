package awsprovider

import (
	"cmp"
	"slices"
	"time"

	"github.com/tfdojo/tfdojo/internal/sim/aws"
	"github.com/tfdojo/tfdojo/internal/sim/providers/model"
)

func volumes() map[string]*resource {
	return map[string]*resource{
		"aws_ebs_volume": {
			Rules: model.Rules{
				Defaults:   values{"final_snapshot": false},
				Replace:    "availability_zone encrypted kms_key_id multi_attach_enabled outpost_arn snapshot_id",
				AtLeastOne: []string{"size snapshot_id"},
			},
			id: "vol-$ec2", arn: "ec2:$region:$account:volume/$id", given: values{"create_time": "$now"},
			local: "final_snapshot", lacking: "snapshot_id multi_attach_enabled",
			usedBy: []use{{"aws_volume_attachment", "volume_id"}}, inUse: "VolumeInUse", patience: 10 * time.Minute,
			check: checkVolume,
		},
		"aws_volume_attachment": {
			Rules: model.Rules{Replace: "device_name instance_id volume_id"},
			id:    "vai-$hex", importID: "$device_name:$volume_id:$instance_id", local: "force_detach skip_destroy stop_instance_before_detaching",
			needs: []need{needsInstance, {"volume_id", "aws_ebs_volume", "InvalidVolume.NotFound"}},
			check: checkAttachment, remove: detachVolume,
		},
	}
}

func checkVolume(o *op) error {
	kind := cmp.Or(o.Values.String("type"), "gp2")
	if !model.Listed(volumeTypes, kind) {
		return aws.Refuse("InvalidParameterValue", "%q is not a volume type. Choose one of: %s", kind, volumeTypes)
	}
	o.Values.Fill(aws.VolumeSpeed(kind, o.Values.Int("size")).With(values{"type": kind}))
	return cmp.Or(checkZone(o, o.Values.String("availability_zone")), checkResize(o.Prior.Int("size"), o.Values.Int("size")))
}

func checkResize(from, to int) error {
	if to < from {
		return aws.Refuse("InvalidParameterValue", "Storage can grow but not shrink, and this is %d GB now", from)
	}
	return nil
}

func checkZone(o *op, zone string) error {
	if zones := aws.Zones(region(o)); !slices.Contains(zones, zone) {
		return aws.Refuse("InvalidParameterValue", "Value (%s) for parameter availabilityZone is invalid. The zones of %s are %v.", zone, region(o), zones)
	}
	return nil
}

func checkAttachment(o *op) error {
	if o.Prior != nil {
		return nil
	}
	volume := find(o, "aws_ebs_volume", o.Values.String("volume_id"))
	instance := find(o, "aws_instance", o.Values.String("instance_id"))
	if volume.Attrs["availability_zone"] != instance.Attrs["availability_zone"] {
		return aws.Refuse("InvalidVolume.ZoneMismatch", "The volume '%s' is not in the same availability zone as instance '%s'", volume.ID, instance.ID)
	}
	if o.Client.First(o.Type, "volume_id", volume.ID) != nil {
		return aws.Refuse("VolumeInUse", "%s is already attached to an instance", volume.ID)
	}
	for _, other := range where(o, o.Type, "instance_id", instance.ID) {
		if other.Attrs["device_name"] == o.Values["device_name"] {
			return aws.Refuse("InvalidParameterValue", "Attachment point %s is already in use", o.Values.String("device_name"))
		}
	}
	return nil
}

func detachVolume(o *op, _ *aws.Object) error {
	if instance := find(o, "aws_instance", o.Prior.String("instance_id")); instance != nil && o.Prior.Bool("stop_instance_before_detaching") {
		return moveTo(o, instance, aws.Stopped)
	}
	return nil
}
