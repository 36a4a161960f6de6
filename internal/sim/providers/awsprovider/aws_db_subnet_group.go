package awsprovider

import (
	"github.com/tfdojo/tfdojo/internal/sim/aws"
	"github.com/tfdojo/tfdojo/internal/sim/providers/model"
)

var awsDBSubnetGroup = awsType{
	name: "aws_db_subnet_group",
	resource: &resource{
		Rules: model.Rules{
			Defaults: values{"description": "Managed by Terraform"},
			Replace:  []string{"name"},
			Checks: checks{
				"name": model.Matches(`^[ .0-9a-z_-]+$`, "hold only lower-case letters, digits, spaces and ._-"),
			},
		},
		id:            "$name",
		arn:           "arn:aws:rds:$region:$account:subgrp:$name",
		reported:      values{"supported_network_types": []string{"IPV4"}},
		name:          "name",
		duplicateCode: "DBSubnetGroupAlreadyExists",
		needs:         []need{{argument: "subnet_ids", typeName: "aws_subnet", code: "InvalidParameterValue"}},
		usedBy:        []reference{{"aws_db_instance", "db_subnet_group_name"}},
		inUseCode:     "InvalidDBSubnetGroupStateFault",
		check:         checkSubnetGroup,
	},
}

func checkSubnetGroup(o *op) error {
	zones := map[string]bool{}
	for _, id := range o.Values.Strings("subnet_ids") {
		subnet := find(o, "aws_subnet", id).Attrs
		zones[subnet.String("availability_zone")] = true
		o.Values["vpc_id"] = subnet["vpc_id"]
	}
	if len(zones) < 2 {
		return aws.Refuse("DBSubnetGroupDoesNotCoverEnoughAZs",
			"The DB subnet group needs subnets in at least two Availability Zones.")
	}
	return nil
}
