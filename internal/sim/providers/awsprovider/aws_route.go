package awsprovider

import (
	"slices"

	"github.com/tfdojo/tfdojo/internal/sim/aws"
	"github.com/tfdojo/tfdojo/internal/sim/providers/model"
)

var awsRoute = awsType{
	name:    "aws_route",
	retired: map[string]int{"instance_id": 5},
	resource: &resource{
		Rules: model.Rules{
			Replace:    append([]string{"route_table_id"}, routeDestinations...),
			Checks:     checks{"destination_cidr_block": model.CIDR},
			ExactlyOne: [][]string{routeDestinations, routeTargets},
		},
		id:           "r-$route_table_id$hex",
		reported:     values{"origin": "CreateRoute", "state": "active"},
		importID:     "${route_table_id}_$destination_cidr_block",
		needs:        []need{{argument: "route_table_id", typeName: "aws_route_table"}},
		conflict:     checkRouteConflict,
		afterWrite:   addRoute,
		afterRead:    refreshRoute,
		beforeDelete: removeRoute,
	},
}

var routeDestinations = []string{"destination_cidr_block", "destination_ipv6_cidr_block", "destination_prefix_list_id"}

var routeTargets = []string{
	"carrier_gateway_id", "core_network_arn", "egress_only_gateway_id", "gateway_id", "local_gateway_id",
	"nat_gateway_id", "network_interface_id", "transit_gateway_id", "vpc_endpoint_id",
	"vpc_peering_connection_id",
}

func checkRouteConflict(o *op) error {
	_, err := tableWith(o, o.Prior != nil, routeOf(o.Values))
	return err
}

func addRoute(o *op, _ *aws.Object) error { return writeRoute(o, routeOf(o.Values)) }

func removeRoute(o *op, _ *aws.Object) error { return writeRoute(o) }

// routeOf turns an aws_route into an element of its table's route.
func routeOf(resource values) values {
	route := values{
		"cidr_block":                 resource["destination_cidr_block"],
		"ipv6_cidr_block":            resource["destination_ipv6_cidr_block"],
		"destination_prefix_list_id": resource.String("destination_prefix_list_id"),
	}
	for _, name := range routeTargets {
		route[name] = resource.String(name)
	}
	return route
}

// tableWith returns the routes of an aws_route's table with added in, and with its own out if replacing.
func tableWith(o *op, replacing bool, added ...values) ([]values, error) {
	table := find(o, "aws_route_table", o.Values.String("route_table_id"))
	if table == nil {
		return nil, aws.Refuse(o.Client.NotFound("aws_route_table"), "The route table has been deleted")
	}
	routes := table.Attrs.Blocks("route")
	if at := routeIndex(o, routes); at >= 0 && replacing {
		routes = slices.Delete(routes, at, at+1)
	} else if at >= 0 {
		return nil, aws.Refuse("RouteAlreadyExists", "The route identified by %s already exists.",
			destination(routes[at]))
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

func refreshRoute(o *op, _ *aws.Object) {
	var routes []values
	if table := find(o, "aws_route_table", o.Values.String("route_table_id")); table != nil {
		routes = table.Attrs.Blocks("route")
	}
	at := routeIndex(o, routes)
	if at < 0 {
		o.Values = nil
		return
	}
	for _, name := range routeTargets {
		o.Values[name] = routes[at].String(name)
	}
}
