package awsprovider

import (
	"github.com/tfdojo/tfdojo/internal/sim/aws"
	"github.com/tfdojo/tfdojo/internal/sim/providers/model"
)

var awsDefaultRouteTable = awsType{
	name: "aws_default_route_table",
	resource: &resource{
		Rules: model.Rules{
			Replace: []string{"default_route_table_id"},
			Checks:  checks{"route.cidr_block": model.CIDR},
		},
		adopts:       "aws_route_table",
		importing:    importNotSimulated,
		local:        []string{"default_route_table_id"},
		notSimulated: []string{"propagating_vgws"},
		needs:        []need{{argument: "default_route_table_id", typeName: "aws_route_table"}},
		check:        checkDefaultRouteTable,
		create:       createDefaultRouteTable,
	},
}

func checkDefaultRouteTable(o *op) error {
	o.Values["vpc_id"] = find(o, "aws_route_table", o.Values.String("default_route_table_id")).Attrs["vpc_id"]
	return checkRoutes(o)
}

func createDefaultRouteTable(o *op) (*aws.Object, error) {
	table := *find(o, "aws_route_table", o.Values.String("default_route_table_id"))
	// Adopting drops every route that the configuration does not list.
	table.Attrs = table.Attrs.With(values{
		"route":    o.Values.Blocks("route"),
		"tags_all": retag(o, table.Attrs.Map("tags_all")),
	})
	table.Address = o.Address
	return o.Client.Put(table)
}
