package awscli

import (
	"strings"

	"github.com/tfdojo/tfdojo/internal/sim/aws"
)

var autoScalingOperations = operations{
	"autoscaling set-desired-capacity": {
		Options: []Option{Valued("auto-scaling-group-name").Required(), Valued("desired-capacity").Required()},
		Run:     resize,
	},
	"autoscaling update-auto-scaling-group": {
		Options: []Option{
			Valued("auto-scaling-group-name").Required(),
			Valued("desired-capacity"),
			Valued("min-size"),
			Valued("max-size"),
		},
		Run: resize,
	},
}

func resize(c *Call) (any, error) {
	group, err := c.Find("aws_autoscaling_group", c.Value("auto-scaling-group-name"))
	if err != nil {
		return nil, err
	}
	sizes := group.Attrs.Pick("min_size", "max_size", "desired_capacity")
	for _, attribute := range sizes.Keys() {
		if option := strings.ReplaceAll(attribute, "_", "-"); c.Has(option) {
			size, err := c.Int(option)
			if err != nil {
				return nil, err
			}
			sizes.Set(attribute, size)
		}
	}
	if err := aws.SettleCapacity(sizes, c.Has("desired-capacity")); err != nil {
		return nil, err
	}
	return nil, c.Cloud.Update(group, sizes)
}
