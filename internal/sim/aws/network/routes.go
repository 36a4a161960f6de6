package network

import (
	"cmp"
	"net/netip"
	"slices"

	"github.com/tfdojo/tfdojo/internal/sim/aws"
)

// anywhere stands for a server on the internet.
const anywhere = "198.51.100.255"

// Internet checks that a source can open a port on the internet, and returns the address that it is seen from.
func (n Network) Internet(from Source, port int) (string, *Blocked) {
	return n.outbound(from, anywhere, port)
}

// outbound checks the way from a source to a public address, and returns the address that the source is seen from.
func (n Network) outbound(from Source, address string, port int) (string, *Blocked) {
	if from.Object == nil {
		return WorkstationIP, nil
	}
	if _, err := netip.ParseAddr(address); err != nil {
		address = anywhere
	}
	if blocked := n.permit(from.Object, egress, port, address, nil); blocked != nil {
		return "", blocked
	}
	for _, subnet := range n.subnets(from.Object) {
		if n.gateway(subnet, address) != nil {
			if public := from.Object.Attrs.String("public_ip"); public != "" {
				return public, nil
			}
			return "", Block(Address, "%s has no public address, so the internet gateway cannot carry its traffic", Label(from.Object))
		}
		route := n.route(subnet, address)
		nat := n.Cloud.Lookup("aws_nat_gateway", subnet.Region, cmp.Or(route.String("nat_gateway_id"), route.String("gateway_id")))
		if nat != nil && slices.ContainsFunc(n.subnets(nat), func(s *aws.Object) bool { return n.gateway(s, address) != nil }) {
			return cmp.Or(nat.Attrs.String("public_ip"), anywhere), nil
		}
	}
	return "", Block(Route, "the subnet of %s has no route to an internet gateway, or to a NAT gateway in a public subnet",
		Label(from.Object))
}

// route returns the most specific route from a subnet to an address, or nil.
func (n Network) route(subnet *aws.Object, address string) aws.Attrs {
	id := ""
	if association := n.Cloud.First("aws_route_table_association", "subnet_id", subnet.ID); association != nil {
		id = association.Attrs.String("route_table_id")
	} else if vpc := n.Cloud.Lookup("aws_vpc", subnet.Region, subnet.Attrs.String("vpc_id")); vpc != nil {
		id = vpc.Attrs.String("main_route_table_id")
	}
	table := n.Cloud.Lookup("aws_route_table", subnet.Region, id)
	if table == nil {
		return nil
	}
	var best aws.Attrs
	bits := -1
	for _, route := range table.Attrs.Blocks("route") {
		if block, ok := covers(route.String("cidr_block"), address); ok && block.Bits() > bits {
			best = route
			bits = block.Bits()
		}
	}
	return best
}

func (n Network) gateway(subnet *aws.Object, address string) *aws.Object {
	return n.Cloud.Lookup("aws_internet_gateway", subnet.Region, n.route(subnet, address).String("gateway_id"))
}

func covers(cidr, address string) (netip.Prefix, bool) {
	block, _ := netip.ParsePrefix(cidr) // what is no block covers nothing
	ip, _ := netip.ParseAddr(address)
	return block, block.Contains(ip)
}
