package awsprovider

import (
	"strings"
	"time"

	"github.com/tfdojo/tfdojo/internal/sim/aws"
	"github.com/tfdojo/tfdojo/internal/sim/aws/awscli"
	"github.com/tfdojo/tfdojo/internal/sim/providers/model"
)

var awsInstance = awsType{
	name:      "aws_instance",
	retired:   map[string]int{"cpu_core_count": 6, "cpu_threads_per_core": 6},
	idPrefix:  "i",
	notFound:  "InvalidInstanceID.NotFound",
	durations: aws.Durations{Create: 13 * time.Second, Update: 2 * time.Second, Delete: 30 * time.Second},
	filters: aws.Filters{
		"availability-zone":   {Attribute: "availability_zone"},
		"image-id":            {Attribute: "ami"},
		"instance-id":         {Attribute: "id"},
		"instance-state-name": {Attribute: "instance_state"},
		"instance-type":       {Attribute: "instance_type"},
		"instance.group-id":   {Attribute: "vpc_security_group_ids"},
		"ip-address":          {Attribute: "public_ip"},
		"key-name":            {Attribute: "key_name"},
		"private-ip-address":  {Attribute: "private_ip"},
		"subnet-id":           {Attribute: "subnet_id"},
		"vpc-id":              {Derive: vpcOfInstance},
	},
	resource: &resource{
		Rules: model.Rules{
			Defaults: values{
				"force_destroy":                           false,
				"get_password_data":                       false,
				"source_dest_check":                       true,
				"user_data_replace_on_change":             false,
				"root_block_device.delete_on_termination": true,
				"ebs_block_device.delete_on_termination":  true,
				"metadata_options.http_endpoint":          "enabled",
				"metadata_options.http_protocol_ipv6":     "disabled",
				"launch_template.version":                 "$Default",
			},
			Replace: []string{
				"ami", "associate_public_ip_address", "availability_zone", "ebs_block_device", "ebs_optimized",
				"enclave_options", "ephemeral_block_device", "hibernation", "host_id", "host_resource_group_arn",
				"instance_market_options", "key_name", "launch_template", "network_interface", "placement_group",
				"placement_group_id", "placement_partition_number", "primary_network_interface", "private_ip",
				"secondary_network_interface", "security_groups", "subnet_id", "tenancy",
				"root_block_device.encrypted", "root_block_device.kms_key_id",
			},
			ComputedBlocks: []string{
				"capacity_reservation_specification", "cpu_options", "ebs_block_device", "enclave_options",
				"ephemeral_block_device", "instance_market_options", "maintenance_options", "metadata_options",
				"network_interface", "primary_network_interface", "private_dns_name_options",
				"root_block_device", "secondary_network_interface",
			},
			Checks: checks{
				"user_data":                      model.Length(0, aws.MaxUserData),
				"user_data_base64":               model.Base64,
				"tenancy":                        model.OneOf("default", "dedicated", "host"),
				"root_block_device.volume_type":  model.OneOf(volumeTypes...),
				"ebs_block_device.volume_type":   model.OneOf(volumeTypes...),
				"metadata_options.http_tokens":   model.OneOf("optional", "required"),
				"metadata_options.http_endpoint": model.OneOf("disabled", "enabled"),
			},
			Conflicts:  [][]string{{"user_data", "user_data_base64"}},
			AtLeastOne: [][]string{{"ami", "launch_template"}, {"instance_type", "launch_template"}},
		},
		local: []string{
			"force_destroy", "get_password_data", "user_data_replace_on_change", "volume_tags",
			"launch_template",
		},
		notSimulated: []string{
			"get_password_data", "network_interface", "primary_network_interface", "secondary_network_interface",
		},
		plan:         planInstance,
		create:       launchInstance,
		beforeUpdate: updateInstance,
		beforeDelete: terminateInstance,
	},
	dataSources: dataSources{
		"aws_instance": {filterArguments: map[string]string{"instance_id": "instance-id"}},
		"aws_instances": {
			Rules:           model.Rules{Defaults: values{"instance_state_names": []string{aws.Running}}},
			filterArguments: map[string]string{"instance_state_names": "instance-state-name"},
			lists:           map[string]string{"ids": "id", "private_ips": "private_ip", "public_ips": "public_ip"},
		},
	},
	describe: &awscli.Listing{
		Command:  "ec2 describe-instances",
		Key:      "Reservations",
		IDOption: "instance-ids",
		Fields: awscli.Fields{
			"InstanceId":       "id",
			"ImageId":          "ami",
			"InstanceType":     "instance_type",
			"KeyName":          "key_name",
			"SubnetId":         "subnet_id",
			"PrivateIpAddress": "private_ip",
			"PrivateDnsName":   "private_dns",
			"PublicIpAddress":  "public_ip",
			"PublicDnsName":    "public_dns",
		},
		Derived: describeInstance,
		Wrap:    reservationOf,
	},
}

func terminateInstance(o *op, instance *aws.Object) error {
	if o.Prior.Bool("force_destroy") {
		if err := o.Client.Update(instance, values{"disable_api_termination": false}); err != nil {
			return err
		}
	}
	err := o.Client.Terminate(instance)
	o.Client.Wait(instance)
	return err
}

func planInstance(o *op) error {
	if o.Values.Bool("user_data_replace_on_change") {
		o.Replace("user_data", "user_data_base64")
	}
	if o.Changed("user_data", "user_data_base64", "instance_type") {
		o.Forget("public_ip", "public_dns")
	}
	if aws.Architecture(o.Prior.String("instance_type")) != aws.Architecture(o.Values.String("instance_type")) {
		o.Replace("instance_type")
	}
	return nil
}

func launchInstance(o *op) (*aws.Object, error) {
	spec := known(o.Values)
	for _, group := range spec.Strings("security_groups") {
		if !spec.Has("subnet_id") && strings.HasPrefix(group, "sg-") {
			return nil, aws.Refuse(o.Client.NotFound("aws_security_group"),
				"security_groups takes names, and no group is named '%s'. Put ids in vpc_security_group_ids.", group)
		}
	}
	for _, volume := range spec.Blocks("ebs_block_device") {
		volume.Fill(values{"volume_id": o.Client.NewIDOf("aws_ebs_volume"), "volume_type": "gp2"})
	}
	spec.Fill(values{"metadata_options": []values{{"http_endpoint": "enabled", "http_protocol_ipv6": "disabled"}}})
	spec.Block("metadata_options").Fill(metadataDefaults(o.Client.Image(spec.String("ami"))))
	instance, err := o.Client.Launch(region(o), o.Address, spec)
	if err != nil {
		return nil, err
	}
	if block := o.Values.Block("launch_template"); block != nil {
		block.Fill(instance.Attrs.Block("launch_template"))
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
	profile := o.Values.String("iam_instance_profile")
	if o.Changed("iam_instance_profile") && find(o, "aws_iam_instance_profile", profile) == nil {
		return aws.Refuse("InvalidParameterValue",
			"Value (%s) for parameter iamInstanceProfile.name is invalid. Invalid IAM Instance Profile name", profile)
	}
	oldSize := o.Prior.Block("root_block_device").Int("volume_size")
	newSize := o.Values.Block("root_block_device").Int("volume_size")
	if err := checkResize(oldSize, newSize); err != nil {
		return err
	}
	if o.Changed("vpc_security_group_ids") {
		if !o.Values.Has("vpc_security_group_ids") {
			return aws.Refuse("InvalidParameterCombination", "An instance in a VPC needs at least one security group")
		}
		subnet := find(o, "aws_subnet", instance.Attrs.String("subnet_id"))
		groups, err := o.Client.GroupsFor(subnet, o.Values.Strings("vpc_security_group_ids"))
		if err != nil {
			return err
		}
		o.Values.Merge(groups)
	}
	if !o.Changed("user_data", "user_data_base64", "instance_type") {
		return nil
	}
	image := o.Client.Image(instance.Attrs.String("ami"))
	if err := aws.CheckInstanceType(o.Values.String("instance_type"), image); err != nil {
		return err
	}
	if o.Changed("user_data") && !o.Config.Has("user_data_base64") {
		o.Values["user_data_base64"] = ""
	}
	return restartWith(o, instance, values{
		"user_data":        o.Values["user_data"],
		"user_data_base64": o.Values["user_data_base64"],
		"instance_type":    o.Values["instance_type"],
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

func describeInstance(account *aws.Cloud, instance *aws.Object) awscli.Object {
	groups := awscli.Each(instance.Attrs.Strings("vpc_security_group_ids"), func(id string) awscli.Object {
		return awscli.Object{"GroupId": id, "GroupName": account.Get("aws_security_group", id).Attrs["name"]}
	})
	shown := awscli.Object{
		"State":          awscli.ShowState(instance),
		"VpcId":          vpcOfInstance(account, instance),
		"Placement":      awscli.Fields{"AvailabilityZone": "availability_zone"}.Of(instance.Attrs),
		"SecurityGroups": groups,
	}
	if profile := account.Get("aws_iam_instance_profile", instance.Attrs.String("iam_instance_profile")); profile != nil {
		shown["IamInstanceProfile"] = awscli.Object{"Arn": profile.Attrs["arn"]}
	}
	return shown
}

func vpcOfInstance(account *aws.Cloud, instance *aws.Object) string {
	return account.VPCOf(instance).ID
}

func reservationOf(instance awscli.Object) awscli.Object {
	return awscli.Object{"OwnerId": aws.Account, "Instances": []awscli.Object{instance}}
}
