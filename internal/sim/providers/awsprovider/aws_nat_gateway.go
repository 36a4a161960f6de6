package awsprovider

import (
	"time"

	"github.com/tfdojo/tfdojo/internal/sim/aws"
	"github.com/tfdojo/tfdojo/internal/sim/providers/model"
)

var awsNATGateway = awsType{
	name:      "aws_nat_gateway",
	idPrefix:  "nat",
	durations: aws.Durations{Create: 95 * time.Second, Delete: 50 * time.Second},
	resource: &resource{
		Rules: model.Rules{
			Defaults: values{"connectivity_type": "public"},
			Replace: []string{
				"allocation_id", "availability_mode", "connectivity_type", "private_ip", "subnet_id", "vpc_id",
			},
			Checks: checks{"connectivity_type": model.OneOf("private", "public")},
		},
		reported: values{
			"association_id":       template("eipassoc-$ec2"),
			"network_interface_id": template("eni-$ec2"),
			"availability_mode":    "zonal",
		},
		notSimulated: []string{"vpc_id", "availability_zone_address"},
		needs: []need{
			{argument: "subnet_id", typeName: "aws_subnet"},
			{argument: "allocation_id", typeName: "aws_eip"},
		},
		check:      checkNATGateway,
		afterWrite: checkNATGatewayAttached,
	},
}

func checkNATGateway(o *op) error {
	if err := required(o, "subnet_id"); err != nil || o.Prior != nil {
		return err
	}
	subnet := find(o, "aws_subnet", o.Values.String("subnet_id"))
	private, err := o.Client.NewPrivateIP(subnet)
	o.Values.Fill(values{"private_ip": private, "vpc_id": subnet.Attrs["vpc_id"]})
	if err != nil || o.Values.String("connectivity_type") == "private" {
		return err
	}
	if err := required(o, "allocation_id"); err != nil {
		return err
	}
	o.Values["public_ip"] = find(o, "aws_eip", o.Values.String("allocation_id")).Attrs["public_ip"]
	return nil
}

func checkNATGatewayAttached(o *op, gateway *aws.Object) error {
	public := o.Values.String("public_ip") != ""
	if public && o.Client.First("aws_internet_gateway", "vpc_id", o.Values.String("vpc_id")) == nil {
		return aws.Refuse("Gateway.NotAttached", "%s failed: its VPC has no internet gateway attached", gateway.ID)
	}
	return nil
}
