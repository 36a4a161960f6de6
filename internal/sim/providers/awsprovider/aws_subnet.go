package awsprovider

import (
	"cmp"
	"net/netip"
	"slices"
	"time"

	"github.com/tfdojo/tfdojo/internal/sim/aws"
	"github.com/tfdojo/tfdojo/internal/sim/aws/awscli"
	"github.com/tfdojo/tfdojo/internal/sim/providers/model"
)

var awsSubnet = awsType{
	name:     "aws_subnet",
	idPrefix: "subnet",
	notFound: "InvalidSubnetID.NotFound",
	filters: aws.Filters{
		"availability-zone":       {Attribute: "availability_zone"},
		"availability-zone-id":    {Attribute: "availability_zone_id"},
		"availabilityZone":        {Attribute: "availability_zone"},
		"cidr":                    {Attribute: "cidr_block"},
		"cidr-block":              {Attribute: "cidr_block"},
		"default-for-az":          {Attribute: "default_for_az", Absent: "false"},
		"defaultForAz":            {Attribute: "default_for_az", Absent: "false"},
		"map-public-ip-on-launch": {Attribute: "map_public_ip_on_launch"},
		"owner-id":                {Attribute: "owner_id"},
		"state":                   {Attribute: "state", Absent: "available"},
		"subnet-id":               {Attribute: "id"},
		"vpc-id":                  {Attribute: "vpc_id"},
	},
	resource: &resource{
		Rules: model.Rules{
			Defaults: values{
				"assign_ipv6_address_on_creation":                false,
				"enable_dns64":                                   false,
				"ipv6_native":                                    false,
				"map_public_ip_on_launch":                        false,
				"enable_resource_name_dns_a_record_on_launch":    false,
				"enable_resource_name_dns_aaaa_record_on_launch": false,
			},
			Replace: []string{
				"availability_zone", "availability_zone_id", "cidr_block", "ipv6_native", "outpost_arn",
				"vpc_id",
			},
			Checks:    checks{"cidr_block": model.CIDR},
			Conflicts: [][]string{{"availability_zone", "availability_zone_id"}},
		},
		arn:          "arn:aws:ec2:$region:$account:subnet/$id",
		reported:     values{"owner_id": template("$account"), "private_dns_hostname_type_on_launch": "ip-name"},
		notSimulated: []string{"ipv6_cidr_block", "ipv6_native", "ipv4_ipam_pool_id", "outpost_arn"},
		needs:        []need{{argument: "vpc_id", typeName: "aws_vpc"}},
		usedBy: []reference{
			{"aws_instance", "subnet_id"},
			{"aws_nat_gateway", "subnet_id"},
			{"aws_lb", "subnets"},
		},
		deleteTimeout: 20 * time.Minute,
		owns:          []reference{{"aws_route_table_association", "subnet_id"}},
		check:         placeSubnet,
		conflict:      overlappingSubnet,
	},
	dataSources: dataSources{
		"aws_subnet": {
			filterArguments: map[string]string{
				"id":                "subnet-id",
				"vpc_id":            "vpc-id",
				"cidr_block":        "cidr",
				"availability_zone": "availability-zone",
				"default_for_az":    "default-for-az",
				"state":             "state",
			},
		},
		"aws_subnets": {lists: map[string]string{"ids": "id"}},
	},
	describe: &awscli.Listing{
		Command:  "ec2 describe-subnets",
		Key:      "Subnets",
		IDOption: "subnet-ids",
		Fields: awscli.Fields{
			"SubnetId":            "id",
			"VpcId":               "vpc_id",
			"CidrBlock":           "cidr_block",
			"AvailabilityZone":    "availability_zone",
			"MapPublicIpOnLaunch": "map_public_ip_on_launch",
		},
	},
}

func placeSubnet(o *op) error {
	if err := required(o, "cidr_block"); err != nil {
		return err
	}
	text := o.Values.String("cidr_block")
	block, _ := netip.ParsePrefix(text)
	whole, _ := netip.ParsePrefix(find(o, "aws_vpc", o.Values.String("vpc_id")).Attrs.String("cidr_block"))
	if networkSize("", text) != "" || !whole.Contains(block.Addr()) || block.Bits() < whole.Bits() {
		return aws.Refuse("InvalidSubnet.Range",
			"The CIDR '%s' is invalid. It must lie within the VPC's %s, and be /28 or larger.", text, whole)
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
