package awsprovider

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tfdojo/tfdojo/internal/sim/aws"
	"github.com/tfdojo/tfdojo/internal/sim/providers/model"
)

const (
	routeDestinations = "destination_cidr_block destination_ipv6_cidr_block destination_prefix_list_id"
	routeTargets      = `carrier_gateway_id core_network_arn egress_only_gateway_id gateway_id local_gateway_id nat_gateway_id
		network_interface_id transit_gateway_id vpc_endpoint_id vpc_peering_connection_id`
)

var needsTable = need{"route_table_id", "aws_route_table", "InvalidRouteTableID.NotFound"}

func routing() map[string]*resource {
	return map[string]*resource{
		"aws_route_table": {
			Rules: model.Rules{Replace: "vpc_id", Checks: checks{"route.cidr_block": model.OrEmpty(model.CIDR)}},
			id:    "rtb-$ec2", arn: "ec2:$region:$account:route-table/$id", given: ownedByLab,
			needs: []need{needsVPC}, owns: []use{{"aws_route_table_association", "route_table_id"}, {"aws_route", "route_table_id"}},
			usedBy: []use{{mainAssociationType, "route_table_id"}}, inUse: "InvalidParameterValue",
			check: checkRoutes,
		},
		mainAssociationType: mainAssociation(),
		"aws_route": {
			Rules: model.Rules{
				Replace:    routeDestinations + " route_table_id",
				Checks:     checks{"destination_cidr_block": model.CIDR},
				ExactlyOne: []string{routeDestinations, routeTargets},
			},
			id: "r-$route_table_id$hex", importID: "${route_table_id}_$destination_cidr_block",
			given: values{"origin": "CreateRoute", "state": "active"}, needs: []need{needsTable},
			conflict: func(o *op) error {
				_, err := tableWith(o, o.Prior != nil, routeOf(o.Values))
				return err
			},
			stored: func(o *op, _ *aws.Object) error { return writeRoute(o, routeOf(o.Values)) },
			remove: func(o *op, _ *aws.Object) error { return writeRoute(o) },
			read:   readRoute,
		},
		"aws_route_table_association": {
			Rules: model.Rules{Replace: "gateway_id subnet_id", ExactlyOne: []string{"subnet_id gateway_id"}},
			id:    "rtbassoc-$ec2", importID: "$subnet_id/$route_table_id", lacking: "gateway_id", needs: []need{needsSubnet, needsTable},
			conflict: func(o *op) error {
				if len(siblings(o, o.Type, "subnet_id")) > 0 {
					return aws.Refuse("Resource.AlreadyAssociated", "Subnet %s is already associated with a route table", o.Values.String("subnet_id"))
				}
				return nil
			},
		},
	}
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
	return cmp.Or(route.String("cidr_block"), route.String("ipv6_cidr_block"), route.String("destination_prefix_list_id"))
}

// routeOf turns an aws_route into an element of its table's route.
func routeOf(resource values) values {
	route := values{"cidr_block": resource["destination_cidr_block"], "ipv6_cidr_block": resource["destination_ipv6_cidr_block"]}
	for name := range strings.FieldsSeq(routeTargets + " destination_prefix_list_id") {
		route[name] = resource.String(name)
	}
	return route
}

// acceptRoutes checks a table's routes, and returns them as AWS reports them.
func acceptRoutes(o *op, vpc string, routes []values) ([]values, error) {
	accepted := []values{}
	seen := map[string]bool{}
	for _, route := range routes {
		if seen[destination(route)] {
			return nil, aws.Refuse("RouteAlreadyExists", "The route identified by %s already exists.", destination(route))
		}
		seen[destination(route)] = true
		// AWS takes a NAT gateway as gateway_id and reports it in its proper place, so the plan never settles.
		if gateway := route.String("gateway_id"); strings.HasPrefix(gateway, "nat-") {
			route = route.With(values{"gateway_id": "", "nat_gateway_id": gateway})
		}
		if gateway := route.String("gateway_id"); strings.HasPrefix(gateway, "igw-") {
			if found := find(o, "aws_internet_gateway", gateway); found == nil || found.Attrs["vpc_id"] != vpc {
				return nil, aws.Refuse("InvalidGatewayID.NotFound", "The gateway '%s' is not attached to %s", gateway, vpc)
			}
		}
		if gateway := route.String("nat_gateway_id"); gateway != "" && find(o, "aws_nat_gateway", gateway) == nil {
			return nil, aws.Refuse("InvalidNatGatewayID.NotFound", "The NAT gateway '%s' does not exist", gateway)
		}
		accepted = append(accepted, route)
	}
	return accepted, nil
}

// tableWith returns the routes of an aws_route's table with added in, and with its own out if replacing.
func tableWith(o *op, replacing bool, added ...values) ([]values, error) {
	table := find(o, "aws_route_table", o.Values.String("route_table_id"))
	if table == nil {
		return nil, aws.Refuse(needsTable.missing, "The route table has been deleted")
	}
	routes := table.Attrs.Blocks("route")
	if at := routeIndex(o, routes); at >= 0 && replacing {
		routes = slices.Delete(routes, at, at+1)
	} else if at >= 0 {
		return nil, aws.Refuse("RouteAlreadyExists", "The route identified by %s already exists.", destination(routes[at]))
	}
	added, err := acceptRoutes(o, table.Attrs.String("vpc_id"), added)
	return append(routes, added...), err
}

func routeIndex(o *op, routes []values) int {
	own := destination(routeOf(o.Values))
	return slices.IndexFunc(routes, func(route values) bool { return destination(route) == own })
}

func writeRoute(o *op, added ...values) error {
	routes, err := tableWith(o, true, added...)
	if err != nil {
		return err
	}
	return o.Client.Update(find(o, "aws_route_table", o.Values.String("route_table_id")), values{"route": routes})
}

func readRoute(o *op, _ *aws.Object) {
	var routes []values
	if table := find(o, "aws_route_table", o.Values.String("route_table_id")); table != nil {
		routes = table.Attrs.Blocks("route")
	}
	at := routeIndex(o, routes)
	if at < 0 {
		o.Values = nil
		return
	}
	for name := range strings.FieldsSeq(routeTargets) {
		o.Values[name] = routes[at].String(name)
	}
}
