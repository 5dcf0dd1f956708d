//go:build integration && linux

package cli

import (
	"net/http"
	"os"
	"path/filepath"
	"syscall"
	"testing"
	"time"
)

func TestIntegrationOutages(t *testing.T) {
	l, want := newLab(t), alone(t, sleepy(t, "b", "--evaluations", "200"))
	for name, outage := range map[string]struct {
		begin, end func()
		// keepsEpisodes says that none may run twice.
		keepsEpisodes bool
	}{
		"Temporal restarts": {l.temporal.Kill, l.temporal.Start, true},
		"S3 restarts":       {l.s3.Kill, l.s3.Start, true},
		"Temporal loses its database": {l.temporal.Kill, func() {
			check(t, os.RemoveAll(l.temporal.Folder))
			check(t, os.Mkdir(l.temporal.Folder, 0o700))
			l.temporal.Start()
		}, false},
	} {
		t.Run(name, func(t *testing.T) {
			count := newTally(t)
			u := l.member(t, slow, count.variable())
			w := u.worker()
			run := u.start(sleepy(t, "b", "--evaluations", "200", "--workers", "1")...)
			u.eventually("a generation is stored", func() bool { return count.episodes() > 30 })
			outage.begin()
			w.awaitHealth(http.StatusServiceUnavailable)
			time.Sleep(3 * time.Second)
			outage.end()
			w.awaitHealth(http.StatusOK)
			u.expect(run, 0)
			u.hasDigest("b", want)
			// The simulator is tried with two episodes, and four are held out.
			if got := count.episodes(); outage.keepsEpisodes && got != 206 {
				t.Errorf("%d episodes ran for 206 results", got)
			}
			t.Logf("run:\n%s\nworker:\n%s", &run.stderr, &w.stderr)
		})
	}
}

// The disk is filled at several points of a run, so that different writes are the first to fail.
func TestIntegrationFullDisk(t *testing.T) {
	disk := t.TempDir()
	if err := syscall.Mount("tmpfs", disk, "tmpfs", 0, "size=32m"); err != nil {
		t.Fatalf("mounting a small disk, which needs root: %v", err)
	}
	t.Cleanup(func() { check(t, syscall.Unmount(disk, syscall.MNT_DETACH)) })
	ballast := filepath.Join(disk, "ballast")
	fill := func(leave int64) {
		if os.WriteFile(ballast, make([]byte, 32<<20), 0o600) == nil {
			t.Fatal("the disk is not full")
		}
		info, err := os.Stat(ballast)
		check(t, err)
		check(t, os.Truncate(ballast, info.Size()-leave))
	}
	const full = "no space left"
	count := newTally(t)
	u := newUser(t, "EVOLANE_DATA="+disk, "EVOLANE_ALLOW_COMMAND=true", count.variable())
	args := sleepy(t, "b", "--evaluations", "4000")

	fill(0)
	u.fails(2, full, args...)
	check(t, os.Remove(ballast))
	for _, pace := range []string{"EPISODE_SECONDS=0.003", slow} {
		before := count.episodes()
		run := u.with(pace).start(args...)
		u.eventually("episodes run", func() bool { return count.episodes() > before+60 || run.hasEnded() })
		fill(0)
		t.Log(&u.expect(run, 1, "resume b").stderr)
		args = []string{"resume", "b"}
		check(t, os.Remove(ballast))
	}
	for _, room := range []int64{16 << 10, 256 << 10, 1 << 20} {
		fill(room)
		t.Log(&u.expect(u.with(slow).start(args...), 1, "resume b").stderr)
	}
	check(t, os.Remove(ballast))
	u.ok(args...)
	u.hasDigest("b", alone(t, sleepy(t, "b", "--evaluations", "4000")))
}
