// Package draw turns what happened in the lab into pictures.
package draw

import (
	"github.com/tfdojo/tfdojo/internal/course/picture"
	"github.com/tfdojo/tfdojo/internal/sim/aws/traffic"
	"github.com/tfdojo/tfdojo/internal/sim/ci/github"
	"github.com/tfdojo/tfdojo/internal/sim/hcp"
	"github.com/tfdojo/tfdojo/internal/sim/lab"
)

// Pictures makes the pictures of a command that gave result and left world. Of several plans it draws the last.
func Pictures(command string, world *lab.World, result lab.Result) picture.Set {
	var set picture.Set
	if record, found := lastPlan(result.Terraform); found {
		set.Plan = drawPlan(record)
		if record.Plan != nil && !record.Plan.Errored {
			set.Graph = drawGraph(record)
		}
	}
	set.Timeline = drawTimeline(result.Events)
	// A command that waits at a prompt has left no world.
	if !result.NeedsInput {
		repository, _ := world.View("pipelines").(github.View)
		remote, _ := world.View("hcp").(hcp.View)
		clients, _ := world.View("traffic").(traffic.View)
		set.Traffic = drawTraffic(clients.Series)
		set.Pipeline = drawPipeline(repository, remote)
	}
	setOrigin(set, command)
	return set
}

func setOrigin(s picture.Set, command string) {
	if s.Plan != nil {
		s.Plan.Command = command
	}
	if s.Graph != nil {
		s.Graph.Command = command
	}
	if s.Timeline != nil {
		s.Timeline.Command = command
	}
	if s.Traffic != nil {
		s.Traffic.Command = command
	}
	if s.Pipeline != nil {
		s.Pipeline.Command = command
	}
}
