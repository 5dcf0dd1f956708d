//go:build unix

package bridge

import (
	"os/exec"
	"syscall"
)

// startTethered starts cmd so that neither it nor its children outlive this
// process, however that ends. They join the group of a shell that waits on a
// pipe from us, and kills the group when the pipe closes. The group also keeps
// Ctrl-C from them, which would look like a crash.
func startTethered(cmd *exec.Cmd) (kill func(), err error) {
	guard := exec.Command("/bin/sh", "-c", "trap '' HUP INT TERM; read -r line; kill -s KILL 0")
	guard.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if _, err := guard.StdinPipe(); err != nil {
		return nil, err
	}
	if err := guard.Start(); err != nil {
		return nil, err
	}
	killGroup := func() {
		// Until the guard is waited for, its ID cannot name another group.
		_ = syscall.Kill(-guard.Process.Pid, syscall.SIGKILL)
		_ = guard.Wait()
	}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pgid: guard.Process.Pid}
	if err := cmd.Start(); err != nil {
		killGroup()
		return nil, err
	}
	return func() {
		_ = cmd.Process.Kill() // It may have left the group.
		killGroup()
	}, nil
}
