package awsprovider

import (
	"time"

	"github.com/tfdojo/tfdojo/internal/sim/aws"
	"github.com/tfdojo/tfdojo/internal/sim/aws/awscli"
	"github.com/tfdojo/tfdojo/internal/sim/providers/model"
)

var awsVPC = awsType{
	name:      "aws_vpc",
	retired:   map[string]int{"enable_classiclink": 5, "enable_classiclink_dns_support": 5},
	idPrefix:  "vpc",
	notFound:  "InvalidVpcID.NotFound",
	durations: aws.Durations{Create: 2 * time.Second},
	filters: aws.Filters{
		"cidr":            {Attribute: "cidr_block"},
		"cidr-block":      {Attribute: "cidr_block"},
		"dhcp-options-id": {Attribute: "dhcp_options_id"},
		"is-default":      {Attribute: "default", Absent: "false"},
		"isDefault":       {Attribute: "default", Absent: "false"},
		"owner-id":        {Attribute: "owner_id"},
		"state":           {Attribute: "state", Absent: "available"},
		"vpc-id":          {Attribute: "id"},
	},
	resource: &resource{
		Rules: model.Rules{
			Defaults: values{"enable_dns_support": true, "instance_tenancy": "default"},
			Replace:  []string{"cidr_block", "ipv4_ipam_pool_id", "ipv4_netmask_length"},
			Checks: checks{
				"cidr_block":       model.All(model.CIDR, networkSize),
				"instance_tenancy": model.OneOf("default", "dedicated"),
			},
		},
		arn:          "arn:aws:ec2:$region:$account:vpc/$id",
		reported:     values{"owner_id": template("$account")},
		notSimulated: []string{"assign_generated_ipv6_cidr_block", "ipv4_ipam_pool_id", "ipv6_ipam_pool_id"},
		usedBy: []reference{
			{"aws_subnet", "vpc_id"},
			{"aws_internet_gateway", "vpc_id"},
			{"aws_security_group", "vpc_id"},
			{"aws_route_table", "vpc_id"},
		},
		deleteTimeout: 5 * time.Minute,
		owns:          []reference{{"aws_security_group", "vpc_id"}, {"aws_route_table", "vpc_id"}},
		plan:          planVPC,
		check:         checkVPC,
		afterWrite:    equipNewVPC,
	},
	dataSources: dataSources{
		"aws_vpc": {
			filterArguments: map[string]string{
				"id":         "vpc-id",
				"cidr_block": "cidr",
				"default":    "is-default",
				"state":      "state",
			},
		},
	},
	describe: &awscli.Listing{
		Command:  "ec2 describe-vpcs",
		Key:      "Vpcs",
		IDOption: "vpc-ids",
		Fields:   awscli.Fields{"VpcId": "id", "CidrBlock": "cidr_block"},
		Derived:  describeVPC,
	},
}

func planVPC(o *op) error {
	if o.Values.String("instance_tenancy") != "default" {
		o.Replace("instance_tenancy")
	}
	return nil
}

func checkVPC(o *op) error { return required(o, "cidr_block") }

func equipNewVPC(o *op, vpc *aws.Object) error {
	if o.Prior != nil {
		return nil
	}
	return o.Client.Update(vpc, o.Client.EquipVPC(vpc.Region, vpc.ID))
}

func describeVPC(_ *aws.Cloud, vpc *aws.Object) awscli.Object {
	return awscli.Object{"IsDefault": vpc.Default}
}
