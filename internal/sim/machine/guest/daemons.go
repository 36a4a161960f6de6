package guest

import (
	"maps"
	"slices"
	"time"

	"github.com/tfdojo/tfdojo/internal/sim"
)

// daemon starts work that may never end, and so must not keep a lab command from ending.
func (g *Guest) daemon(name string, work func()) {
	g.daemons[name] = g.Go(work)
	if g.paused {
		g.interrupt(name, g.daemons[name])
	}
}

// gracePeriod is how long a service may go on once a lab command has ended.
const gracePeriod = 2 * time.Minute

func (g *Guest) interrupt(name string, task *sim.Task) {
	if name == cronDaemon || isTimer(name) {
		task.Kill()
		return
	}
	g.Go(func() {
		if !task.Wait(gracePeriod) {
			task.Kill()
			g.change(name, func(service *Service) { service.Interrupted = true })
		}
	})
}

// Pause ends timers and endless services, so that the world can be stored.
func (g *Guest) Pause() {
	g.paused = true
	for _, name := range slices.Sorted(maps.Keys(g.daemons)) {
		if !g.daemons[name].Done() {
			g.interrupt(name, g.daemons[name])
		}
	}
}

// Restless reports whether anything runs here unasked, so that Resume has work to do.
func (s *System) Restless() bool {
	for name, service := range s.Services {
		if service.Interrupted || service.Active && isTimer(name) {
			return true
		}
	}
	return len(s.cronJobs()) > 0
}

// Resume takes up what Pause ended. An endless service starts again from its beginning.
func (g *Guest) Resume() {
	for _, name := range slices.Sorted(maps.Keys(g.Services)) {
		switch service := g.Services[name]; {
		case service.Interrupted:
			g.change(name, func(service *Service) { service.Interrupted = false })
			g.supervise(name, g.readUnit(name))
		case service.Active && isTimer(name):
			g.tick(name, g.readUnit(name))
		}
	}
	g.WatchCron()
}
