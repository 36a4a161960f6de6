// Package picture turns what happened in the lab into data that a page can draw. Every picture
// also says the same thing in words.
package picture

import (
	"cmp"

	"github.com/tfdojo/tfdojo/internal/sim/aws/traffic"
	"github.com/tfdojo/tfdojo/internal/sim/ci/github"
	"github.com/tfdojo/tfdojo/internal/sim/hcp"
	"github.com/tfdojo/tfdojo/internal/sim/lab"
)

// Set holds the pictures of one script. A picture with nothing to show is nil.
type Set struct {
	Plan     *Plan     `json:"plan,omitempty"`
	Graph    *Graph    `json:"graph,omitempty"`
	Timeline *Timeline `json:"timeline,omitempty"`
	Traffic  *Traffic  `json:"traffic,omitempty"`
	Pipeline *Pipeline `json:"pipeline,omitempty"`
}

// Origin says where a picture is from.
type Origin struct {
	// Command is what was typed. Traffic and pipelines are shown as it left them.
	Command string `json:"command,omitempty"`
}

// Draw makes the pictures of a command that gave result and left world. Of several plans it draws the last.
func Draw(command string, world *lab.World, result lab.Result) Set {
	var set Set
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
	set.name(command)
	return set
}

func (s Set) name(command string) {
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

// Passing returns the pictures of what a command did, which cannot be drawn again from the world.
func (s Set) Passing() Set { return Set{Plan: s.Plan, Graph: s.Graph, Timeline: s.Timeline} }

// Outlasting returns the passing pictures that a later command's leave standing. A new plan ends them all.
func (s Set) Outlasting(later Set) Set {
	if later.Plan != nil {
		return Set{}
	}
	kept := s.Passing()
	if later.Timeline != nil {
		kept.Timeline = nil
	}
	return kept
}

// Over returns s, with the pictures of other where it has none.
func (s Set) Over(other Set) Set {
	return Set{
		Plan: cmp.Or(s.Plan, other.Plan), Graph: cmp.Or(s.Graph, other.Graph), Timeline: cmp.Or(s.Timeline, other.Timeline),
		Traffic: cmp.Or(s.Traffic, other.Traffic), Pipeline: cmp.Or(s.Pipeline, other.Pipeline),
	}
}
