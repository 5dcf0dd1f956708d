//go:build unix

// Package cputime reads how much CPU time this process has used.
package cputime

import (
	"syscall"
	"time"
)

// Used returns the user and system time so far.
func Used() time.Duration {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // It fails only on wrong arguments.
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}
