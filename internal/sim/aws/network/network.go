// Package network decides what a name resolves to and whether a connection gets through:
// addresses, routes and security groups. A refusal names the link that is missing.
package network

import (
	"cmp"
	"fmt"
	"net/netip"
	"slices"
	"strings"

	"github.com/tfdojo/tfdojo/internal/sim/aws"
)

// Link is one of the things that a connection needs.
type Link string

// The links, from the outside in.
const (
	Name          Link = "name"
	Address       Link = "address"
	Route         Link = "route"
	SecurityGroup Link = "security_group"
	// Power is missing while a machine is stopped, and Port while nothing listens.
	Power       Link = "power"
	Port        Link = "port"
	Certificate Link = "certificate"
	HostKey     Link = "host_key"
	User        Link = "user"
	Key         Link = "key"
	Password    Link = "password"
	Bastion     Link = "bastion"
	Permissions Link = "permissions"
)

// Blocked is a connection that failed.
type Blocked struct {
	Link Link
	// Reason is a sentence without its full stop.
	Reason string
}

// Block returns a Blocked.
func Block(link Link, format string, args ...any) *Blocked {
	return &Blocked{Link: link, Reason: fmt.Sprintf(format, args...)}
}

func (b *Blocked) Error() string { return b.Reason }

// Silent reports whether packets are dropped, so that the caller waits for its timeout.
func (b *Blocked) Silent() bool {
	return b.Link == Address || b.Link == Route || b.Link == SecurityGroup || b.Link == Power
}

// Explain is the line that the lab adds to a tool's own error.
func (b *Blocked) Explain() string {
	return fmt.Sprintf("Missing link (%s): %s.", strings.ReplaceAll(string(b.Link), "_", " "), b.Reason)
}

// The addresses of the learner's workstation: on the internet, and inside a VPC that it has joined.
const (
	WorkstationIP = "192.0.2.9"
	VPNIP         = "10.255.0.9"
)

// Source is where a connection starts. The zero value is the internet.
type Source struct {
	// Object is an instance or a load balancer.
	Object *aws.Object
	// VPN is the VPC that a caller on the internet has a tunnel into.
	VPN string
}

// Network reads an account.
type Network struct{ Cloud *aws.Cloud }

// Label names an object for a learner.
func Label(object *aws.Object) string { return cmp.Or(object.Address, object.ID) }

func (n Network) subnets(object *aws.Object) []*aws.Object {
	ids := slices.Concat(object.Attrs.Strings("subnet_id"), object.Attrs.Strings("subnets"))
	if object.Type == "aws_db_instance" {
		group := n.Cloud.Lookup("aws_db_subnet_group", object.Region, object.Attrs.String("db_subnet_group_name"))
		if group != nil {
			ids = group.Attrs.Strings("subnet_ids")
		} else if subnet := n.Cloud.DefaultSubnet(object.Region, ""); subnet != nil {
			ids = []string{subnet.ID}
		}
	}
	var subnets []*aws.Object
	for _, id := range ids {
		if subnet := n.Cloud.Lookup("aws_subnet", object.Region, id); subnet != nil {
			subnets = append(subnets, subnet)
		}
	}
	return subnets
}

// VPC is the id of the VPC that a source is in or has joined, or "".
func (n Network) VPC(from Source) string {
	if from.Object == nil {
		return from.VPN
	}
	if subnets := n.subnets(from.Object); len(subnets) > 0 {
		return subnets[0].Attrs.String("vpc_id")
	}
	return ""
}

// privateIP is an object's address in its VPC. What has no fixed one gets one from its first subnet.
func (n Network) privateIP(object *aws.Object) string {
	if address := object.Attrs.String("private_ip"); address != "" {
		return address
	}
	for _, subnet := range n.subnets(object) {
		if block, err := netip.ParsePrefix(subnet.Attrs.String("cidr_block")); err == nil {
			return block.Addr().Next().Next().Next().Next().String()
		}
	}
	return ""
}

// Reach returns the object that a connection to an address arrives at. The address is an IP address
// or the AWS name of a load balancer or database.
func (n Network) Reach(from Source, address string, port int) (*aws.Object, *Blocked) {
	target, private := n.find(from, address)
	if target == nil {
		return nil, Block(Address, "no machine has the address %s now", address)
	}
	return target, n.path(from, target, address, port, private)
}

// ReachInside checks a connection to an object's private address.
func (n Network) ReachInside(from Source, target *aws.Object, port int) *Blocked {
	return n.path(from, target, n.privateIP(target), port, true)
}

func (n Network) find(from Source, address string) (target *aws.Object, private bool) {
	if instance := n.Cloud.First("aws_instance", "public_ip", address); instance != nil {
		return instance, false
	}
	if holders := n.Cloud.Where("aws_instance", "private_ip", address); len(holders) > 0 {
		vpc := n.VPC(from)
		near := slices.IndexFunc(holders, func(o *aws.Object) bool { return n.VPC(Source{Object: o}) == vpc })
		return holders[max(near, 0)], true
	}
	if balancer := n.Cloud.First("aws_lb", "dns_name", address); balancer != nil {
		return balancer, balancer.Attrs.Bool("internal")
	}
	if database := n.Cloud.First("aws_db_instance", "address", address); database != nil {
		return database, !database.Attrs.Bool("publicly_accessible") || n.VPC(from) == n.VPC(Source{Object: database})
	}
	for _, balancer := range n.Cloud.List("aws_lb") {
		if BalancerIP(balancer) == address {
			return balancer, balancer.Attrs.Bool("internal")
		}
	}
	return nil, false
}

func (n Network) path(from Source, target *aws.Object, address string, port int, private bool) *Blocked {
	vpc := n.VPC(Source{Object: target})
	if n.Cloud.First("aws_network_acl", "vpc_id", vpc) != nil {
		n.Cloud.Sim.NotSimulated("a connection into a VPC that has a network ACL")
	}
	if private {
		return n.privatePath(from, target, vpc, address, port)
	}
	sourceIP, blocked := n.leave(from, address, port)
	if blocked != nil {
		return blocked
	}
	for _, subnet := range n.subnets(target) {
		if n.gateway(subnet, sourceIP) == nil {
			return Block(Route, "%s is in the subnet %s, whose route table has no route to an internet gateway", Label(target), Label(subnet))
		}
	}
	return n.permit(target, "ingress", port, sourceIP, nil)
}

func (n Network) privatePath(from Source, target *aws.Object, vpc, address string, port int) *Blocked {
	switch {
	case n.VPC(from) == vpc:
	case from.Object == nil:
		return Block(Address, "%s is a private address, which can be reached only from inside its VPC or through a bastion", address)
	case len(n.Cloud.List("aws_vpc_peering_connection")) > 0:
		n.Cloud.Sim.NotSimulated("a connection over VPC peering")
		fallthrough
	default:
		return Block(Route, "%s and %s are in different VPCs", Label(from.Object), Label(target))
	}
	if from.Object == nil {
		return n.permit(target, "ingress", port, VPNIP, nil)
	}
	return cmp.Or(
		n.permit(from.Object, "egress", port, n.privateIP(target), target),
		n.permit(target, "ingress", port, n.privateIP(from.Object), from.Object),
	)
}

// anywhere stands for a server on the internet.
const anywhere = "198.51.100.255"

// Internet checks that a source can open a port on the internet, and returns the address that it is seen from.
func (n Network) Internet(from Source, port int) (string, *Blocked) {
	return n.leave(from, anywhere, port)
}

func (n Network) leave(from Source, address string, port int) (string, *Blocked) {
	if from.Object == nil {
		return WorkstationIP, nil
	}
	if _, err := netip.ParseAddr(address); err != nil {
		address = anywhere
	}
	if blocked := n.permit(from.Object, "egress", port, address, nil); blocked != nil {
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
	return "", Block(Route, "the subnet of %s has no route to an internet gateway, or to a NAT gateway in a public subnet", Label(from.Object))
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

func groupsOf(object *aws.Object) []string {
	switch {
	case object == nil:
		return nil
	case object.Type == "aws_lb":
		return object.Attrs.Strings("security_groups")
	}
	return object.Attrs.Strings("vpc_security_group_ids")
}

// permit checks an object's security groups against a peer, who is known by address and, inside a VPC, by group.
func (n Network) permit(object *aws.Object, direction string, port int, address string, peer *aws.Object) *Blocked {
	ids := groupsOf(object)
	peers := groupsOf(peer)
	if len(ids) == 0 && object.Attrs.String("load_balancer_type") == "network" {
		return nil
	}
	if vpc := n.Cloud.Lookup("aws_vpc", object.Region, n.VPC(Source{Object: object})); len(ids) == 0 && vpc != nil {
		ids = vpc.Attrs.Strings("default_security_group_id")
	}
	var names []string
	for _, id := range ids {
		group := n.Cloud.Lookup("aws_security_group", object.Region, id)
		if group == nil {
			continue
		}
		names = append(names, cmp.Or(group.Address, group.Attrs.String("name")))
		for _, rule := range aws.Rules(group, direction) {
			_, covered := covers(rule.Source, address)
			if (covered || slices.Contains(peers, rule.Source)) && (rule.Protocol == "-1" || rule.Protocol == "tcp" && rule.From <= port && port <= rule.To) {
				return nil
			}
		}
	}
	if peer != nil {
		address = Label(peer)
	} else if address == anywhere {
		address = "the internet"
	}
	way := map[string]string{"ingress": "in from", "egress": "out to"}[direction]
	return Block(SecurityGroup, "no %s rule of %s (on %s) lets TCP port %d %s %s", direction, strings.Join(names, " or "), Label(object), port, way, address)
}
