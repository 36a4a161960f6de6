package awsprovider

import (
	"cmp"
	"strings"

	"github.com/tfdojo/tfdojo/internal/sim/aws"
	"github.com/tfdojo/tfdojo/internal/sim/providers/model"
)

var awsRouteTable = awsType{
	name:     "aws_route_table",
	idPrefix: "rtb",
	notFound: "InvalidRouteTableID.NotFound",
	resource: &resource{
		Rules: model.Rules{
			Replace: []string{"vpc_id"},
			Checks:  checks{"route.cidr_block": model.OrEmpty(model.CIDR)},
		},
		arn:       "arn:aws:ec2:$region:$account:route-table/$id",
		reported:  values{"owner_id": template("$account")},
		needs:     []need{{argument: "vpc_id", typeName: "aws_vpc"}},
		usedBy:    []reference{{"aws_main_route_table_association", "route_table_id"}},
		inUseCode: "InvalidParameterValue",
		owns:      []reference{{"aws_route_table_association", "route_table_id"}, {"aws_route", "route_table_id"}},
		check:     checkRoutes,
	},
}

func checkRoutes(o *op) error {
	if !o.Config.Has("route") {
		return nil
	}
	routes, err := acceptRoutes(o, o.Values.String("vpc_id"), o.Values.Blocks("route"))
	o.Values.Set("route", routes)
	return err
}

func destination(route values) string {
	return cmp.Or(route.String("cidr_block"), route.String("ipv6_cidr_block"),
		route.String("destination_prefix_list_id"))
}

// acceptRoutes checks a table's routes, and returns them as AWS reports them.
func acceptRoutes(o *op, vpc string, routes []values) ([]values, error) {
	accepted := []values{}
	seen := map[string]bool{}
	for _, route := range routes {
		if seen[destination(route)] {
			return nil, aws.Refuse("RouteAlreadyExists", "The route identified by %s already exists.",
				destination(route))
		}
		seen[destination(route)] = true
		// AWS takes a NAT gateway as gateway_id and reports it in its proper place, so the plan never settles.
		if gateway := route.String("gateway_id"); strings.HasPrefix(gateway, "nat-") {
			route = route.With(values{"gateway_id": "", "nat_gateway_id": gateway})
		}
		if gateway := route.String("gateway_id"); strings.HasPrefix(gateway, "igw-") {
			if found := find(o, "aws_internet_gateway", gateway); found == nil || found.Attrs["vpc_id"] != vpc {
				return nil, aws.Refuse("InvalidGatewayID.NotFound", "The gateway '%s' is not attached to %s", gateway,
					vpc)
			}
		}
		if gateway := route.String("nat_gateway_id"); gateway != "" && find(o, "aws_nat_gateway", gateway) == nil {
			return nil, aws.Refuse("InvalidNatGatewayID.NotFound", "The NAT gateway '%s' does not exist", gateway)
		}
		accepted = append(accepted, route)
	}
	return accepted, nil
}
