package aws

import (
	"fmt"
	"net/netip"
	"slices"
	"strings"
)

// Region describes one of the regions that every account can use.
type Region struct {
	Name, Description string
	// letters ends the names of its availability zones.
	letters string
}

// Regions lists the regions that need no opting in.
var Regions = []Region{
	{"ap-northeast-1", "Asia Pacific (Tokyo)", "acd"},
	{"ap-northeast-2", "Asia Pacific (Seoul)", "abcd"},
	{"ap-northeast-3", "Asia Pacific (Osaka)", "abc"},
	{"ap-south-1", "Asia Pacific (Mumbai)", "abc"},
	{"ap-southeast-1", "Asia Pacific (Singapore)", "abc"},
	{"ap-southeast-2", "Asia Pacific (Sydney)", "abc"},
	{"ca-central-1", "Canada (Central)", "abd"},
	{"eu-central-1", "Europe (Frankfurt)", "abc"},
	{"eu-north-1", "Europe (Stockholm)", "abc"},
	{"eu-west-1", "Europe (Ireland)", "abc"},
	{"eu-west-2", "Europe (London)", "abc"},
	{"eu-west-3", "Europe (Paris)", "abc"},
	{"sa-east-1", "South America (Sao Paulo)", "abc"},
	{"us-east-1", "US East (N. Virginia)", "abcdef"},
	{"us-east-2", "US East (Ohio)", "abc"},
	{"us-west-1", "US West (N. California)", "ab"},
	{"us-west-2", "US West (Oregon)", "abcd"},
}

// FindRegion returns the region of that name, or nil.
func FindRegion(name string) *Region {
	if at := slices.IndexFunc(Regions, func(r Region) bool { return r.Name == name }); at >= 0 {
		return &Regions[at]
	}
	return nil
}

// Zones lists a region's availability zones.
func Zones(region string) []string {
	var zones []string
	if found := FindRegion(region); found != nil {
		for _, letter := range found.letters {
			zones = append(zones, region+string(letter))
		}
	}
	return zones
}

// ZoneID gives a zone's id, such as "use1-az1".
func ZoneID(zone string) string {
	region := zone[:len(zone)-1]
	short := strings.NewReplacer("north", "n", "south", "s", "east", "e", "west", "w", "central", "c", "-", "").Replace(region)
	return fmt.Sprintf("%s-az%d", short, slices.Index(Zones(region), zone)+1)
}

// Open makes a region's default VPC, with a public subnet in each zone, when the region is first
// used. Its ids are the same in every lab.
func (c *Cloud) Open(region string) {
	if slices.Contains(c.state.Opened, region) {
		return
	}
	c.state.Opened = append(c.state.Opened, region)
	vpc := stableID("vpc", region)
	gateway := stableID("igw", region)
	c.putDefault("aws_internet_gateway", region, gateway, "internet-gateway", Attrs{"vpc_id": vpc})
	described := c.EquipVPC(region, vpc, Attrs{"cidr_block": "0.0.0.0/0", "gateway_id": gateway})
	c.putDefault("aws_vpc", region, vpc, "vpc", described.With(Attrs{
		"cidr_block": "172.31.0.0/16", "default": true, "instance_tenancy": "default",
		"enable_dns_support": true, "enable_dns_hostnames": true,
	}))
	for i, zone := range Zones(region) {
		c.putDefault("aws_subnet", region, stableID("subnet", zone), "subnet", Attrs{
			"vpc_id": vpc, "cidr_block": fmt.Sprintf("172.31.%d.0/20", 16*i), "default_for_az": true,
			"availability_zone": zone, "availability_zone_id": ZoneID(zone), "map_public_ip_on_launch": true,
		})
	}
}

// EquipVPC makes the main route table and the default security group that come with every VPC,
// and returns the VPC's attributes that name them.
func (c *Cloud) EquipVPC(region, vpc string, routes ...Attrs) Attrs {
	table := stableID("rtb", vpc)
	group := stableID("sg", vpc)
	c.putDefault("aws_route_table", region, table, "route-table", Attrs{"vpc_id": vpc, "route": routes})
	c.putDefault("aws_security_group", region, group, "security-group", Attrs{
		"vpc_id": vpc, "name": "default", "description": "default VPC security group",
		"ingress": GroupRules([]Rule{{Protocol: "-1", Source: group}}, group),
		"egress":  GroupRules([]Rule{{Protocol: "-1", Source: "0.0.0.0/0"}}, group),
	})
	return Attrs{
		"main_route_table_id": table, "default_route_table_id": table, "default_security_group_id": group,
		"default_network_acl_id": stableID("acl", vpc), "dhcp_options_id": stableID("dopt", region),
	}
}

func (c *Cloud) putDefault(typeName, region, id, kind string, values Attrs) {
	values = values.With(Attrs{"region": region, "owner_id": Account, "arn": ARN("ec2", region, kind+"/"+id)})
	// No watcher waits on a network object, so none can fail here.
	_, _ = c.Put(Object{Type: typeName, Region: region, ID: id, Attrs: values, Default: true})
}

// DefaultVPC returns the region's default VPC, or nil if it has been deleted.
func (c *Cloud) DefaultVPC(region string) *Object {
	c.Open(region)
	return c.Lookup("aws_vpc", region, stableID("vpc", region))
}

// DefaultSubnet returns the default VPC's subnet in a zone, or in the first zone if zone is empty.
func (c *Cloud) DefaultSubnet(region, zone string) *Object {
	c.Open(region)
	if zones := Zones(region); zone == "" && len(zones) > 0 {
		zone = zones[0]
	}
	return c.Lookup("aws_subnet", region, stableID("subnet", zone))
}

func (c *Cloud) count(pool string) int {
	if c.state.Counters == nil {
		c.state.Counters = map[string]int{}
	}
	c.state.Counters[pool]++
	return c.state.Counters[pool]
}

// NewPublicIP hands out an address that this lab has not used before. The first 762 come from
// the ranges kept for documentation, and the rest from the range kept for benchmarks.
func (c *Cloud) NewPublicIP() string {
	n := c.count("public") - 1
	if ranges := []string{"203.0.113", "198.51.100", "192.0.2"}; n < 254*len(ranges) {
		return fmt.Sprintf("%s.%d", ranges[n/254], (n+9)%254+1)
	}
	return fmt.Sprintf("198.%d.%d.%d", 18+n/254/256%2, n/254%256, n%254+1)
}

// NewPrivateIP hands out a free address of a subnet. AWS keeps the first four and the last.
func (c *Cloud) NewPrivateIP(subnet *Object) (string, error) {
	if block, err := netip.ParsePrefix(subnet.Attrs.String("cidr_block")); err == nil && block.Addr().Is4() {
		usable := 1<<(32-block.Bits()) - 5
		for range usable {
			offset := 4 + (c.count(subnet.ID)+5)%usable
			bytes := block.Addr().As4()
			bytes[2], bytes[3] = bytes[2]+byte(offset>>8), bytes[3]+byte(offset)
			if address := netip.AddrFrom4(bytes).String(); !c.addressInUse(subnet, address) {
				return address, nil
			}
		}
	}
	return "", Refuse("InsufficientFreeAddressesInSubnet", "Subnet %s has no free address left.", subnet.ID)
}

func (c *Cloud) addressInUse(subnet *Object, address string) bool {
	return slices.ContainsFunc(c.Where("aws_instance", "private_ip", address), func(o *Object) bool {
		return o.Attrs.String("subnet_id") == subnet.ID
	})
}
