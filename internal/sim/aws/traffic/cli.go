package traffic

import (
	"errors"
	"slices"
	"time"

	"github.com/tfdojo/tfdojo/internal/sim/aws"
	"github.com/tfdojo/tfdojo/internal/sim/aws/awscli"
)

type object = map[string]any

// AddTo gives the aws command the operations on target health and instance refreshes.
func (t *Traffic) AddTo(cli *awscli.CLI) {
	const targets, group = "target-group-arn=! targets*", "auto-scaling-group-name=! "
	cli.Add("elbv2 describe-target-health", awscli.Operation{Flags: targets, Run: t.describeHealth})
	cli.Add("elbv2 wait target-in-service", awscli.Operation{Flags: targets, Run: t.awaitHealth})
	cli.Add("autoscaling describe-instance-refreshes", awscli.Operation{Flags: group + "max-records=", Run: t.describeRefreshes})
	cli.Add("autoscaling start-instance-refresh", awscli.Operation{Flags: group + "preferences= strategy=", Run: t.startRefreshByHand})
	cli.Add("autoscaling cancel-instance-refresh", awscli.Operation{Flags: group, Run: t.cancelRefresh})
}

func (t *Traffic) chosenTargets(c *awscli.Call) ([]TargetView, error) {
	group, err := c.Find("aws_lb_target_group", c.Value("target-group-arn"), "TargetGroupNotFound")
	if err != nil {
		return nil, err
	}
	wanted, err := c.Structures("targets")
	t.probe(t.sim.Elapsed(), t.sim.Elapsed())
	return slices.DeleteFunc(t.describeTargets(group.ID).Targets, func(target TargetView) bool {
		return len(wanted) > 0 && !slices.ContainsFunc(wanted, func(w aws.Attrs) bool { return w.String("Id") == target.ID })
	}), err
}

func (t *Traffic) describeHealth(c *awscli.Call) (any, error) {
	targets, err := t.chosenTargets(c)
	all := []object{}
	for _, target := range targets {
		health := object{"State": target.State}
		if target.State != healthy && target.Reason != "" {
			health["Description"] = target.Reason
		}
		all = append(all, object{"Target": object{"Id": target.ID, "Port": target.Port}, "TargetHealth": health})
	}
	return object{"TargetHealthDescriptions": all}, err
}

// The real waiter asks 40 times, 15 seconds apart.
const (
	waiterAttempts = 40
	waiterDelay    = 15 * time.Second
)

func (t *Traffic) awaitHealth(c *awscli.Call) (any, error) {
	for range waiterAttempts {
		targets, err := t.chosenTargets(c)
		if err != nil || len(targets) > 0 && !slices.ContainsFunc(targets, func(target TargetView) bool { return target.State != healthy }) {
			return nil, err
		}
		t.sim.Sleep(waiterDelay)
	}
	return nil, errors.New("waiter TargetInService failed: Max attempts exceeded")
}

func (t *Traffic) namedGroup(c *awscli.Call) (*ScalingGroup, error) {
	found, err := c.Find("aws_autoscaling_group", c.Value("auto-scaling-group-name"), "ValidationError")
	if err != nil {
		return nil, err
	}
	return t.groupOf(found), nil
}

func (t *Traffic) describeRefreshes(c *awscli.Call) (any, error) {
	g, err := t.namedGroup(c)
	if err != nil {
		return nil, err
	}
	all := []object{}
	for _, refresh := range slices.Backward(t.Histories[g.address()].Refreshes) {
		all = append(all, object{
			"InstanceRefreshId": refresh.ID, "AutoScalingGroupName": g.Object.ID,
			"Status": refresh.Status, "StatusReason": refresh.Reason, "PercentageComplete": refresh.Percent,
		})
	}
	if limit, err := c.Int("max-records"); err == nil {
		all = all[:min(max(limit, 0), len(all))]
	}
	return object{"InstanceRefreshes": all}, nil
}

func (t *Traffic) startRefreshByHand(c *awscli.Call) (any, error) {
	g, err := t.namedGroup(c)
	if err != nil {
		return nil, err
	}
	if g.Rollout.Active {
		return nil, aws.Refuse("InstanceRefreshInProgress", "An instance refresh is already in progress for %s.", g.Object.ID)
	}
	given, err := c.Structures("preferences")
	if err != nil {
		return nil, err
	}
	names := map[string]string{
		"MinHealthyPercentage": "min_healthy_percentage", "MaxHealthyPercentage": "max_healthy_percentage",
		"InstanceWarmup": "instance_warmup", "SkipMatching": "skip_matching",
	}
	preferences := aws.Attrs{}
	for _, some := range given {
		for _, name := range some.Keys() {
			preferences[names[name]] = some[name]
			if names[name] == "" {
				return nil, t.sim.NotSimulated("the refresh preference %s on the command line", name)
			}
		}
	}
	t.startRefresh(g, preferences)
	t.wakeGroups()
	return object{"InstanceRefreshId": g.Rollout.ID}, nil
}

func (t *Traffic) cancelRefresh(c *awscli.Call) (any, error) {
	g, err := t.namedGroup(c)
	if err != nil {
		return nil, err
	}
	if !g.Rollout.Active {
		return nil, aws.Refuse("ActiveInstanceRefreshNotFound", "No instance refresh is in progress for %s.", g.Object.ID)
	}
	id := g.Rollout.ID
	t.endRefresh(g, "Cancelled", "It was cancelled by hand.")
	return object{"InstanceRefreshId": id}, nil
}
