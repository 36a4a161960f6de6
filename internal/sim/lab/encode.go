package lab

import (
	"github.com/tfdojo/tfdojo/internal/sim/lab/convert"
	"github.com/tfdojo/tfdojo/internal/sim/lab/stored"
	"github.com/tfdojo/tfdojo/internal/sim/vfs"
)

const format = stored.Version

// Encode returns the world as bytes to store.
func (w *World) Encode() ([]byte, error) {
	return stored.Encode(stored.World{
		Clock:       convert.StoreClock(w.Clock),
		Workstation: convert.StoreFiles(w.Workstation.Snapshot()),
		Session:     convert.StoreSession(w.Session),
		Draft:       w.Draft,
		Generated:   w.Generated,
		Cloud:       convert.StoreCloud(w.Cloud),
		Pipelines:   convert.StorePipelines(w.Pipelines),
		HCP:         convert.StoreHCP(w.HCP),
		Machines:    convert.StoreMachines(w.Machines),
		Traffic:     convert.StoreTraffic(w.Traffic),
	})
}

// Decode reads what Encode wrote, in this version or an earlier one.
func Decode(data []byte) (*World, error) {
	saved, err := stored.Decode(data)
	if err != nil {
		return nil, err
	}
	world := New()
	world.Clock = convert.LoadClock(saved.Clock)
	world.Workstation = vfs.Restore(convert.LoadFiles(saved.Workstation))
	world.Session = convert.LoadSession(saved.Session)
	world.Draft = saved.Draft
	world.Generated = saved.Generated
	world.Cloud = convert.LoadCloud(saved.Cloud)
	world.Pipelines = convert.LoadPipelines(saved.Pipelines)
	world.HCP = convert.LoadHCP(saved.HCP)
	world.Machines = convert.LoadMachines(saved.Machines)
	world.Traffic = convert.LoadTraffic(saved.Traffic)
	return world, nil
}
