package awsprovider

import (
	"slices"
	"time"

	"github.com/tfdojo/tfdojo/internal/sim/aws"
)

var awsInternetGateway = awsType{
	name:     "aws_internet_gateway",
	idPrefix: "igw",
	resource: &resource{
		arn:          "arn:aws:ec2:$region:$account:internet-gateway/$id",
		reported:     values{"owner_id": template("$account")},
		needs:        []need{{argument: "vpc_id", typeName: "aws_vpc"}},
		conflict:     checkInternetGatewayConflict,
		beforeDelete: awaitNoPublicAddresses,
	},
}

func checkInternetGatewayConflict(o *op) error {
	if len(siblings(o, o.Type, "vpc_id")) > 0 {
		return aws.Refuse("InvalidParameterValue",
			"Network %s already has an internet gateway attached", o.Values.String("vpc_id"))
	}
	return nil
}

// awaitNoPublicAddresses waits because a gateway cannot be detached while anything in its VPC has one.
func awaitNoPublicAddresses(o *op, gateway *aws.Object) error {
	return retry(o, 20*time.Minute, func() error {
		for _, subnet := range where(o, "aws_subnet", "vpc_id", gateway.Attrs.String("vpc_id")) {
			instances := where(o, "aws_instance", "subnet_id", subnet.ID)
			natGateways := where(o, "aws_nat_gateway", "subnet_id", subnet.ID)
			for _, user := range slices.Concat(instances, natGateways) {
				if user.Attrs.String("public_ip") != "" {
					return stillUsed("", gateway, user)
				}
			}
		}
		return nil
	})
}
