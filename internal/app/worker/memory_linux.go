package worker

import "syscall"

// capMemory has the kernel refuse one huge allocation, which the watchdog would see too late.
// The cap counts address space that Go has mapped but not used, so it is well above the limit.
func capMemory(limit int64) {
	if raceDetector {
		return
	}
	bytes := uint64(max(limit, 0))*2 + 256<<20
	_ = syscall.Setrlimit(syscall.RLIMIT_DATA, &syscall.Rlimit{Cur: bytes, Max: bytes}) // a lower cap may be in force
}
