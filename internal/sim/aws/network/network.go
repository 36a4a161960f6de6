// Package network decides what a name resolves to and whether a connection gets through:
// addresses, routes and security groups. A refusal names the link that is missing.
package network

import (
	"cmp"
	"net/netip"
	"slices"

	"github.com/tfdojo/tfdojo/internal/sim/aws"
)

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
			return firstUsable(block).String()
		}
	}
	return ""
}

// firstUsable passes over the four addresses that AWS keeps at the start of a subnet.
func firstUsable(block netip.Prefix) netip.Addr {
	address := block.Addr()
	for range 4 {
		address = address.Next()
	}
	return address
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
	sourceIP, blocked := n.outbound(from, address, port)
	if blocked != nil {
		return blocked
	}
	for _, subnet := range n.subnets(target) {
		if n.gateway(subnet, sourceIP) == nil {
			return Block(Route, "%s is in the subnet %s, whose route table has no route to an internet gateway",
				Label(target), Label(subnet))
		}
	}
	return n.permit(target, ingress, port, sourceIP, nil)
}

func (n Network) privatePath(from Source, target *aws.Object, vpc, address string, port int) *Blocked {
	if n.VPC(from) != vpc {
		if from.Object == nil {
			return Block(Address, "%s is a private address, which can be reached only from inside its VPC or through a bastion", address)
		}
		if len(n.Cloud.List("aws_vpc_peering_connection")) > 0 {
			n.Cloud.Sim.NotSimulated("a connection over VPC peering")
		}
		return Block(Route, "%s and %s are in different VPCs", Label(from.Object), Label(target))
	}
	if from.Object == nil {
		return n.permit(target, ingress, port, VPNIP, nil)
	}
	return cmp.Or(
		n.permit(from.Object, egress, port, n.privateIP(target), target),
		n.permit(target, ingress, port, n.privateIP(from.Object), from.Object),
	)
}
