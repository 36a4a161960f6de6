package awsprovider

import (
	"cmp"

	"github.com/tfdojo/tfdojo/internal/sim/aws"
	"github.com/tfdojo/tfdojo/internal/sim/providers/model"
)

const mainAssociationType = "aws_main_route_table_association"

// defaultRouteTable adopts a table that exists, and leaves it as it is when the resource goes.
func defaultRouteTable() *model.Type[*session] {
	const argument = "default_route_table_id"
	adopted := &resource{
		Rules: model.Rules{Replace: argument, Checks: checks{"route.cidr_block": model.CIDR}},
		local: argument, lacking: "propagating_vgws", importID: unknownImport,
		needs: []need{{argument, needsTable.typeName, needsTable.missing}},
		check: func(o *op) error {
			o.Values["vpc_id"] = find(o, needsTable.typeName, o.Values.String(argument)).Attrs["vpc_id"]
			return checkRoutes(o)
		},
		create: func(o *op) (*aws.Object, error) {
			table := *find(o, needsTable.typeName, o.Values.String(argument))
			// Adopting drops every route that the configuration does not list.
			table.Attrs = table.Attrs.With(values{"route": o.Values.Blocks("route"), "tags_all": retag(o, table.Attrs.Map("tags_all"))})
			table.Address = o.Address
			return o.Client.Put(table)
		},
	}
	compiled := adopted.compile(needsTable.typeName)
	compiled.Delete = nil
	return compiled
}

func mainAssociation() *resource {
	// The association stays with the VPC that it was made in, whatever vpc_id says later.
	vpcOf := func(o *op) *aws.Object {
		return find(o, "aws_vpc", cmp.Or(o.Prior.String("vpc_id"), o.Values.String("vpc_id")))
	}
	makeMain := func(argument string) func(*op, *aws.Object) error {
		return func(o *op, _ *aws.Object) error {
			return o.Client.Update(vpcOf(o), values{"main_route_table_id": o.Values[argument], "default_route_table_id": o.Values[argument]})
		}
	}
	return &resource{
		id: "rtbassoc-$ec2", importID: noImport, needs: []need{needsVPC, needsTable},
		check: func(o *op) error {
			vpc := vpcOf(o)
			table := find(o, needsTable.typeName, o.Values.String("route_table_id"))
			if vpc == nil || table.Attrs["vpc_id"] != vpc.ID {
				return aws.Refuse("InvalidParameterValue", "The route table %s belongs to another network than this association", table.ID)
			}
			o.Values.Fill(values{"original_route_table_id": vpc.Attrs["main_route_table_id"]})
			// A VPC has one main association, so a new one ends any other.
			return removeEach(o, siblings(o, o.Type, "vpc_id"))
		},
		stored: makeMain("route_table_id"), remove: makeMain("original_route_table_id"),
	}
}
