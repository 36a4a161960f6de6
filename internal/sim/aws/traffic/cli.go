package traffic

import (
	"errors"
	"slices"
	"time"

	"github.com/tfdojo/tfdojo/internal/sim/aws"
	"github.com/tfdojo/tfdojo/internal/sim/aws/awscli"
)

// AddTo gives the aws command the operations on target health and instance refreshes.
func (t *Traffic) AddTo(cli *awscli.CLI) {
	targets := []awscli.Option{awscli.Valued("target-group-arn").Required(), awscli.Multiple("targets")}
	cli.Add("elbv2 describe-target-health", awscli.Operation{Options: targets, Run: t.describeHealth})
	cli.Add("elbv2 wait target-in-service", awscli.Operation{Options: targets, Run: t.awaitHealth})

	group := awscli.Valued("auto-scaling-group-name").Required()
	cli.Add("autoscaling describe-instance-refreshes", awscli.Operation{
		Options: []awscli.Option{group, awscli.Valued("max-records")},
		Run:     t.describeRefreshes,
	})
	cli.Add("autoscaling start-instance-refresh", awscli.Operation{
		Options: []awscli.Option{group, awscli.Valued("preferences"), awscli.Valued("strategy")},
		Run:     t.startRefreshByHand,
	})
	cli.Add("autoscaling cancel-instance-refresh", awscli.Operation{
		Options: []awscli.Option{group},
		Run:     t.cancelRefresh,
	})
}

func (t *Traffic) chosenTargets(c *awscli.Call) ([]TargetView, error) {
	group, err := c.Find("aws_lb_target_group", c.Value("target-group-arn"))
	if err != nil {
		return nil, err
	}
	wanted, err := c.Structures("targets")
	t.probe(t.sim.Elapsed(), t.sim.Elapsed())
	return slices.DeleteFunc(t.describeTargets(group.ID).Targets, func(target TargetView) bool {
		return len(wanted) > 0 && !slices.ContainsFunc(wanted, func(w aws.Attrs) bool {
			return w.String("Id") == target.ID
		})
	}), err
}

func (t *Traffic) describeHealth(c *awscli.Call) (any, error) {
	targets, err := t.chosenTargets(c)
	all := []awscli.Object{}
	for _, target := range targets {
		health := awscli.Object{"State": target.State}
		if target.State != healthy && target.Reason != "" {
			health["Description"] = target.Reason
		}
		all = append(all, awscli.Object{
			"Target":       awscli.Object{"Id": target.ID, "Port": target.Port},
			"TargetHealth": health,
		})
	}
	return awscli.Object{"TargetHealthDescriptions": all}, err
}

// The real waiter asks 40 times, 15 seconds apart.
const (
	waiterAttempts = 40
	waiterDelay    = 15 * time.Second
)

func (t *Traffic) awaitHealth(c *awscli.Call) (any, error) {
	for range waiterAttempts {
		targets, err := t.chosenTargets(c)
		if err != nil {
			return nil, err
		}
		waiting := slices.ContainsFunc(targets, func(target TargetView) bool { return target.State != healthy })
		if len(targets) > 0 && !waiting {
			return nil, nil
		}
		t.sim.Sleep(waiterDelay)
	}
	return nil, errors.New("waiter TargetInService failed: Max attempts exceeded")
}

func (t *Traffic) namedGroup(c *awscli.Call) (*ScalingGroup, error) {
	found, err := c.Find("aws_autoscaling_group", c.Value("auto-scaling-group-name"))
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
	all := []awscli.Object{}
	for _, refresh := range slices.Backward(t.Histories[g.address()].Refreshes) {
		all = append(all, awscli.Object{
			"InstanceRefreshId":    refresh.ID,
			"AutoScalingGroupName": g.Object.ID,
			"Status":               refresh.Status,
			"StatusReason":         refresh.Reason,
			"PercentageComplete":   refresh.Percent,
		})
	}
	if limit, err := c.Int("max-records"); err == nil {
		all = all[:min(max(limit, 0), len(all))]
	}
	return awscli.Object{"InstanceRefreshes": all}, nil
}

// preferenceArguments maps the modelled fields of --preferences to the provider's arguments.
var preferenceArguments = map[string]string{
	"MinHealthyPercentage": "min_healthy_percentage",
	"MaxHealthyPercentage": "max_healthy_percentage",
	"InstanceWarmup":       "instance_warmup",
	"SkipMatching":         "skip_matching",
}

func (t *Traffic) startRefreshByHand(c *awscli.Call) (any, error) {
	g, err := t.namedGroup(c)
	if err != nil {
		return nil, err
	}
	if g.Rollout.Active {
		return nil, aws.Refuse("InstanceRefreshInProgress",
			"An instance refresh is already in progress for %s.", g.Object.ID)
	}
	given, err := c.Structures("preferences")
	if err != nil {
		return nil, err
	}
	preferences := aws.Attrs{}
	for _, some := range given {
		for _, name := range some.Keys() {
			argument, modelled := preferenceArguments[name]
			if !modelled {
				return nil, t.sim.NotSimulated("the refresh preference %s on the command line", name)
			}
			preferences[argument] = some[name]
		}
	}
	t.startRefresh(g, preferences)
	t.wakeGroups()
	return awscli.Object{"InstanceRefreshId": g.Rollout.ID}, nil
}

func (t *Traffic) cancelRefresh(c *awscli.Call) (any, error) {
	g, err := t.namedGroup(c)
	if err != nil {
		return nil, err
	}
	if !g.Rollout.Active {
		return nil, aws.Refuse("ActiveInstanceRefreshNotFound", "No instance refresh is in progress for %s.",
			g.Object.ID)
	}
	id := g.Rollout.ID
	t.endRefresh(g, "Cancelled", "It was cancelled by hand.")
	return awscli.Object{"InstanceRefreshId": id}, nil
}
