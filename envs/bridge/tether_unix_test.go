//go:build unix

package bridge_test

import (
	"bufio"
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"github.com/evolane/evolane/rollout"
)

// checkNoneSurvive has a hanging simulator and its child hold a pipe, which ends only when both have.
func checkNoneSurvive(t *testing.T, start func(notify string) (end func())) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "notify")
	if err := syscall.Mkfifo(path, 0o600); err != nil {
		t.Fatal(err)
	}
	end, gone := start(path), make(chan error, 1)
	go func() {
		pipe, err := os.Open(path)
		if err == nil {
			defer pipe.Close()
			_, err = bufio.NewReader(pipe).ReadString('\n')
			end()
			_, rest := io.ReadAll(pipe)
			err = errors.Join(err, rest)
		}
		gone <- err
	}()
	select {
	case err := <-gone:
		if err != nil {
			t.Error(err)
		}
	case <-time.After(30 * time.Second):
		t.Error("the simulator or its child still runs")
	}
}

func TestHangLeavesNoProcess(t *testing.T) {
	failure := make(chan error, 1)
	checkNoneSurvive(t, func(notify string) func() {
		task, err := open(script{"step": "hang", "notify": notify})
		if err != nil {
			t.Fatal(err)
		}
		go func() {
			_, err := evaluate(task, rollout.Options{Timeout: 2 * time.Second})
			failure <- err
		}()
		return func() {}
	})
	mentions(t, <-failure, "no answer within 2s (simulator.timeout)")
}

func TestKilledOwnerLeavesNoProcess(t *testing.T) {
	checkNoneSurvive(t, func(notify string) func() {
		owner := exec.Command(os.Args[0], notify, "owner")
		if err := owner.Start(); err != nil {
			t.Fatal(err)
		}
		return func() {
			_ = owner.Process.Kill()
			_ = owner.Wait()
		}
	})
}
