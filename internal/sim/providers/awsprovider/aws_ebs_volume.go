package awsprovider

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/tfdojo/tfdojo/internal/sim/aws"
	"github.com/tfdojo/tfdojo/internal/sim/aws/awscli"
	"github.com/tfdojo/tfdojo/internal/sim/providers/model"
)

var awsEBSVolume = awsType{
	name:      "aws_ebs_volume",
	idPrefix:  "vol",
	notFound:  "InvalidVolume.NotFound",
	durations: aws.Durations{Create: 10 * time.Second, Update: 5 * time.Second, Delete: 10 * time.Second},
	filters: aws.Filters{
		"availability-zone": {Attribute: "availability_zone"},
		"encrypted":         {Attribute: "encrypted"},
		"size":              {Attribute: "size"},
		"volume-id":         {Attribute: "id"},
		"volume-type":       {Attribute: "type"},
	},
	resource: &resource{
		Rules: model.Rules{
			Defaults: values{"final_snapshot": false},
			Replace: []string{
				"availability_zone", "encrypted", "kms_key_id", "multi_attach_enabled", "outpost_arn",
				"snapshot_id",
			},
			AtLeastOne: [][]string{{"size", "snapshot_id"}},
		},
		arn:           "arn:aws:ec2:$region:$account:volume/$id",
		reported:      values{"create_time": template("$now")},
		local:         []string{"final_snapshot"},
		notSimulated:  []string{"snapshot_id", "multi_attach_enabled"},
		usedBy:        []reference{{"aws_volume_attachment", "volume_id"}},
		inUseCode:     "VolumeInUse",
		deleteTimeout: 10 * time.Minute,
		check:         checkVolume,
	},
	describe: &awscli.Listing{
		Command:  "ec2 describe-volumes",
		Key:      "Volumes",
		IDOption: "volume-ids",
		Fields: awscli.Fields{
			"VolumeId":         "id",
			"Size":             "size",
			"VolumeType":       "type",
			"AvailabilityZone": "availability_zone",
			"Encrypted":        "encrypted",
		},
		Derived: describeVolume,
	},
}

var volumeTypes = []string{"standard", "io1", "io2", "gp2", "sc1", "st1", "gp3"}

func checkVolume(o *op) error {
	kind := cmp.Or(o.Values.String("type"), "gp2")
	if !slices.Contains(volumeTypes, kind) {
		return aws.Refuse("InvalidParameterValue", "%q is not a volume type. Choose one of: %s", kind,
			strings.Join(volumeTypes, " "))
	}
	o.Values.Fill(aws.VolumeSpeed(kind, o.Values.Int("size")).With(values{"type": kind}))
	if err := checkZone(o, o.Values.String("availability_zone")); err != nil {
		return err
	}
	return checkResize(o.Prior.Int("size"), o.Values.Int("size"))
}

func describeVolume(account *aws.Cloud, volume *aws.Object) awscli.Object {
	attachments := account.Where("aws_volume_attachment", "volume_id", volume.ID)
	state := "available"
	if len(attachments) > 0 {
		state = "in-use"
	}
	fields := awscli.Fields{"InstanceId": "instance_id", "Device": "device_name"}
	shown := awscli.Each(attachments, func(attachment *aws.Object) awscli.Object { return fields.Of(attachment.Attrs) })
	return awscli.Object{"State": state, "Attachments": shown}
}
