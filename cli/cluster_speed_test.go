//go:build integration && linux

package cli

import (
	"fmt"
	"sync"
	"testing"
	"time"

	"github.com/prometheus/procfs"

	"github.com/evolane/evolane/internal/servertest"
)

// BenchmarkSpread times one mbeann trial whose episodes sleep 100 ms, on one worker and on eight.
func BenchmarkSpread(b *testing.B) {
	l := newLab(b)
	for _, population := range []int{50, 200} {
		b.Run(fmt.Sprint("population=", population), func(b *testing.B) {
			u := l.member(b, "EPISODE_SECONDS=0.1")
			var workers []labWorker
			timeOn := func(n int) float64 {
				for len(workers) < n {
					workers = append(workers, u.worker())
				}
				name := fmt.Sprint("on", n)
				u.ok(sleepy(b, name, "--detach", "--evaluations", "1000", "--set", "held_out=100", "--set", fmt.Sprint("population=", population))...)
				began := time.Now()
				workers[0].awaitLeaving(name)
				return u.status(name).Updated.Sub(began).Seconds()
			}
			eight := timeOn(8)
			for _, w := range workers[1:] {
				w.kill()
			}
			one := timeOn(1)
			u.hasDigest("on8", u.digest("on1"))
			b.ReportMetric(one, "s-on-1")
			b.ReportMetric(eight, "s-on-8")
			b.ReportMetric(one/eight, "times-sooner")
		})
	}
}

// BenchmarkDistantS3 times a HalfCheetah batch on one core, with and without 20 ms added
// to every S3 call. Both run at once, so that they meet the same load on the machine.
func BenchmarkDistantS3(b *testing.B) {
	l := newLab(b)
	through := func(delay time.Duration) *user {
		return l.member(b, "EVOLANE_S3_ENDPOINT=http://"+servertest.S3Gateway(b, l.s3, delay).Address)
	}
	users, seconds := []*user{through(0), through(20 * time.Millisecond)}, make([]float64, 2)
	var runs sync.WaitGroup
	for i, u := range users {
		began := time.Now()
		p := u.start("run", "halfcheetah-v4", "--name", fmt.Sprint("b", i), "--workers", "1", "--algorithm", "mbeann,sa-mbeann", "--trials", "1", "--evaluations", "3000")
		runs.Go(func() { <-p.ended; seconds[i] = time.Since(began).Seconds() })
	}
	runs.Wait()
	users[0].hasDigest("b1", users[0].digest("b0"))
	b.ReportMetric(seconds[0], "s-near")
	b.ReportMetric(seconds[1], "s-distant")
	b.ReportMetric(100*(seconds[1]/seconds[0]-1), "%-longer")
}

// BenchmarkLoad measures what a one-core worker asks of the servers in a second: their
// calls, and their CPU time, which includes what they spend when idle.
func BenchmarkLoad(b *testing.B) {
	l := newLab(b)
	for _, load := range []struct {
		name, pace string
		workers    int
		args       []string
	}{
		{"idle", "0", 1, nil},
		{"halfcheetah", "0", 1, []string{"run", "halfcheetah-v4", "--name", "b", "--algorithm", "sa-mbeann", "--trials", "1"}},
		{"episodes=100ms", "0.1", 8, sleepy(b, "b", "--set", "population=200")},
		{"episodes=10s", "10", 8, sleepy(b, "b", "--set", "population=200")},
	} {
		b.Run(load.name, func(b *testing.B) {
			s3, temporal := servertest.S3Gateway(b, l.s3, 0), servertest.TemporalGateway(b, l.temporal, nil, "")
			u := l.member(b, "EPISODE_SECONDS="+load.pace)
			for range load.workers {
				u.with("EVOLANE_S3_ENDPOINT=http://"+s3.Address, "EVOLANE_TEMPORAL="+temporal.Address).worker()
			}
			if load.args != nil {
				u.ok(append(load.args, "--detach", "--evaluations", "1e9")...)
				defer u.ok("cancel", "b")
			}
			meters := func() map[string]float64 {
				now := map[string]float64{"S3-ms": 1000 * cpuSeconds(b, l.s3.PID()), "Temporal-ms": 1000 * cpuSeconds(b, l.temporal.PID())}
				for kind, n := range s3.Calls() {
					now["S3-"+kind] = float64(n)
				}
				for _, n := range temporal.Calls() {
					now["Temporal-calls"] += float64(n)
				}
				return now
			}
			const window = 20 * time.Second
			time.Sleep(4 * time.Second)
			before := meters()
			time.Sleep(window)
			for name, value := range meters() {
				b.ReportMetric((value-before[name])/window.Seconds()/float64(load.workers), name+"/s")
			}
		})
	}
}

func cpuSeconds(t testing.TB, pid int) float64 {
	process, err := procfs.NewProc(pid)
	check(t, err)
	stat, err := process.Stat()
	check(t, err)
	return stat.CPUTime()
}
