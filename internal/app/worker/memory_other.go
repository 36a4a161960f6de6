//go:build !linux

package worker

// capMemory does nothing: here the watchdog alone keeps the limit.
func capMemory(int64) {}
