//go:build race

package worker

import "time"

// The race detector maps terabytes of shadow memory, and runs code many times slower.
const (
	raceDetector = true
	defaultCPU   = time.Minute
)
