package grade

import (
	"cmp"
	"sync"
	"sync/atomic"
)

// inPairs runs jobs two at a time, and returns the error that running them in order would.
func inPairs(jobs []func() error) error {
	var taken atomic.Int64
	failures := make([]error, len(jobs))
	work := func() {
		for index := int(taken.Add(1) - 1); index < len(jobs); index = int(taken.Add(1) - 1) {
			failures[index] = jobs[index]()
			if failures[index] != nil {
				taken.Store(int64(len(jobs)))
			}
		}
	}
	var second sync.WaitGroup
	if len(jobs) > 1 {
		second.Go(work)
	}
	work()
	second.Wait()
	return cmp.Or(failures...)
}
