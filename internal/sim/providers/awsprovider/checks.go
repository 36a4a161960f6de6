package awsprovider

import (
	"fmt"
	"net/netip"
	"regexp"
	"slices"
	"strings"

	"github.com/tfdojo/tfdojo/internal/sim/aws"
	"github.com/tfdojo/tfdojo/internal/sim/providers/model"
)

var isARN = model.OrEmpty(model.Matches(`^arn:aws[a-z-]*:[a-z0-9-]+:[a-z0-9-]*:[a-z0-9-]*:.+`,
	"be an ARN (use the arn attribute, and not the name or id)"))

func checkZone(o *op, zone string) error {
	if zones := aws.Zones(region(o)); !slices.Contains(zones, zone) {
		return aws.Refuse("InvalidParameterValue",
			"Value (%s) for parameter availabilityZone is invalid. The zones of %s are %v.", zone, region(o), zones)
	}
	return nil
}

func checkResize(from, to int) error {
	if to < from {
		return aws.Refuse("InvalidParameterValue", "Storage can grow but not shrink, and this is %d GB now", from)
	}
	return nil
}

// networkSize allows what a VPC or a subnet may be.
var networkSize = model.Text("contain a network Value with between 16 and 28 significant bits", func(text string) bool {
	block, err := netip.ParsePrefix(text)
	return err == nil && block.Addr().Is4() && block.Bits() >= 16 && block.Bits() <= 28
})

var channelName = regexp.MustCompile(`^[0-9A-Za-z_-]*$`)

// checkChannelName checks the name of a queue or a topic, which ends in .fifo exactly when it is one.
func checkChannelName(flag string) func(*op) error {
	return func(o *op) error {
		name := o.Config.String("name")
		base, suffixed := strings.CutSuffix(name, ".fifo")
		if name != "" && o.Values.Known(flag) && (suffixed != o.Values.Bool(flag) || !channelName.MatchString(base)) {
			return fmt.Errorf("invalid name %q: use letters, digits, _ and -, and end it in .fifo only with %s = true",
				name, flag)
		}
		return nil
	}
}
