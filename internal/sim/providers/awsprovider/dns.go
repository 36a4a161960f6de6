package awsprovider

import (
	"net/netip"
	"strings"

	"github.com/tfdojo/tfdojo/internal/sim/aws"
	"github.com/tfdojo/tfdojo/internal/sim/providers/model"
)

const routingPolicies = `cidr_routing_policy failover_routing_policy geolocation_routing_policy geoproximity_routing_policy
	latency_routing_policy multivalue_answer_routing_policy weighted_routing_policy`

func hostName(name string) string { return strings.ToLower(strings.TrimSuffix(name, ".")) }

func dns() map[string]*resource {
	servers := []string{"ns-101.awsdns-12.com", "ns-702.awsdns-23.net", "ns-1303.awsdns-34.org", "ns-1904.awsdns-45.co.uk"}
	return map[string]*resource{
		"aws_route53_zone": {
			Rules: model.Rules{
				Defaults: values{"comment": "Managed by Terraform", "force_destroy": false},
				Replace:  "name delegation_set_id", Normal: map[string]func(string) string{"name": hostName},
			},
			global: true, id: "Z0$upper", arn: "route53:::hostedzone/$id", local: "force_destroy", owns: []use{{"aws_route53_record", "zone_id"}},
			given: values{"zone_id": "$id", "name_servers": servers, "primary_name_server": servers[0]},
			remove: func(o *op, zone *aws.Object) error {
				if record := o.Client.First("aws_route53_record", "zone_id", zone.ID); record != nil && !o.Prior.Bool("force_destroy") {
					return stillUsed("HostedZoneNotEmpty", zone, record)
				}
				return nil
			},
		},
		"aws_route53_record": record(),
	}
}

func record() *resource {
	r := &resource{
		Rules: model.Rules{
			Replace: "name type zone_id", Normal: map[string]func(string) string{"name": hostName, "alias.name": hostName},
			Checks:     checks{"type": model.OneOf("SOA A TXT NS CNAME MX NAPTR PTR SRV SPF AAAA CAA DS TLSA SSHFP SVCB HTTPS")},
			ExactlyOne: []string{"alias records"}, Conflicts: []string{"alias ttl", routingPolicies}, Together: []string{"ttl records", "records ttl"},
		},
		global: true, id: "${zone_id}_${name}_$type", local: "allow_overwrite", needs: []need{{"zone_id", "aws_route53_zone", "NoSuchHostedZone"}},
		check: checkRecord, conflict: conflictingRecord,
	}
	for policy := range strings.FieldsSeq(routingPolicies) {
		r.Together = append(r.Together, policy+" set_identifier")
	}
	return r
}

func checkRecord(o *op) error {
	zone := find(o, "aws_route53_zone", o.Values.String("zone_id")).Attrs.String("name")
	name := o.Values.String("name")
	if name != zone && !strings.HasSuffix(name, "."+zone) {
		name = strings.TrimPrefix(name+"."+zone, ".")
	}
	o.Values["fqdn"] = name
	if set := o.Values.String("set_identifier"); set != "" {
		o.Values.Fill(values{"id": expand(o, o.Values, "${zone_id}_${name}_${type}_") + set})
	}
	kind := o.Values.String("type")
	if weight := o.Values.Block("weighted_routing_policy").Int("weight"); weight < 0 || weight > 255 {
		return aws.Refuse("InvalidInput", "A weight runs from 0 to 255, and this one is %d", weight)
	}
	if kind == "CNAME" && name == zone {
		return aws.Refuse("InvalidChangeBatch", "RRSet of type CNAME with DNS name %s. is not permitted at apex in zone %s.", name, zone)
	}
	for _, value := range o.Values.Strings("records") {
		if address, _ := netip.ParseAddr(value); kind == "A" && !address.Is4() {
			return aws.Refuse("InvalidChangeBatch", "Invalid Resource Record: '%s' is not a valid IPv4 address", value)
		}
	}
	return nil
}

func conflictingRecord(o *op) error {
	kind := o.Values.String("type")
	set := o.Values.String("set_identifier")
	for _, other := range siblings(o, o.Type, "fqdn") {
		otherKind := other.Attrs.String("type")
		otherSet := other.Attrs.String("set_identifier")
		switch {
		case other.Attrs["zone_id"] != o.Values["zone_id"]:
		case otherKind == kind && otherSet == set && o.Values.Bool("allow_overwrite"):
			o.Values["id"] = other.ID
		case otherKind == kind && otherSet == set:
			return aws.Refuse("InvalidChangeBatch", "Tried to create resource record set [name='%s.', type='%s'] but it already exists", o.Values["fqdn"], kind)
		case otherKind == kind && (set == "" || otherSet == ""), otherKind != kind && (kind == "CNAME" || otherKind == "CNAME"):
			return aws.Refuse("InvalidChangeBatch", "A record named %s. cannot stand beside the %s record of that name that the zone already has", o.Values["fqdn"], otherKind)
		}
	}
	return nil
}
