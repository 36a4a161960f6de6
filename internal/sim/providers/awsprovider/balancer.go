package awsprovider

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/tfdojo/tfdojo/internal/sim/aws"
	"github.com/tfdojo/tfdojo/internal/sim/providers/model"
)

const (
	targetGroupType = "aws_lb_target_group"
	protocols       = "HTTP HTTPS TCP TLS UDP TCP_UDP GENEVE QUIC TCP_QUIC"
)

var (
	balancerName = model.All(model.Length(0, 32),
		model.Matches(`^([0-9A-Za-z]([0-9A-Za-z-]*[0-9A-Za-z])?)?$`, "hold only letters, digits and hyphens, with no hyphen at either end"))
	balancerPrefix = model.All(model.Length(0, 6), model.Matches(`^[0-9A-Za-z][0-9A-Za-z-]*$`, "hold only letters, digits and hyphens"))
	upperCase      = map[string]func(string) string{"protocol": strings.ToUpper, "health_check.protocol": strings.ToUpper}

	applicationDefaults = values{
		"client_keep_alive": 3600, "desync_mitigation_mode": "defensive", "drop_invalid_header_fields": false, "enable_http2": true,
		"enable_tls_version_and_cipher_suite_headers": false, "enable_waf_fail_open": false, "enable_xff_client_port": false,
		"idle_timeout": 60, "preserve_host_header": false, "xff_header_processing_mode": "append",
	}
	networkDefaults = values{"dns_record_client_routing_policy": "any_availability_zone", "enable_cross_zone_load_balancing": false}
)

func balancers() map[string]*resource {
	return map[string]*resource{"aws_lb": balancer(), targetGroupType: targetGroup(), "aws_lb_target_group_attachment": targetAttachment()}
}

func balancer() *resource {
	return &resource{
		Rules: model.Rules{
			Defaults:       values{"enable_deletion_protection": false, "enable_zonal_shift": false, "load_balancer_type": "application"},
			Replace:        "customer_owned_ipv4_pool internal load_balancer_type name",
			ComputedBlocks: "subnet_mapping",
			Checks: checks{
				"name":        model.All(balancerName, model.Text(`not begin with "internal-"`, func(name string) bool { return !strings.HasPrefix(name, "internal-") })),
				"name_prefix": balancerPrefix, "load_balancer_type": model.OneOf("application network gateway"),
			},
			ExactlyOne: []string{"subnets subnet_mapping"},
		},
		id: "$arn", name: "name", namePrefix: "tf-lb-", taken: "DuplicateLoadBalancerName", lacking: "subnet_mapping",
		given: values{"ip_address_type": "ipv4", "zone_id": "Z35SXDOTRQ7X7K"},
		needs: []need{{"subnets", "aws_subnet", "SubnetNotFound"}, {"security_groups", groupType, "InvalidSecurityGroup"}},
		owns:  []use{{"aws_lb_listener", "load_balancer_arn"}},
		plan: func(o *op) error {
			if o.Changed("subnets") {
				o.Forget("subnet_mapping")
			}
			if o.Values.String("load_balancer_type") == "application" {
				fillNull(o.Values, applicationDefaults)
			} else {
				fillNull(o.Values, networkDefaults)
			}
			return nil
		},
		check: checkBalancer,
		remove: func(o *op, balancer *aws.Object) error {
			if balancer.Attrs.Bool("enable_deletion_protection") {
				return aws.Refuse("OperationNotPermitted", "The load balancer cannot be deleted because deletion protection is enabled")
			}
			for _, listener := range where(o, "aws_lb_listener", "load_balancer_arn", balancer.ID) {
				if err := removeEach(o, where(o, "aws_lb_listener_rule", "listener_arn", listener.ID)); err != nil {
					return err
				}
			}
			return nil
		},
	}
}

// fillNull plans defaults that depend on other arguments. Unlike Fill, it leaves what is unknown.
func fillNull(planned, defaults values) {
	for name, value := range defaults {
		if planned[name] == nil {
			planned.Set(name, value)
		}
	}
}

func checkBalancer(o *op) error {
	var zones []string
	var mappings []values
	var subnet *aws.Object
	for _, id := range o.Values.Strings("subnets") {
		subnet = find(o, "aws_subnet", id)
		zone := subnet.Attrs.String("availability_zone")
		if slices.Contains(zones, zone) {
			return aws.Refuse("InvalidConfigurationRequest", "A load balancer cannot be attached to multiple subnets in the same Availability Zone")
		}
		zones = append(zones, zone)
		mappings = append(mappings, values{"subnet_id": id})
	}
	o.Values.Fill(values{"subnet_mapping": mappings})
	application := o.Values.String("load_balancer_type") == "application"
	if subnet == nil || application && len(zones) < 2 {
		return aws.Refuse("ValidationError", "At least two subnets in two different Availability Zones must be specified")
	}
	vpc := subnet.Attrs.String("vpc_id")
	internal := o.Values.Bool("internal")
	if !internal && o.Client.First("aws_internet_gateway", "vpc_id", vpc) == nil {
		return aws.Refuse("InvalidSubnet", "VPC %s has no internet gateway", vpc)
	}
	groups, err := o.Client.GroupsFor(subnet, o.Values.Strings("security_groups"))
	if err != nil {
		return err
	}
	if application && len(o.Values.Strings("security_groups")) == 0 {
		o.Values.Set("security_groups", groups["vpc_security_group_ids"])
	}
	name := o.Values.String("name")
	host := fmt.Sprintf("%s-%s.%s.elb.amazonaws.com", strings.ToLower(name), o.Sim.Text("123456789", 9), region(o))
	if internal {
		host = "internal-" + host
	}
	suffix := o.Values.String("load_balancer_type")[:3] + "/" + name + "/" + o.Sim.Hex(16)
	o.Values.Fill(values{
		"vpc_id": vpc, "dns_name": host, "arn_suffix": suffix, "arn": aws.ARN("elasticloadbalancing", region(o), "loadbalancer/"+suffix),
	})
	return nil
}

func targetGroup() *resource {
	return &resource{
		Rules: model.Rules{
			Defaults: values{
				"deregistration_delay": "300", "lambda_multi_value_headers_enabled": false, "proxy_protocol_v2": false, "slow_start": 0, "target_type": "instance",
				"health_check.enabled": true, "health_check.healthy_threshold": 3, "health_check.unhealthy_threshold": 3, "health_check.interval": 30,
				"health_check.port": "traffic-port", "health_check.protocol": "HTTP", "stickiness.enabled": true, "stickiness.cookie_duration": 86400,
			},
			Replace:        "ip_address_type name port protocol protocol_version target_control_port target_type vpc_id",
			ComputedBlocks: "health_check stickiness target_failover target_group_health target_health_state",
			Normal:         upperCase,
			Checks: checks{
				"name": balancerName, "name_prefix": balancerPrefix, "port": model.Between(1, 65535), "protocol": model.OneOfAnyCase(protocols),
				"target_type": model.OneOf("instance ip lambda alb"), "deregistration_delay": model.OrEmpty(model.Between(0, 3600)),
				"health_check.healthy_threshold": model.Between(2, 10), "health_check.unhealthy_threshold": model.Between(2, 10),
				"health_check.interval": model.Between(5, 300), "health_check.timeout": model.Between(2, 120),
				"health_check.path": model.OrEmpty(model.Matches(`^/`, "begin with a /")), "stickiness.cookie_duration": model.Between(0, 604800),
				"stickiness.type": model.OneOf("lb_cookie app_cookie source_ip source_ip_dest_ip source_ip_dest_ip_proto"),
			},
		},
		id: "$arn", arn: "elasticloadbalancing:$region:$account:$arn_suffix", name: "name", namePrefix: "tf-", taken: "DuplicateTargetGroupName",
		given: values{
			"ip_address_type": "ipv4", "protocol_version": "HTTP1", "load_balancing_algorithm_type": "round_robin",
			"load_balancing_anomaly_mitigation": "off", "load_balancing_cross_zone_enabled": "use_load_balancer_configuration",
		},
		needs: []need{{"vpc_id", "aws_vpc", "ValidationError"}}, owns: []use{{"aws_lb_target_group_attachment", "target_group_arn"}},
		usedBy: forwarders, inUse: "ResourceInUse", patience: 2 * time.Minute,
		plan: func(o *op) error {
			for _, name := range []string{"port", "protocol", "vpc_id"} {
				if kind := o.Values.String("target_type"); kind != "lambda" && kind != "" && !o.Config.Has(name) {
					return model.Faultf("", "Invalid Attribute Combination", "%s must be set when target_type is %q.", name, kind)
				}
			}
			return nil
		},
		check: checkTargetGroup,
		read:  func(o *op, group *aws.Object) { o.Values.Set("load_balancer_arns", balancersOf(o, group.ID)) },
	}
}

func checkTargetGroup(o *op) error {
	o.Values.Fill(values{
		"arn_suffix": "targetgroup/" + o.Values.String("name") + "/" + o.Sim.Hex(16),
		"stickiness": []values{{"enabled": false, "type": "lb_cookie", "cookie_duration": 86400}},
		"health_check": []values{{
			"enabled": true, "healthy_threshold": 5, "unhealthy_threshold": 2, "interval": 30, "port": "traffic-port", "protocol": o.Values["protocol"],
		}},
	})
	health := o.Values.Block("health_check").With(nil)
	if strings.HasPrefix(health.String("protocol"), "HTTP") {
		health.Fill(values{"path": "/", "matcher": "200", "timeout": 5})
	}
	health.Fill(values{"timeout": 10})
	if health.Int("timeout") >= health.Int("interval") {
		return aws.Refuse("ValidationError", "Health check interval must be greater than the timeout, which is %d seconds.", health.Int("timeout"))
	}
	o.Values.Set("health_check", []values{health})
	return nil
}

func targetAttachment() *resource {
	return &resource{
		Rules: model.Rules{Replace: "*"},
		id:    "$target_group_arn-$hex", importID: unknownImport, needs: []need{{"target_group_arn", targetGroupType, "TargetGroupNotFound"}},
		check: func(o *op) error {
			return o.Client.CheckTarget(find(o, targetGroupType, o.Values.String("target_group_arn")), o.Values.String("target_id"))
		},
		read: func(o *op, _ *aws.Object) {
			if id := o.Values.String("target_id"); strings.HasPrefix(id, "i-") && find(o, "aws_instance", id) == nil {
				o.Values = nil
			}
		},
	}
}
