package awsprovider

import (
	"github.com/tfdojo/tfdojo/internal/sim/aws"
	"github.com/tfdojo/tfdojo/internal/sim/providers/model"
)

var awsRouteTableAssociation = awsType{
	name: "aws_route_table_association",
	resource: &resource{
		Rules: model.Rules{
			Replace:    []string{"gateway_id", "subnet_id"},
			ExactlyOne: [][]string{{"subnet_id", "gateway_id"}},
		},
		id:           "rtbassoc-$ec2",
		importID:     "$subnet_id/$route_table_id",
		notSimulated: []string{"gateway_id"},
		needs: []need{
			{argument: "subnet_id", typeName: "aws_subnet"},
			{argument: "route_table_id", typeName: "aws_route_table"},
		},
		conflict: checkTableAssociationConflict,
	},
}

func checkTableAssociationConflict(o *op) error {
	if len(siblings(o, o.Type, "subnet_id")) > 0 {
		return aws.Refuse("Resource.AlreadyAssociated",
			"Subnet %s is already associated with a route table", o.Values.String("subnet_id"))
	}
	return nil
}
