// Package picture holds what happened in the lab as plain data that a page can draw. Every picture
// also says the same thing in words.
package picture

import "cmp"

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
