package awsprovider

import (
	"slices"

	"github.com/tfdojo/tfdojo/internal/sim/aws"
)

var awsAvailabilityZone = awsType{
	name: "aws_availability_zone",
	filters: aws.Filters{
		"opt-in-status": {Attribute: "opt_in_status"},
		"region-name":   {Attribute: "region_name"},
		"state":         {Attribute: "state"},
		"zone-id":       {Attribute: "zone_id"},
		"zone-name":     {Attribute: "zone_name"},
		"zone-type":     {Attribute: "zone_type"},
	},
	dataSources: dataSources{
		"aws_availability_zones": {read: readZones},
	},
}

func readZones(o *op) error {
	zones := slices.DeleteFunc(zonesOf(region(o)), func(zone *aws.Object) bool {
		return slices.Contains(o.Config.Strings("exclude_names"), zone.Attrs.String("zone_name")) ||
			slices.Contains(o.Config.Strings("exclude_zone_ids"), zone.Attrs.String("zone_id"))
	})
	zones, err := o.Client.Select("aws_availability_zone", zones, filters(o, map[string]string{"state": "state"}))
	if err != nil {
		return err
	}
	o.Values.Merge(values{
		"id":          region(o),
		"names":       collect(zones, "zone_name"),
		"zone_ids":    collect(zones, "zone_id"),
		"group_names": []string{region(o) + "-zg-1"},
	})
	return nil
}

// zonesOf gives a region's zones as objects that can be filtered.
func zonesOf(region string) []*aws.Object {
	var zones []*aws.Object
	for _, name := range aws.Zones(region) {
		zones = append(zones, &aws.Object{Attrs: values{
			"zone_name":     name,
			"zone_id":       aws.ZoneID(name),
			"zone_type":     "availability-zone",
			"region_name":   region,
			"opt_in_status": "opt-in-not-required",
			"state":         "available",
		}})
	}
	return zones
}
