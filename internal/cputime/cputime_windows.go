package cputime

import (
	"time"

	"golang.org/x/sys/windows"
)

// Used returns the user and system time so far.
func Used() time.Duration {
	var created, ended, system, user windows.Filetime
	_ = windows.GetProcessTimes(windows.CurrentProcess(), &created, &ended, &system, &user) // It fails only on a wrong handle.
	ticks := func(t windows.Filetime) int64 { return int64(t.HighDateTime)<<32 | int64(t.LowDateTime) }
	return time.Duration(ticks(system)+ticks(user)) * 100
}
