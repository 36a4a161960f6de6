package grade

import (
	"cmp"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
)

// inPairs runs jobs two at a time, and returns the error that running them in order would.
func inPairs(jobs []func() error) error {
	var running errgroup.Group
	running.SetLimit(2)
	var failed atomic.Bool
	failures := make([]error, len(jobs))
	for index, job := range jobs {
		if failed.Load() {
			break
		}
		running.Go(func() error {
			failures[index] = job()
			if failures[index] != nil {
				failed.Store(true)
			}
			return nil
		})
	}
	_ = running.Wait() // its error would be the first in time, not in order
	return cmp.Or(failures...)
}
