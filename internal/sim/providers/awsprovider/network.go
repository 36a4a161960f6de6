package awsprovider

import (
	"cmp"
	"net/netip"
	"slices"
	"time"

	"github.com/tfdojo/tfdojo/internal/sim/aws"
	"github.com/tfdojo/tfdojo/internal/sim/providers/model"
)

var (
	needsVPC    = need{"vpc_id", "aws_vpc", "InvalidVpcID.NotFound"}
	needsSubnet = need{"subnet_id", "aws_subnet", "InvalidSubnetID.NotFound"}
	needsEIP    = need{"allocation_id", "aws_eip", "InvalidAllocationID.NotFound"}
	ownedByLab  = values{"owner_id": "$account"}
)

func networks() map[string]*resource {
	return map[string]*resource{
		"aws_vpc": vpc(), "aws_subnet": subnet(), "aws_internet_gateway": internetGateway(), "aws_nat_gateway": natGateway(),
		"aws_eip": elasticIP(), "aws_eip_association": elasticIPAssociation(), "aws_ec2_tag": singleTag(),
	}
}

// networkSize allows what a VPC or a subnet may be.
var networkSize = model.Text("contain a network Value with between 16 and 28 significant bits", func(text string) bool {
	block, err := netip.ParsePrefix(text)
	return err == nil && block.Addr().Is4() && block.Bits() >= 16 && block.Bits() <= 28
})

func vpc() *resource {
	return &resource{
		Rules: model.Rules{
			Defaults: values{"enable_dns_support": true, "instance_tenancy": "default"},
			Replace:  "cidr_block ipv4_ipam_pool_id ipv4_netmask_length",
			Checks:   checks{"cidr_block": model.All(model.CIDR, networkSize), "instance_tenancy": model.OneOf("default dedicated")},
		},
		id: "vpc-$ec2", arn: "ec2:$region:$account:vpc/$id", given: ownedByLab,
		lacking: "assign_generated_ipv6_cidr_block ipv4_ipam_pool_id ipv6_ipam_pool_id",
		usedBy: []use{
			{"aws_subnet", "vpc_id"}, {"aws_internet_gateway", "vpc_id"}, {"aws_security_group", "vpc_id"}, {"aws_route_table", "vpc_id"},
		},
		patience: 5 * time.Minute, owns: []use{{"aws_security_group", "vpc_id"}, {"aws_route_table", "vpc_id"}},
		plan: func(o *op) error {
			if o.Values.String("instance_tenancy") != "default" {
				o.Replace("instance_tenancy")
			}
			return nil
		},
		check: func(o *op) error { return required(o, "cidr_block") },
		stored: func(o *op, vpc *aws.Object) error {
			if o.Prior != nil {
				return nil
			}
			return o.Client.Update(vpc, o.Client.EquipVPC(vpc.Region, vpc.ID))
		},
	}
}

// required refuses an object that lacks an argument which the schema calls optional and AWS does not.
func required(o *op, names ...string) error {
	for _, name := range names {
		if !o.Values.Has(name) || !o.Values.Known(name) || o.Values[name] == "" {
			return aws.Refuse("MissingParameter", "The request must contain %s", name)
		}
	}
	return nil
}

func subnet() *resource {
	return &resource{
		Rules: model.Rules{
			Defaults: values{
				"assign_ipv6_address_on_creation": false, "enable_dns64": false, "ipv6_native": false, "map_public_ip_on_launch": false,
				"enable_resource_name_dns_a_record_on_launch": false, "enable_resource_name_dns_aaaa_record_on_launch": false,
			},
			Replace:   "availability_zone availability_zone_id cidr_block ipv6_native outpost_arn vpc_id",
			Checks:    checks{"cidr_block": model.CIDR},
			Conflicts: []string{"availability_zone availability_zone_id"},
		},
		id: "subnet-$ec2", arn: "ec2:$region:$account:subnet/$id", given: ownedByLab.With(values{"private_dns_hostname_type_on_launch": "ip-name"}),
		lacking: "ipv6_cidr_block ipv6_native ipv4_ipam_pool_id outpost_arn", needs: []need{needsVPC},
		usedBy:   []use{{"aws_instance", "subnet_id"}, {"aws_nat_gateway", "subnet_id"}, {"aws_lb", "subnets"}},
		patience: 20 * time.Minute, owns: []use{{"aws_route_table_association", "subnet_id"}},
		check: placeSubnet, conflict: overlappingSubnet,
	}
}

func placeSubnet(o *op) error {
	if err := required(o, "cidr_block"); err != nil {
		return err
	}
	text := o.Values.String("cidr_block")
	block, _ := netip.ParsePrefix(text)
	whole, _ := netip.ParsePrefix(find(o, "aws_vpc", o.Values.String("vpc_id")).Attrs.String("cidr_block"))
	if networkSize("", text) != "" || !whole.Contains(block.Addr()) || block.Bits() < whole.Bits() {
		return aws.Refuse("InvalidSubnet.Range", "The CIDR '%s' is invalid. It must lie within the VPC's %s, and be /28 or larger.", text, whole)
	}
	zones := aws.Zones(region(o))
	wantedID := o.Values.String("availability_zone_id")
	zone := cmp.Or(o.Values.String("availability_zone"), wantedID, zones[0])
	if at := slices.IndexFunc(zones, func(name string) bool { return aws.ZoneID(name) == zone }); at >= 0 {
		zone = zones[at]
	}
	if err := checkZone(o, zone); err != nil {
		return err
	}
	o.Values.Fill(values{"availability_zone": zone, "availability_zone_id": aws.ZoneID(zone)})
	return nil
}

func overlappingSubnet(o *op) error {
	block, _ := netip.ParsePrefix(o.Values.String("cidr_block"))
	for _, other := range siblings(o, "aws_subnet", "vpc_id") {
		if taken, _ := netip.ParsePrefix(other.Attrs.String("cidr_block")); taken.Overlaps(block) {
			return aws.Refuse("InvalidSubnet.Conflict", "The CIDR '%s' conflicts with another subnet, %s", block, taken)
		}
	}
	return nil
}

// siblings lists the other objects of a type that have the same value for an attribute.
func siblings(o *op, typeName, attribute string) []*aws.Object {
	return slices.DeleteFunc(where(o, typeName, attribute, o.Values.String(attribute)), func(other *aws.Object) bool {
		return other.ID == o.Prior.String("id")
	})
}

func internetGateway() *resource {
	return &resource{
		id: "igw-$ec2", arn: "ec2:$region:$account:internet-gateway/$id", given: ownedByLab, needs: []need{needsVPC},
		conflict: func(o *op) error {
			if len(siblings(o, o.Type, "vpc_id")) > 0 {
				return aws.Refuse("InvalidParameterValue", "Network %s already has an internet gateway attached", o.Values.String("vpc_id"))
			}
			return nil
		},
		// A gateway cannot be detached while anything in its VPC has a public address.
		remove: func(o *op, gateway *aws.Object) error {
			return retry(o, 20*time.Minute, func() error {
				for _, subnet := range where(o, "aws_subnet", "vpc_id", gateway.Attrs.String("vpc_id")) {
					for _, user := range append(where(o, "aws_instance", "subnet_id", subnet.ID), where(o, "aws_nat_gateway", "subnet_id", subnet.ID)...) {
						if user.Attrs.String("public_ip") != "" {
							return stillUsed("", gateway, user)
						}
					}
				}
				return nil
			})
		},
	}
}

func natGateway() *resource {
	return &resource{
		Rules: model.Rules{
			Defaults: values{"connectivity_type": "public"},
			Replace:  "allocation_id availability_mode connectivity_type private_ip subnet_id vpc_id",
			Checks:   checks{"connectivity_type": model.OneOf("private public")},
		},
		id: "nat-$ec2", given: values{"association_id": "eipassoc-$ec2", "network_interface_id": "eni-$ec2", "availability_mode": "zonal"},
		lacking: "vpc_id availability_zone_address", needs: []need{needsSubnet, needsEIP},
		check: func(o *op) error {
			if err := required(o, "subnet_id"); err != nil || o.Prior != nil {
				return err
			}
			subnet := find(o, "aws_subnet", o.Values.String("subnet_id"))
			private, err := o.Client.NewPrivateIP(subnet)
			o.Values.Fill(values{"private_ip": private, "vpc_id": subnet.Attrs["vpc_id"]})
			if err != nil || o.Values.String("connectivity_type") == "private" {
				return err
			}
			if err := required(o, "allocation_id"); err != nil {
				return err
			}
			o.Values["public_ip"] = find(o, "aws_eip", o.Values.String("allocation_id")).Attrs["public_ip"]
			return nil
		},
		stored: func(o *op, gateway *aws.Object) error {
			if o.Values.String("public_ip") != "" && o.Client.First("aws_internet_gateway", "vpc_id", o.Values.String("vpc_id")) == nil {
				return aws.Refuse("Gateway.NotAttached", "%s failed: its VPC has no internet gateway attached", gateway.ID)
			}
			return nil
		},
	}
}

func elasticIP() *resource {
	holder := func(o *op) *aws.Object {
		if card := o.Config.String("network_interface"); card != "" {
			return o.Client.First("aws_instance", "primary_network_interface_id", card)
		}
		return find(o, "aws_instance", o.Config.String("instance"))
	}
	return &resource{
		Rules: model.Rules{
			Replace: "address domain ipam_pool_id network_border_group public_ipv4_pool",
			Checks:  checks{"domain": model.OneOf("vpc standard")},
		},
		id: "eipalloc-$ec2", arn: "ec2:$region:$account:elastic-ip/$id", lacking: "address ipam_pool_id",
		given:  values{"allocation_id": "$id", "domain": "vpc", "network_border_group": "$region", "public_ipv4_pool": "amazon"},
		needs:  []need{{"instance", "aws_instance", needsInstance.missing}},
		usedBy: []use{{"aws_nat_gateway", "allocation_id"}}, inUse: "InvalidIPAddress.InUse", patience: 3 * time.Minute,
		// The instance is written only by associating, which also changes the instance's address.
		check: func(o *op) error {
			if o.Prior == nil {
				address := o.Client.NewPublicIP()
				o.Values.Merge(values{"public_ip": address, "public_dns": aws.PublicName(region(o), address)})
			}
			if card := o.Config.String("network_interface"); card != "" && holder(o) == nil {
				return model.NotSimulated("an Elastic IP on %s, which is no instance's primary network interface", card)
			}
			o.Forget("instance", "network_interface")
			return nil
		},
		stored: func(o *op, address *aws.Object) error {
			if instance := holder(o); instance != nil && address.Attrs["instance"] != instance.ID {
				return o.Client.Associate(address, instance)
			}
			return nil
		},
		remove: func(o *op, address *aws.Object) error { return o.Client.Disassociate(address) },
	}
}

func elasticIPAssociation() *resource {
	address := func(o *op) *aws.Object { return o.Client.First("aws_eip", "association_id", o.Values.String("id")) }
	return &resource{
		Rules:  model.Rules{Replace: "*"},
		needs:  []need{needsInstance, needsEIP},
		create: associateAddress,
		read: func(o *op, _ *aws.Object) {
			if address(o) == nil {
				o.Values = nil
			}
		},
		remove: func(o *op, _ *aws.Object) error {
			if held := address(o); held != nil {
				return o.Client.Disassociate(held)
			}
			return nil
		},
	}
}

func associateAddress(o *op) (*aws.Object, error) {
	o.Sim.Sleep(aws.TimingOf(o.Type).Create)
	address := cmp.Or(find(o, "aws_eip", o.Values.String("allocation_id")), o.Client.First("aws_eip", "public_ip", o.Values.String("public_ip")))
	instance := find(o, "aws_instance", o.Values.String("instance_id"))
	if card := o.Values.String("network_interface_id"); card != "" {
		instance = o.Client.First("aws_instance", "primary_network_interface_id", card)
	}
	if address == nil || instance == nil {
		return nil, aws.Refuse("MissingParameter", "The request must name an Elastic IP and an instance")
	}
	if o.Values["allow_reassociation"] == false && address.Attrs.String("instance") != "" {
		return nil, aws.Refuse("Resource.AlreadyAssociated", "%s is already associated with %s", address.ID, address.Attrs.String("instance"))
	}
	if err := o.Client.Associate(address, instance); err != nil {
		return nil, err
	}
	now := o.Client.Current(address).Attrs
	o.Values.Fill(values{
		"allocation_id": address.ID, "instance_id": instance.ID, "public_ip": now["public_ip"],
		"private_ip_address": now["private_ip"], "network_interface_id": now["network_interface"],
	})
	o.Settle()
	return o.Client.Put(aws.Object{Type: o.Type, ID: now.String("association_id"), Region: region(o), Address: o.Address, Attrs: o.Values})
}
