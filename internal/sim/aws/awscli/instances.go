package awscli

import (
	"cmp"
	"encoding/base64"
	"errors"
	"slices"
	"time"

	"github.com/tfdojo/tfdojo/internal/sim/aws"
)

// maxLaunch bounds --count.
const maxLaunch = 100

var (
	instanceKind = kind{"aws_instance", "instance-ids", "InvalidInstanceID.NotFound"}
	stateCodes   = map[string]int{aws.Pending: 0, aws.Running: 16, aws.ShuttingDown: 32, aws.Stopping: 64, aws.Stopped: 80}
)

func instances() map[string]Operation {
	return map[string]Operation{
		"ec2 describe-instances": instanceKind.describe("Reservations", func(c *Call, instance *aws.Object) object {
			return object{"OwnerId": aws.Account, "Instances": []object{showInstance(c, instance)}}
		}),
		"ec2 describe-images": {Flags: "image-ids* owners* filters*", Run: describeImages},
		"ec2 run-instances": {
			Flags: "image-id=! instance-type= count= key-name= subnet-id= security-group-ids* security-groups* user-data= iam-instance-profile= " +
				"tag-specifications* associate-public-ip-address no-associate-public-ip-address private-ip-address=",
			Run: runInstances,
		},
		"ec2 start-instances":     moveInstances("StartingInstances", (*aws.Cloud).Start),
		"ec2 stop-instances":      moveInstances("StoppingInstances", (*aws.Cloud).Stop),
		"ec2 terminate-instances": moveInstances("TerminatingInstances", (*aws.Cloud).Terminate),
		"ec2 modify-instance-attribute": {
			Flags: "instance-id=! instance-type= groups* disable-api-termination no-disable-api-termination source-dest-check no-source-dest-check",
			Run:   modifyInstance,
		},
		"ec2 describe-instance-attribute": {Flags: "instance-id=! attribute=!", Run: describeAttribute},
		"ec2 wait instance-running":       waitForInstances(aws.Running, 0),
		"ec2 wait instance-status-ok":     waitForInstances(aws.Running, 2*time.Minute),
		"ec2 wait instance-stopped":       waitForInstances(aws.Stopped, 0),
		"ec2 wait instance-terminated": {Flags: "instance-ids*!", Run: func(c *Call) (any, error) {
			for _, id := range c.Values("instance-ids") {
				if instance := c.Cloud.Lookup("aws_instance", c.Region, id); instance != nil && c.Cloud.Wait(instance) != nil {
					return nil, giveUp(c)
				}
			}
			return nil, nil
		}},
	}
}

func showState(instance *aws.Object) object {
	state := instance.Attrs.String("instance_state")
	return object{"Name": state, "Code": stateCodes[state]}
}

func showInstance(c *Call, instance *aws.Object) object {
	shown := fields(instance.Attrs, `InstanceId=id ImageId=ami InstanceType=instance_type KeyName=key_name SubnetId=subnet_id
		PrivateIpAddress=private_ip PrivateDnsName=private_dns PublicIpAddress=public_ip PublicDnsName=public_dns`)
	shown["State"], shown["VpcId"] = showState(instance), c.Cloud.VPCOf(instance).ID
	shown["Placement"] = fields(instance.Attrs.Pick("availability_zone"), "AvailabilityZone=availability_zone")
	shown["SecurityGroups"] = each(instance.Attrs.Strings("vpc_security_group_ids"), func(id string) object {
		return object{"GroupId": id, "GroupName": c.Cloud.Get("aws_security_group", id).Attrs["name"]}
	})
	if profile := c.Cloud.Get("aws_iam_instance_profile", instance.Attrs.String("iam_instance_profile")); profile != nil {
		shown["IamInstanceProfile"] = object{"Arn": profile.Attrs["arn"]}
	}
	return shown
}

func describeImages(c *Call) (any, error) {
	images, err := filtered(c, "aws_ami", slices.DeleteFunc(c.Cloud.DescribeImages(c.Values("owners")), func(image *aws.Object) bool {
		return c.Has("image-ids") && !slices.Contains(c.Values("image-ids"), image.ID)
	}))
	return object{"Images": each(images, func(image *aws.Object) object {
		return fields(image.Attrs, "ImageId=id Name=name OwnerId=owner_id Architecture=architecture CreationDate=creation_date PlatformDetails=platform_details State=state")
	})}, err
}

func runInstances(c *Call) (any, error) {
	spec, err := launchSpec(c)
	count := 1
	if err == nil && c.Has("count") {
		count, err = c.Int("count")
	}
	if err != nil {
		return nil, err
	}
	if count > maxLaunch {
		return nil, c.Sim().TooLarge("more than %d instances in one run-instances", maxLaunch)
	}
	launched := []object{}
	for range count {
		instance, err := c.Cloud.Launch(c.Region, "", spec)
		if err != nil {
			return nil, err
		}
		c.Subject, launched = instance.ID, append(launched, showInstance(c, instance))
	}
	return object{"OwnerId": aws.Account, "Instances": launched}, nil
}

func launchSpec(c *Call) (aws.Attrs, error) {
	spec := aws.Attrs{}.With(aws.Attrs{
		"ami": c.Value("image-id"), "instance_type": cmp.Or(c.Value("instance-type"), "m1.small"), "key_name": c.Value("key-name"),
		"subnet_id": c.Value("subnet-id"), "private_ip": c.Value("private-ip-address"),
		"vpc_security_group_ids": c.Values("security-group-ids"), "security_groups": c.Values("security-groups"),
	})
	if c.Has("user-data") {
		spec["user_data"] = c.Value("user-data")
	}
	setFlag(c, spec, "associate-public-ip-address", "associate_public_ip_address")
	profiles, err := c.Structures("iam-instance-profile")
	if err != nil {
		return nil, err
	}
	for _, profile := range profiles {
		spec["iam_instance_profile"] = profile.String("Name")
	}
	tags, err := specifiedTags(c, "instance")
	return spec.With(aws.Attrs{"tags_all": tags}), err
}

// setFlag sets an attribute if either --option or --no-option was given.
func setFlag(c *Call, values aws.Attrs, option, attribute string) {
	if c.Has(option) || c.Has("no-"+option) {
		values[attribute] = c.Has(option)
	}
}

func specifiedTags(c *Call, resourceType string) (aws.Attrs, error) {
	specifications, err := c.Structures("tag-specifications")
	tags := aws.Attrs{}
	for _, specification := range specifications {
		if specification.String("ResourceType") == resourceType {
			tags.Merge(tagMap(specification.Blocks("Tags")))
		}
	}
	return tags, err
}

func tagMap(list []aws.Attrs) aws.Attrs {
	tags := aws.Attrs{}
	for _, tag := range list {
		tags[tag.String("Key")] = tag.String("Value")
	}
	return tags
}

func moveInstances(key string, move func(*aws.Cloud, *aws.Object) error) Operation {
	return Operation{Flags: "instance-ids*!", Run: func(c *Call) (any, error) {
		found, err := instanceKind.selected(c)
		var moved []object
		for _, before := range found {
			if err := move(c.Cloud, before); err != nil {
				return nil, err
			}
			after := cmp.Or(c.Cloud.Current(before), before)
			moved = append(moved, object{"InstanceId": before.ID, "PreviousState": showState(before), "CurrentState": showState(after)})
		}
		return object{key: moved}, err
	}}
}

func waitForInstances(state string, settling time.Duration) Operation {
	return Operation{Flags: "instance-ids* filters*", Run: func(c *Call) (any, error) {
		found, err := instanceKind.selected(c)
		if err != nil {
			return nil, err
		}
		for _, instance := range found {
			instance = c.Cloud.Wait(instance)
			if instance == nil || instance.Attrs.String("instance_state") != state {
				return nil, giveUp(c)
			}
		}
		c.Sim().Sleep(settling)
		return nil, nil
	}}
}

// giveUp is the end of a waiter whose state never comes.
func giveUp(c *Call) error {
	c.Sim().Sleep(10 * time.Minute)
	return errors.New("the waiter failed: Max attempts exceeded")
}

func modifyInstance(c *Call) (any, error) {
	instance, err := c.Find("aws_instance", c.Value("instance-id"), instanceKind.missing)
	if err != nil {
		return nil, err
	}
	changes := aws.Attrs{}
	if c.Has("groups") {
		changes, err = c.Cloud.GroupsFor(c.Cloud.Get("aws_subnet", instance.Attrs.String("subnet_id")), c.Values("groups"))
		if err != nil {
			return nil, err
		}
	}
	setFlag(c, changes, "disable-api-termination", "disable_api_termination")
	setFlag(c, changes, "source-dest-check", "source_dest_check")
	if name := c.Value("instance-type"); name != "" {
		// It may be written bare, or as a structure with a Value.
		if wrapped, err := c.Structures("instance-type"); err == nil && len(wrapped) == 1 {
			name = wrapped[0].String("Value")
		}
		if instance.Attrs.String("instance_state") != aws.Stopped {
			return nil, aws.Refuse("IncorrectInstanceState", "The instance '%s' is not in the 'stopped' state.", instance.ID)
		}
		if err := aws.CheckInstanceType(name, c.Cloud.Image(instance.Attrs.String("ami"))); err != nil {
			return nil, err
		}
		changes["instance_type"] = name
	}
	return nil, c.Cloud.Update(instance, changes)
}

func describeAttribute(c *Call) (any, error) {
	instance, err := c.Find("aws_instance", c.Value("instance-id"), instanceKind.missing)
	if err != nil {
		return nil, err
	}
	switch c.Value("attribute") {
	case "userData":
		encoded := aws.Attrs{"data": base64.StdEncoding.EncodeToString(aws.UserData(instance.Attrs))}
		return object{"InstanceId": instance.ID, "UserData": fields(encoded, "Value=data")}, nil
	case "instanceType":
		return object{"InstanceId": instance.ID, "InstanceType": object{"Value": instance.Attrs["instance_type"]}}, nil
	}
	return nil, notSimulated("the instance attribute %s", c.Value("attribute"))
}
