package aws

import (
	"fmt"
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
