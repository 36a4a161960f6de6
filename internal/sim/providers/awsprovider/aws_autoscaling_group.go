package awsprovider

import (
	"cmp"
	"time"

	"github.com/tfdojo/tfdojo/internal/sim/attrs"
	"github.com/tfdojo/tfdojo/internal/sim/aws"
	"github.com/tfdojo/tfdojo/internal/sim/aws/awscli"
	"github.com/tfdojo/tfdojo/internal/sim/providers/model"
)

var awsAutoScalingGroup = awsType{
	name:      "aws_autoscaling_group",
	retired:   map[string]int{"tags": 5},
	notFound:  "ValidationError",
	durations: aws.Durations{Create: 5 * time.Second, Update: 2 * time.Second, Delete: time.Minute},
	resource: &resource{
		Rules: model.Rules{
			Defaults: values{
				"force_delete":                                              false,
				"force_delete_warm_pool":                                    false,
				"health_check_grace_period":                                 300,
				"ignore_failed_scaling_activities":                          false,
				"metrics_granularity":                                       "1Minute",
				"protect_from_scale_in":                                     false,
				"wait_for_capacity_timeout":                                 "10m",
				"instance_refresh.preferences.min_healthy_percentage":       90,
				"instance_refresh.preferences.max_healthy_percentage":       100,
				"instance_refresh.preferences.skip_matching":                false,
				"instance_refresh.preferences.scale_in_protected_instances": "Ignore",
				"instance_refresh.preferences.standby_instances":            "Ignore",
			},
			Replace: []string{"name", "initial_lifecycle_hook"},
			ComputedBlocks: []string{
				"availability_zone_distribution", "capacity_reservation_specification", "launch_template",
				"mixed_instances_policy", "traffic_source",
			},
			Checks: checks{
				"instance_refresh.strategy":                           model.OneOf("Rolling", "ReplaceRootVolume"),
				"instance_refresh.preferences.min_healthy_percentage": model.Between(0, 100),
				"instance_refresh.preferences.max_healthy_percentage": model.Between(100, 200),
				"wait_for_capacity_timeout":                           isDuration,
			},
			ExactlyOne: [][]string{{"launch_configuration", "launch_template", "mixed_instances_policy"}},
			Conflicts:  [][]string{{"availability_zones", "vpc_zone_identifier"}},
		},
		id:  "$name",
		arn: "arn:aws:autoscaling:$region:$account:autoScalingGroup:$hex:autoScalingGroupName/$name",
		reported: values{
			"default_cooldown":        300,
			"health_check_type":       "EC2",
			"service_linked_role_arn": scalingRoleARN,
		},
		name:          "name",
		duplicateCode: "AlreadyExists",
		local: []string{
			"force_delete", "force_delete_warm_pool", "ignore_failed_scaling_activities", "instance_refresh",
			"min_elb_capacity", "wait_for_capacity_timeout", "wait_for_elb_capacity",
		},
		notSimulated: []string{
			"launch_configuration", "mixed_instances_policy", "load_balancers", "traffic_source", "warm_pool",
			"initial_lifecycle_hook",
		},
		needs: []need{
			{argument: "vpc_zone_identifier", typeName: "aws_subnet", code: "ValidationError"},
			{argument: "target_group_arns", typeName: "aws_lb_target_group", code: "ValidationError"},
		},
		owns:  []reference{{"aws_autoscaling_attachment", "autoscaling_group_name"}},
		plan:  planScaling,
		check: checkScaling,
	},
	describe: &awscli.Listing{
		Command:     "autoscaling describe-auto-scaling-groups",
		Key:         "AutoScalingGroups",
		Selectors:   []awscli.Selector{{Option: "auto-scaling-group-names", Attribute: "id"}},
		SkipMissing: true,
		Fields: awscli.Fields{
			"AutoScalingGroupName": "id",
			"MinSize":              "min_size",
			"MaxSize":              "max_size",
			"DesiredCapacity":      "desired_capacity",
			"TargetGroupARNs":      "target_group_arns",
		},
		Derived: describeScaling,
	},
}

const scalingRoleARN template = "arn:aws:iam::$account:role/aws-service-role/autoscaling.amazonaws.com/" +
	"AWSServiceRoleForAutoScaling"

var isDuration = model.Text("be a duration, such as 10m", func(text string) bool {
	_, err := time.ParseDuration(text)
	return err == nil
})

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
	block.Merge(values{
		"id":      template.ID,
		"name":    template.Attrs["name"],
		"version": cmp.Or(block.String("version"), "$Default"),
	})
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

var (
	templateFields = awscli.Fields{"LaunchTemplateId": "id", "LaunchTemplateName": "name", "Version": "version"}
	memberFields   = awscli.Fields{
		"InstanceId":       "id",
		"InstanceType":     "instance_type",
		"AvailabilityZone": "availability_zone",
	}
	// lifecycleStates gives the states of a member that is not in service.
	lifecycleStates = map[string]string{aws.Pending: "Pending", aws.ShuttingDown: "Terminating"}
)

func describeScaling(account *aws.Cloud, group *aws.Object) awscli.Object {
	members := aws.In(group.Region, account.Where("aws_instance", "tags_all.aws:autoscaling:groupName", group.ID))
	return awscli.Object{
		"LaunchTemplate": templateFields.Of(group.Attrs.Block("launch_template")),
		"Instances":      awscli.Each(members, describeMember),
	}
}

func describeMember(instance *aws.Object) awscli.Object {
	member := memberFields.Of(instance.Attrs)
	member["LaunchTemplate"] = templateFields.Of(instance.Attrs.Block("launch_template"))
	member["LifecycleState"] = cmp.Or(lifecycleStates[instance.Attrs.String("instance_state")], "InService")
	return member
}
