package traffic

import (
	"fmt"
	"slices"

	"github.com/tfdojo/tfdojo/internal/sim"
	"github.com/tfdojo/tfdojo/internal/sim/aws"
)

// specification returns what a group would launch now, as aws_instance attributes, and a name for its source.
func (t *Traffic) specification(g *ScalingGroup) (spec aws.Attrs, source string, err error) {
	template, version, err := t.cloud.Template(g.Object.Region, g.Object.Attrs.Block("launch_template"))
	if err != nil {
		return nil, "", err
	}
	return g.Object.Attrs.Pick("launch_template"), fmt.Sprintf("%s version %d", template.ID, version), nil
}

func (t *Traffic) launch(g *ScalingGroup) {
	instance, source, err := t.launchInstance(g)
	if err != nil {
		g.Trouble = err.Error()
		g.Retry = t.sim.Elapsed() + launchRetry
		t.activity(g, "Launching failed: %v", err)
		return
	}
	g.Trouble = ""
	g.Members = append(g.Members, Member{ID: instance.ID, Source: source})
	t.activity(g, "Launching %s from %s", instance.ID, source)
	t.sim.Emit(sim.Event{Kind: EventLaunch, Address: g.Object.Address, Object: instance.ID, Detail: source})
}

func (t *Traffic) launchInstance(g *ScalingGroup) (instance *aws.Object, source string, err error) {
	spec, source, err := t.specification(g)
	if err != nil {
		return nil, "", err
	}
	tags := aws.Attrs{"aws:autoscaling:groupName": g.Object.ID}
	for _, tag := range g.Object.Attrs.Blocks("tag") {
		if tag.Bool("propagate_at_launch") {
			tags[tag.String("key")] = tag.String("value")
		}
	}
	spec = spec.With(t.placement(g)).With(aws.Attrs{"tags_all": tags})
	instance, err = t.cloud.Launch(g.Object.Region, "", spec)
	return instance, source, err
}

// placement chooses the subnet or zone that has the fewest of a group's instances.
func (t *Traffic) placement(g *ScalingGroup) aws.Attrs {
	attribute := "subnet_id"
	places := g.Object.Attrs.Strings("vpc_zone_identifier")
	if len(places) == 0 {
		attribute = "availability_zone"
		places = g.Object.Attrs.Strings("availability_zones")
	}
	if len(places) == 0 {
		return nil
	}
	instancesIn := func(place string) int {
		return g.count(func(m Member) bool {
			return !m.Old && t.cloud.Get("aws_instance", m.ID).Attrs.String(attribute) == place
		})
	}
	return aws.Attrs{attribute: slices.MinFunc(places, func(a, b string) int { return instancesIn(a) - instancesIn(b) })}
}
