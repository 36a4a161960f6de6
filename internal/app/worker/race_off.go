//go:build !race

package worker

import "time"

const (
	raceDetector = false
	defaultCPU   = 5 * time.Second
)
