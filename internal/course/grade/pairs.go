package grade

import (
	"cmp"
	"sync"
	"sync/atomic"
)

// inPairs runs jobs two at a time, and returns the error that running them in order would.
func inPairs(jobs []func() error) error {
	var running sync.WaitGroup
	var failed atomic.Bool
	places := make(chan struct{}, 2)
	failures := make([]error, len(jobs))
	for index, job := range jobs {
		places <- struct{}{}
		if failed.Load() {
			break
		}
		running.Go(func() {
			failures[index] = job()
			if failures[index] != nil {
				failed.Store(true)
			}
			<-places
		})
	}
	running.Wait()
	return cmp.Or(failures...)
}
