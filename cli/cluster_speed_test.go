//go:build integration && linux

package cli

import (
	"fmt"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/prometheus/procfs"

	"github.com/evolane/evolane/internal/servertest"
)

// BenchmarkSpread times one mbeann trial whose episodes sleep 100 ms, on one worker and on eight.
// The budget and the smaller population are the defaults for a small outside task.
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
				u.ok(sleepy(b, name, "--detach", "--evaluations", "2000", "--set", "held_out=10", "--set", fmt.Sprint("population=", population))...)
				began := time.Now()
				time.Sleep(200 * time.Second / time.Duration(n)) // It cannot end sooner, and the helpers are impatient.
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
// to every S3 call. They run at once, so that they meet the same load on the machine.
// That load can hide short waits, so a third run with 500 ms counts them.
func BenchmarkDistantS3(b *testing.B) {
	l := newLab(b)
	for _, evaluations := range []string{"1000", "3000", "10000"} {
		b.Run("evaluations="+evaluations, func(b *testing.B) {
			var seconds [3]float64
			var runs sync.WaitGroup
			for i, delay := range []time.Duration{0, 20 * time.Millisecond, 500 * time.Millisecond} {
				u, began := l.member(b, "EVOLANE_S3_ENDPOINT=http://"+servertest.S3Gateway(b, l.s3, delay).Address), time.Now()
				p := u.start("run", "halfcheetah-v4", "--name", fmt.Sprint("b", i), "--workers", "1",
					"--algorithm", "mbeann,sa-mbeann", "--trials", "1", "--evaluations", evaluations)
				runs.Go(func() { <-p.ended; seconds[i] = time.Since(began).Seconds() })
			}
			runs.Wait()
			u := l.member(b)
			u.hasDigest("b1", u.digest("b0"))
			b.ReportMetric(seconds[0], "s-near")
			b.ReportMetric(seconds[1], "s-distant")
			b.ReportMetric(100*(seconds[1]/seconds[0]-1), "%-longer")
			b.ReportMetric((seconds[2]-seconds[0])/0.5, "waits")
		})
	}
}

// BenchmarkLoad measures what each core of the workers asks of the servers in a second:
// their calls, and their CPU time, which includes what they spend when idle.
func BenchmarkLoad(b *testing.B) {
	l, slowly := newLab(b), sleepy(b, "b", "--set", "population=200")
	for _, load := range []struct {
		name, pace     string
		workers, cores int
		args           []string
	}{
		{"halfcheetah", "0", 1, 1, []string{"run", "halfcheetah-v4", "--name", "b", "--algorithm", "sa-mbeann", "--trials", "1"}},
		{"episodes=100ms", "0.1", 8, 1, slowly},
		{"episodes=1s", "1", 4, 16, append(slowly, "--trials", "4")},
		{"episodes=10s", "10", 8, 1, slowly},
	} {
		b.Run(load.name, func(b *testing.B) {
			s3, temporal, count := servertest.S3Gateway(b, l.s3, 0), servertest.TemporalGateway(b, l.temporal, nil, ""), newTally(b)
			u := l.member(b, "EPISODE_SECONDS="+load.pace, count.variable())
			for range load.workers {
				u.with("EVOLANE_S3_ENDPOINT=http://"+s3.Address, "EVOLANE_TEMPORAL="+temporal.Address).worker("--workers", fmt.Sprint(load.cores))
			}
			u.ok(slices.Concat(load.args, []string{"--detach", "--evaluations", "1e9"})...)
			defer u.ok("cancel", "b")
			meters := func() map[string]float64 {
				now := map[string]float64{
					"S3-ms": 1000 * cpuSeconds(b, l.s3.PID()), "Temporal-ms": 1000 * cpuSeconds(b, l.temporal.PID()), "episodes": float64(count.episodes()),
				}
				for kind, n := range s3.Calls() {
					now["S3-"+kind] = float64(n)
				}
				for _, n := range temporal.Calls() {
					now["Temporal-calls"] += float64(n)
				}
				return now
			}
			const window = 20 * time.Second
			time.Sleep(12 * time.Second) // The simulators start.
			before := meters()
			time.Sleep(window)
			for name, value := range meters() {
				b.ReportMetric((value-before[name])/window.Seconds()/float64(load.workers*load.cores), name+"/s")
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
