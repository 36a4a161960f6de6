package awsprovider

import (
	"slices"
	"strings"
	"time"

	"github.com/tfdojo/tfdojo/internal/sim/aws"
	"github.com/tfdojo/tfdojo/internal/sim/providers/model"
)

var awsRoute53Zone = awsType{
	name:      "aws_route53_zone",
	notFound:  "NoSuchHostedZone",
	durations: aws.Durations{Create: 35 * time.Second, Delete: 30 * time.Second},
	resource: &resource{
		Rules: model.Rules{
			Defaults: values{"comment": "Managed by Terraform", "force_destroy": false},
			Replace:  []string{"name", "delegation_set_id"},
			Normal:   map[string]func(string) string{"name": hostName},
		},
		global: true,
		id:     "Z0$upper",
		arn:    "arn:aws:route53:::hostedzone/$id",
		reported: values{
			"zone_id":             template("$id"),
			"name_servers":        nameServers,
			"primary_name_server": nameServers[0],
		},
		local:        []string{"force_destroy"},
		owns:         []reference{{"aws_route53_record", "zone_id"}},
		beforeDelete: checkZoneEmpty,
	},
	dataSources: dataSources{
		"aws_route53_zone": {read: readZone},
	},
}

var nameServers = []string{
	"ns-101.awsdns-12.com", "ns-702.awsdns-23.net", "ns-1303.awsdns-34.org", "ns-1904.awsdns-45.co.uk",
}

func checkZoneEmpty(o *op, zone *aws.Object) error {
	record := o.Client.First("aws_route53_record", "zone_id", zone.ID)
	if record != nil && !o.Prior.Bool("force_destroy") {
		return stillUsed("HostedZoneNotEmpty", zone, record)
	}
	return nil
}

func hostName(name string) string { return strings.ToLower(strings.TrimSuffix(name, ".")) }

func readZone(o *op) error {
	private := o.Config.Bool("private_zone") || o.Config.Has("vpc_id")
	zones := slices.DeleteFunc(o.Client.List("aws_route53_zone"), func(zone *aws.Object) bool {
		if id := o.Config.String("zone_id"); id != "" {
			return zone.ID != id
		}
		return zone.Attrs.String("name") != hostName(o.Config.String("name")) || zone.Attrs.Has("vpc") != private
	})
	if err := reportOnly(o, zones); err != nil {
		return err
	}
	o.Values.Merge(values{"name": zones[0].Attrs["name"], "private_zone": zones[0].Attrs.Has("vpc")})
	return nil
}
