package awscli

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/tfdojo/tfdojo/internal/sim/aws"
)

var groupKind = kind{"aws_security_group", "group-ids", "InvalidGroup.NotFound"}

func networks() map[string]Operation {
	all := map[string]Operation{
		"ec2 describe-vpcs": kind{"aws_vpc", "vpc-ids", "InvalidVpcID.NotFound"}.describe("Vpcs", func(_ *Call, vpc *aws.Object) object {
			return fields(vpc.Attrs.With(aws.Attrs{"default": vpc.Default}), "VpcId=id CidrBlock=cidr_block IsDefault=default")
		}),
		"ec2 describe-subnets": kind{"aws_subnet", "subnet-ids", "InvalidSubnetID.NotFound"}.describe("Subnets",
			showing("SubnetId=id VpcId=vpc_id CidrBlock=cidr_block AvailabilityZone=availability_zone MapPublicIpOnLaunch=map_public_ip_on_launch")),
		"ec2 describe-addresses": kind{"aws_eip", "allocation-ids", "InvalidAllocationID.NotFound"}.describe("Addresses",
			showing("AllocationId=id PublicIp=public_ip InstanceId=instance AssociationId=association_id PrivateIpAddress=private_ip Domain=domain")),
		"ec2 describe-key-pairs": kind{"aws_key_pair", "key-names", "InvalidKeyPair.NotFound"}.describe("KeyPairs",
			showing("KeyName=key_name KeyPairId=key_pair_id KeyType=key_type KeyFingerprint=fingerprint")),
		"ec2 describe-volumes":         kind{"aws_ebs_volume", "volume-ids", "InvalidVolume.NotFound"}.describe("Volumes", showVolume),
		"ec2 describe-security-groups": groupKind.describe("SecurityGroups", showGroup),
		"ec2 create-security-group":    {Flags: "group-name=! description=! vpc-id= tag-specifications*", Run: createGroup},
		"ec2 import-key-pair":          {Flags: "key-name=! public-key-material=!", Run: importKey},
		"ec2 create-tags":              changeTags(func(tags, tag aws.Attrs) { tags[tag.String("Key")] = tag.String("Value") }),
		"ec2 delete-tags": changeTags(func(tags, tag aws.Attrs) {
			if !tag.Has("Value") || tags[tag.String("Key")] == tag.String("Value") {
				delete(tags, tag.String("Key"))
			}
		}),
	}
	for _, direction := range []string{"ingress", "egress"} {
		all["ec2 authorize-security-group-"+direction] = changeRules(direction, (*aws.Cloud).Authorize)
		all["ec2 revoke-security-group-"+direction] = changeRules(direction, revoke)
	}
	return all
}

func showVolume(c *Call, volume *aws.Object) object {
	shown := fields(volume.Attrs, "VolumeId=id Size=size VolumeType=type AvailabilityZone=availability_zone Encrypted=encrypted")
	attachments := c.Cloud.Where("aws_volume_attachment", "volume_id", volume.ID)
	shown["Attachments"] = each(attachments, func(a *aws.Object) object { return fields(a.Attrs, "InstanceId=instance_id Device=device_name") })
	shown["State"] = "available"
	if len(attachments) > 0 {
		shown["State"] = "in-use"
	}
	return shown
}

// ruleSources gives, for each list of a rule block, its names in AWS's permissions.
var ruleSources = [][3]string{
	{"cidr_blocks", "IpRanges", "CidrIp"}, {"ipv6_cidr_blocks", "Ipv6Ranges", "CidrIpv6"},
	{"prefix_list_ids", "PrefixListIds", "PrefixListId"}, {"security_groups", "UserIdGroupPairs", "GroupId"},
}

func showGroup(_ *Call, group *aws.Object) object {
	shown := fields(group.Attrs, "GroupId=id GroupName=name Description=description VpcId=vpc_id")
	for direction, key := range map[string]string{"ingress": "IpPermissions", "egress": "IpPermissionsEgress"} {
		shown[key] = each(aws.GroupRules(aws.Rules(group, direction), ""), func(block aws.Attrs) object {
			permission := fields(block, "IpProtocol=protocol FromPort=from_port ToPort=to_port")
			if block.String("protocol") == "-1" {
				permission = fields(block, "IpProtocol=protocol")
			}
			for _, names := range ruleSources {
				permission[names[1]] = each(block.Strings(names[0]), func(source string) object {
					return fields(block.With(aws.Attrs{"source": source}), names[2]+"=source Description=description")
				})
			}
			return permission
		})
	}
	return shown
}

func createGroup(c *Call) (any, error) {
	vpc, err := c.Find("aws_vpc", cmp.Or(c.Value("vpc-id"), defaultVPC(c)), "InvalidVpcID.NotFound")
	if err != nil {
		return nil, err
	}
	if c.Cloud.GroupNamed(vpc.ID, c.Value("group-name")) != nil {
		return nil, aws.Refuse("InvalidGroup.Duplicate", "The security group '%s' already exists for VPC '%s'", c.Value("group-name"), vpc.ID)
	}
	tags, err := specifiedTags(c, "security-group")
	if err != nil {
		return nil, err
	}
	c.Subject = c.Cloud.NewID("sg")
	_, err = c.Cloud.Put(aws.Object{Type: groupKind.typeName, ID: c.Subject, Region: c.Region, Attrs: aws.Attrs{
		"name": c.Value("group-name"), "description": c.Value("description"), "vpc_id": vpc.ID, "tags_all": tags, "region": c.Region,
		"arn": aws.ARN("ec2", c.Region, "security-group/"+c.Subject), "owner_id": aws.Account,
		"egress": aws.GroupRules([]aws.Rule{{Protocol: "-1", Source: "0.0.0.0/0"}}, c.Subject),
	}})
	return object{"GroupId": c.Subject}, err
}

func defaultVPC(c *Call) string {
	if vpc := c.Cloud.DefaultVPC(c.Region); vpc != nil {
		return vpc.ID
	}
	return ""
}

func importKey(c *Call) (any, error) {
	c.Subject = c.Value("key-name")
	if c.Cloud.Lookup("aws_key_pair", c.Region, c.Subject) != nil {
		return nil, aws.Refuse("InvalidKeyPair.Duplicate", "The keypair '%s' already exists.", c.Subject)
	}
	key, err := aws.DescribeKey(c.Value("public-key-material"))
	if err != nil {
		return nil, err
	}
	key.Merge(aws.Attrs{
		"key_name": c.Subject, "key_pair_id": c.Cloud.NewID("key"), "region": c.Region, "arn": aws.ARN("ec2", c.Region, "key-pair/"+c.Subject),
	})
	_, err = c.Cloud.Put(aws.Object{Type: "aws_key_pair", ID: c.Subject, Region: c.Region, Attrs: key})
	return fields(key, "KeyName=key_name KeyPairId=key_pair_id KeyFingerprint=fingerprint"), err
}

func changeTags(change func(tags, tag aws.Attrs)) Operation {
	return Operation{Flags: "resources*! tags*!", Run: func(c *Call) (any, error) {
		given, err := c.Structures("tags")
		if err != nil {
			return nil, err
		}
		for _, id := range c.Values("resources") {
			prefix, _, _ := strings.Cut(id, "-")
			if prefix == "ami" {
				return nil, notSimulated("changing the tags of an image")
			}
			subject, err := c.Find(aws.Taggable[prefix], id, "InvalidID")
			if err != nil {
				return nil, err
			}
			tags := subject.Attrs.Map("tags_all").With(nil)
			for _, tag := range given {
				change(tags, tag)
			}
			if err := c.Cloud.Update(subject, aws.Attrs{"tags": tags, "tags_all": tags}); err != nil {
				return nil, err
			}
		}
		return nil, nil
	}}
}

func changeRules(direction string, change func(*aws.Cloud, *aws.Object, string, []aws.Rule) error) Operation {
	return Operation{Flags: "group-id= group-name= protocol= port= cidr= source-group= ip-permissions*", Run: func(c *Call) (any, error) {
		id := cmp.Or(c.Value("group-id"), c.Value("group-name"))
		if named := c.Cloud.GroupNamed(defaultVPC(c), c.Value("group-name")); named != nil {
			id = named.ID
		}
		group, err := c.Find(groupKind.typeName, id, groupKind.missing)
		if err != nil {
			return nil, err
		}
		rules, err := givenRules(c)
		if err != nil {
			return nil, err
		}
		if len(rules) == 0 {
			return nil, Usage("give --protocol, --port and --cidr or --source-group, or else --ip-permissions")
		}
		return object{"Return": true}, change(c.Cloud, group, direction, rules)
	}}
}

func givenRules(c *Call) ([]aws.Rule, error) {
	permissions, err := c.Structures("ip-permissions")
	var blocks []aws.Attrs
	for _, permission := range permissions {
		for _, names := range ruleSources {
			for _, source := range permission.Blocks(names[1]) {
				blocks = append(blocks, aws.Attrs{
					"protocol": permission["IpProtocol"], "from_port": permission["FromPort"], "to_port": permission["ToPort"],
					names[0]: source[names[2]], "description": source["Description"],
				})
			}
		}
	}
	if c.Has("protocol") {
		from, to, isRange := strings.Cut(c.Value("port"), "-")
		if !isRange || from == "" {
			from = c.Value("port")
			to = c.Value("port")
		}
		if _, err := strconv.Atoi(from); err != nil && aws.Protocol(c.Value("protocol")) != "-1" {
			return nil, Usage("argument --port: give a number, or a range such as 8000-8080")
		}
		blocks = append(blocks, aws.Attrs{
			"protocol": c.Value("protocol"), "from_port": from, "to_port": to, "cidr_blocks": c.Value("cidr"), "security_groups": c.Value("source-group"),
		})
	}
	return aws.SplitRules(blocks, ""), err
}

func revoke(account *aws.Cloud, group *aws.Object, direction string, rules []aws.Rule) error {
	for _, rule := range rules {
		if !slices.ContainsFunc(aws.Rules(group, direction), rule.Same) {
			return aws.Refuse("InvalidPermission.NotFound", "The specified rule does not exist in this security group.")
		}
	}
	return account.Revoke(group, direction, rules)
}
