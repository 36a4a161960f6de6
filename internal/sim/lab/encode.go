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
	return &World{
		Format:      format,
		Clock:       convert.LoadClock(saved.Clock),
		Workstation: vfs.Restore(convert.LoadFiles(saved.Workstation)),
		Session:     convert.LoadSession(saved.Session),
		Draft:       saved.Draft,
		Generated:   saved.Generated,
		Cloud:       convert.LoadCloud(saved.Cloud),
		Pipelines:   convert.LoadPipelines(saved.Pipelines),
		HCP:         convert.LoadHCP(saved.HCP),
		Machines:    convert.LoadMachines(saved.Machines),
		Traffic:     convert.LoadTraffic(saved.Traffic),
	}, nil
}
