// Package lab is one learner's world (files, state and cloud) and the one way to act on it: a script.
package lab

import (
	"github.com/tfdojo/tfdojo/internal/sim"
	"github.com/tfdojo/tfdojo/internal/sim/aws"
	"github.com/tfdojo/tfdojo/internal/sim/aws/traffic"
	"github.com/tfdojo/tfdojo/internal/sim/ci/github"
	"github.com/tfdojo/tfdojo/internal/sim/hcp"
	"github.com/tfdojo/tfdojo/internal/sim/machine"
	"github.com/tfdojo/tfdojo/internal/sim/shell"
	"github.com/tfdojo/tfdojo/internal/sim/terraform/command"
	"github.com/tfdojo/tfdojo/internal/sim/vfs"
)

// Where the learner works.
const (
	User = "learner"
	Home = "/home/" + User
	Work = Home + "/work"
)

// World is everything that outlives a command. One goroutine at a time may change it; any number may clone it.
type World struct {
	Format      int           `json:"format"`
	Clock       sim.State     `json:"clock"`
	Workstation *vfs.FS       `json:"workstation"`
	Session     shell.Session `json:"session"`
	// Draft names the files that SetFiles put in Work.
	Draft []string `json:"draft,omitempty"`
	// Generated names the files in Work that are not the learner's, in order.
	Generated []string  `json:"generated,omitempty"`
	Cloud     aws.State `json:"cloud"`

	Pipelines github.State  `json:"pipelines,omitzero"`
	HCP       hcp.State     `json:"hcp,omitzero"`
	Machines  machine.State `json:"machines"`
	Traffic   traffic.State `json:"traffic"`

	// cache is not stored. A clone has a copy, so a world that many learners start from keeps nothing of theirs.
	cache command.Cache
}

// New returns a new account and an empty workstation.
func New() *World {
	return &World{Format: format, Workstation: freshDisk().Clone(), cache: command.NewCache()}
}

// Clone returns a world that changes apart from this one.
func (w *World) Clone() *World {
	twin := *w
	twin.Workstation = w.Workstation.Clone()
	twin.Cloud = w.Cloud.Clone()
	twin.Pipelines = w.Pipelines.Clone()
	twin.HCP = w.HCP.Clone()
	twin.Machines = w.Machines.Clone()
	twin.Traffic = w.Traffic.Clone()
	twin.cache = w.cache.Clone()
	return &twin
}

// Disk is the workstation's disk, with the learner's rights.
func (w *World) Disk() *vfs.FS { return w.Workstation.As(User) }
