package worker

import (
	"time"

	"golang.org/x/sys/windows"
)

// cpuTime is the processor time that this process has used.
func cpuTime() time.Duration {
	var created, exited, kernel, user windows.Filetime
	_ = windows.GetProcessTimes(windows.CurrentProcess(), &created, &exited, &kernel, &user) // fails only for a bad handle
	span := func(ticks windows.Filetime) time.Duration {
		return (time.Duration(ticks.HighDateTime)<<32 | time.Duration(ticks.LowDateTime)) * 100
	}
	return span(kernel) + span(user)
}
