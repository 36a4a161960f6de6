package awsprovider

import (
	"cmp"
	"slices"
	"time"

	"github.com/tfdojo/tfdojo/internal/sim/attrs"
	"github.com/tfdojo/tfdojo/internal/sim/aws"
	"github.com/tfdojo/tfdojo/internal/sim/providers/model"
)

const scalingType = "aws_autoscaling_group"

func scaling() map[string]*resource {
	return map[string]*resource{"aws_launch_template": launchTemplate(), scalingType: scalingGroup(), "aws_autoscaling_attachment": scalingAttachment()}
}

// changedBesides reports whether any attribute has changed that is not in a space-separated list.
func changedBesides(o *op, ignored string) bool {
	return slices.ContainsFunc(o.Schema.Names(), func(name string) bool { return !model.Listed(ignored, name) && o.Changed(name) })
}

func launchTemplate() *resource {
	return &resource{
		Rules: model.Rules{
			Replace: "name", ComputedBlocks: "metadata_options",
			Checks:    checks{"name": model.Matches(`^[0-9A-Za-z()./_-]{3,125}$`, "be 3 to 125 letters, digits and ()./_-")},
			Conflicts: []string{"default_version update_default_version", "security_group_names vpc_security_group_ids"},
		},
		id: "lt-$ec2", arn: "ec2:$region:$account:launch-template/$id", name: "name", taken: "InvalidLaunchTemplateName.AlreadyExistsException",
		given: values{"latest_version": 1, "default_version": 1}, local: "update_default_version", lacking: "security_group_names",
		plan: func(o *op) error {
			if o.Values.Bool("update_default_version") && changedBesides(o, "name name_prefix description") {
				o.Forget("default_version")
			}
			if changedBesides(o, "name name_prefix description default_version update_default_version") {
				o.Forget("latest_version")
			}
			return nil
		},
		check: func(o *op) error {
			if model.Base64("", o.Values.String("user_data")) != "" {
				return aws.Refuse("InvalidUserData.Malformed", "Invalid BASE64 encoding of user data. A launch template needs base64encode() around it.")
			}
			if len(aws.UserData(o.Values)) > aws.MaxUserData {
				return aws.Refuse("InvalidUserData.Malformed", "User data is limited to %d bytes.", aws.MaxUserData)
			}
			return nil
		},
		stored: addVersion,
	}
}

// addVersion keeps a template's settings as a new version, if any that a launch uses has changed.
func addVersion(o *op, template *aws.Object) error {
	versions := template.Private.Blocks("versions")
	if o.Prior == nil || changedBesides(o, "tags tags_all default_version latest_version update_default_version") {
		versions = append(versions, template.Attrs)
	}
	next := *template
	next.Private = values{"versions": versions}
	next.Attrs = template.Attrs.With(values{"latest_version": len(versions)})
	if o.Values.Bool("update_default_version") {
		next.Attrs.Set("default_version", len(versions))
	}
	_, err := o.Client.Put(next)
	return err
}

func scalingGroup() *resource {
	const preferences = "instance_refresh.preferences."
	return &resource{
		Rules: model.Rules{
			Defaults: values{
				"force_delete": false, "force_delete_warm_pool": false, "health_check_grace_period": 300, "ignore_failed_scaling_activities": false,
				"metrics_granularity": "1Minute", "protect_from_scale_in": false, "wait_for_capacity_timeout": "10m",
				preferences + "min_healthy_percentage": 90, preferences + "max_healthy_percentage": 100, preferences + "skip_matching": false,
				preferences + "scale_in_protected_instances": "Ignore", preferences + "standby_instances": "Ignore",
			},
			Replace:        "name initial_lifecycle_hook",
			ComputedBlocks: "availability_zone_distribution capacity_reservation_specification launch_template mixed_instances_policy traffic_source",
			Checks: checks{
				"instance_refresh.strategy": model.OneOf("Rolling ReplaceRootVolume"), preferences + "min_healthy_percentage": model.Between(0, 100),
				preferences + "max_healthy_percentage": model.Between(100, 200),
				"wait_for_capacity_timeout": model.Text("be a duration, such as 10m", func(text string) bool {
					_, err := time.ParseDuration(text)
					return err == nil
				}),
			},
			ExactlyOne: []string{"launch_configuration launch_template mixed_instances_policy"},
			Conflicts:  []string{"availability_zones vpc_zone_identifier"},
		},
		id: "$name", arn: "autoscaling:$region:$account:autoScalingGroup:$hex:autoScalingGroupName/$name", name: "name", taken: "AlreadyExists",
		given: values{
			"default_cooldown": 300, "health_check_type": "EC2",
			"service_linked_role_arn": "arn:aws:iam::$account:role/aws-service-role/autoscaling.amazonaws.com/AWSServiceRoleForAutoScaling",
		},
		local:   "force_delete force_delete_warm_pool ignore_failed_scaling_activities instance_refresh min_elb_capacity wait_for_capacity_timeout wait_for_elb_capacity",
		lacking: "launch_configuration mixed_instances_policy load_balancers traffic_source warm_pool initial_lifecycle_hook",
		needs:   []need{{"vpc_zone_identifier", "aws_subnet", "ValidationError"}, {"target_group_arns", targetGroupType, "ValidationError"}},
		owns:    []use{{"aws_autoscaling_attachment", "autoscaling_group_name"}},
		plan:    planScaling, check: checkScaling,
	}
}

// planScaling forgets whichever of a template's id and name was not given, when the other changes.
func planScaling(o *op) error {
	planned := o.Values.Block("launch_template")
	prior := o.Prior.Block("launch_template")
	config := o.Config.Block("launch_template")
	if prior == nil || config == nil {
		return nil
	}
	for given, derived := range map[string]string{"id": "name", "name": "id"} {
		if config.Has(given) && !config.Has(derived) && planned[given] != prior[given] {
			planned[derived] = attrs.Unknown
		}
	}
	return nil
}

func checkScaling(o *op) error {
	if err := aws.SettleCapacity(o.Values, o.Config.Has("desired_capacity")); err != nil {
		return err
	}
	block := o.Values.Block("launch_template")
	template, _, err := o.Client.Template(region(o), block)
	if err != nil {
		return err
	}
	block.Merge(values{"id": template.ID, "name": template.Attrs["name"], "version": cmp.Or(block.String("version"), "$Default")})
	var zones []string
	for _, id := range o.Values.Strings("vpc_zone_identifier") {
		zones = append(zones, find(o, "aws_subnet", id).Attrs.String("availability_zone"))
	}
	if len(zones) > 0 {
		o.Values.Set("availability_zones", zones)
	}
	if len(o.Values.Strings("availability_zones")) == 0 {
		return aws.Refuse("ValidationError", "At least one Availability Zone or VPC Subnet is required.")
	}
	return nil
}

func scalingAttachment() *resource {
	groupOf := func(o *op) *aws.Object { return find(o, scalingType, o.Values.String("autoscaling_group_name")) }
	attach := func(on bool) func(*op, *aws.Object) error {
		return func(o *op, _ *aws.Object) error {
			group := groupOf(o)
			arn := o.Values.String("lb_target_group_arn")
			if group == nil {
				return nil
			}
			arns := slices.DeleteFunc(group.Attrs.Strings("target_group_arns"), func(other string) bool { return other == arn })
			if on {
				arns = append(arns, arn)
			}
			return o.Client.Update(group, values{"target_group_arns": arns})
		}
	}
	return &resource{
		Rules: model.Rules{Replace: "*", ExactlyOne: []string{"elb lb_target_group_arn"}},
		id:    "$autoscaling_group_name-$hex", importID: noImport, lacking: "elb",
		needs:  []need{{"autoscaling_group_name", scalingType, "ValidationError"}, {"lb_target_group_arn", targetGroupType, "ValidationError"}},
		stored: attach(true), remove: attach(false),
		read: func(o *op, _ *aws.Object) {
			if group := groupOf(o); group == nil || !slices.Contains(group.Attrs.Strings("target_group_arns"), o.Values.String("lb_target_group_arn")) {
				o.Values = nil
			}
		},
	}
}
