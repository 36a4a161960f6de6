package awsprovider

import (
	"strings"

	"github.com/tfdojo/tfdojo/internal/sim/aws"
	"github.com/tfdojo/tfdojo/internal/sim/providers/model"
)

const volumeTypes = "standard io1 io2 gp2 sc1 st1 gp3"

var needsInstance = need{"instance_id", "aws_instance", "InvalidInstanceID.NotFound"}

func instances() map[string]*resource {
	return map[string]*resource{"aws_instance": instance(), "aws_ec2_instance_state": instanceState(), "aws_key_pair": keyPair()}
}

func instance() *resource {
	return &resource{
		Rules: model.Rules{
			Defaults: values{
				"force_destroy": false, "get_password_data": false, "source_dest_check": true, "user_data_replace_on_change": false,
				"root_block_device.delete_on_termination": true, "ebs_block_device.delete_on_termination": true,
				"metadata_options.http_endpoint": "enabled", "metadata_options.http_protocol_ipv6": "disabled", "launch_template.version": "$Default",
			},
			Replace: `ami associate_public_ip_address availability_zone ebs_block_device ebs_optimized enclave_options ephemeral_block_device
				hibernation host_id host_resource_group_arn instance_market_options key_name launch_template network_interface placement_group
				placement_group_id placement_partition_number primary_network_interface private_ip secondary_network_interface security_groups
				subnet_id tenancy root_block_device.encrypted root_block_device.kms_key_id`,
			ComputedBlocks: `capacity_reservation_specification cpu_options ebs_block_device enclave_options ephemeral_block_device
				instance_market_options maintenance_options metadata_options network_interface primary_network_interface
				private_dns_name_options root_block_device secondary_network_interface`,
			Checks: checks{
				"user_data": model.Length(0, aws.MaxUserData), "user_data_base64": model.Base64, "tenancy": model.OneOf("default dedicated host"),
				"root_block_device.volume_type": model.OneOf(volumeTypes), "ebs_block_device.volume_type": model.OneOf(volumeTypes),
				"metadata_options.http_tokens": model.OneOf("optional required"), "metadata_options.http_endpoint": model.OneOf("disabled enabled"),
			},
			Conflicts:  []string{"user_data user_data_base64"},
			AtLeastOne: []string{"ami launch_template", "instance_type launch_template"},
		},
		local:   "force_destroy get_password_data user_data_replace_on_change volume_tags launch_template",
		lacking: "get_password_data network_interface primary_network_interface secondary_network_interface",
		plan:    planInstance, create: launchInstance, update: updateInstance,
		remove: func(o *op, instance *aws.Object) error {
			if o.Prior.Bool("force_destroy") {
				if err := o.Client.Update(instance, values{"disable_api_termination": false}); err != nil {
					return err
				}
			}
			err := o.Client.Terminate(instance)
			o.Client.Wait(instance)
			return err
		},
	}
}

func planInstance(o *op) error {
	if o.Values.Bool("user_data_replace_on_change") {
		o.Replace("user_data", "user_data_base64")
	}
	if o.Changed("user_data", "user_data_base64", "instance_type") {
		o.Forget("public_ip", "public_dns")
	}
	if o.Changed("instance_type") && aws.Architecture(o.Prior.String("instance_type")) != aws.Architecture(o.Values.String("instance_type")) {
		o.Replace("instance_type")
	}
	return nil
}

func launchInstance(o *op) (*aws.Object, error) {
	spec := known(o.Values)
	for _, group := range spec.Strings("security_groups") {
		if !spec.Has("subnet_id") && strings.HasPrefix(group, "sg-") {
			return nil, aws.Refuse("InvalidGroup.NotFound", "security_groups takes names, and no group is named '%s'. Put ids in vpc_security_group_ids.", group)
		}
	}
	for _, volume := range spec.Blocks("ebs_block_device") {
		volume.Fill(values{"volume_id": o.Client.NewID("vol"), "volume_type": "gp2"})
	}
	spec.Fill(values{"metadata_options": []values{{"http_endpoint": "enabled", "http_protocol_ipv6": "disabled"}}})
	spec.Block("metadata_options").Fill(metadataDefaults(o.Client.Image(spec.String("ami"))))
	instance, err := o.Client.Launch(region(o), o.Address, spec)
	if err != nil {
		return nil, err
	}
	if template := o.Values.Block("launch_template"); template != nil {
		template.Fill(instance.Attrs.Block("launch_template"))
	}
	o.Client.Wait(instance)
	return instance, nil
}

// metadataDefaults gives the metadata options that an image asks for. Newer ones require tokens.
func metadataDefaults(image *aws.Image) values {
	if image != nil && (image.Release == "2023" || image.Release == "24.04") {
		return values{"http_tokens": "required", "http_put_response_hop_limit": 2, "instance_metadata_tags": "disabled"}
	}
	return values{"http_tokens": "optional", "http_put_response_hop_limit": 1, "instance_metadata_tags": "disabled"}
}

func updateInstance(o *op, instance *aws.Object) error {
	if profile := o.Values.String("iam_instance_profile"); o.Changed("iam_instance_profile") && find(o, "aws_iam_instance_profile", profile) == nil {
		return aws.Refuse("InvalidParameterValue", "Value (%s) for parameter iamInstanceProfile.name is invalid. Invalid IAM Instance Profile name", profile)
	}
	if err := checkResize(o.Prior.Block("root_block_device").Int("volume_size"), o.Values.Block("root_block_device").Int("volume_size")); err != nil {
		return err
	}
	if o.Changed("vpc_security_group_ids") {
		if !o.Values.Has("vpc_security_group_ids") {
			return aws.Refuse("InvalidParameterCombination", "An instance in a VPC needs at least one security group")
		}
		groups, err := o.Client.GroupsFor(find(o, "aws_subnet", instance.Attrs.String("subnet_id")), o.Values.Strings("vpc_security_group_ids"))
		if err != nil {
			return err
		}
		o.Values.Merge(groups)
	}
	if !o.Changed("user_data", "user_data_base64", "instance_type") {
		return nil
	}
	if err := aws.CheckInstanceType(o.Values.String("instance_type"), o.Client.Image(instance.Attrs.String("ami"))); err != nil {
		return err
	}
	if o.Changed("user_data") && !o.Config.Has("user_data_base64") {
		o.Values["user_data_base64"] = ""
	}
	return restartWith(o, instance, values{
		"user_data": o.Values["user_data"], "user_data_base64": o.Values["user_data_base64"], "instance_type": o.Values["instance_type"],
	})
}

// restartWith makes the changes that EC2 accepts only while an instance is stopped.
func restartWith(o *op, instance *aws.Object, changes values) error {
	if len(aws.UserData(changes)) > aws.MaxUserData {
		return aws.Refuse("InvalidParameterValue", "User data is limited to %d bytes", aws.MaxUserData)
	}
	if err := moveTo(o, instance, aws.Stopped); err != nil {
		return err
	}
	if err := o.Client.Update(instance, changes); err != nil {
		return err
	}
	return moveTo(o, instance, aws.Running)
}

func moveTo(o *op, instance *aws.Object, state string) error {
	move := o.Client.Start
	if state == aws.Stopped {
		move = o.Client.Stop
	}
	err := move(instance)
	o.Client.Wait(instance)
	return err
}

func instanceState() *resource {
	subject := func(o *op) *aws.Object { return find(o, "aws_instance", o.Values.String("instance_id")) }
	return &resource{
		Rules: model.Rules{Defaults: values{"force": false}, Replace: "instance_id", Checks: checks{"state": model.OneOf("running stopped")}},
		id:    "$instance_id", needs: []need{needsInstance},
		stored: func(o *op, _ *aws.Object) error {
			if subject(o) == nil {
				return aws.Refuse(needsInstance.missing, "The instance has been terminated")
			}
			return moveTo(o, subject(o), o.Values.String("state"))
		},
		read: func(o *op, _ *aws.Object) {
			if instance := subject(o); instance != nil {
				o.Values["state"] = instance.Attrs["instance_state"]
			} else {
				o.Values = nil
			}
		},
	}
}

func keyPair() *resource {
	return &resource{
		Rules: model.Rules{
			Replace: "key_name public_key",
			Normal:  map[string]func(string) string{"public_key": strings.TrimSpace},
			Checks:  checks{"key_name": model.Length(0, 255)},
		},
		id: "$key_name", arn: "ec2:$region:$account:key-pair/$key_name", name: "key_name", taken: "InvalidKeyPair.Duplicate",
		given: values{"key_pair_id": "key-$ec2"}, local: "public_key",
		check: func(o *op) error {
			described, err := aws.DescribeKey(o.Values.String("public_key"))
			o.Values.Fill(described)
			return err
		},
	}
}
