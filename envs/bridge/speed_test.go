//go:build integration && unix

package bridge_test

import (
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/evolane/evolane/algorithms/mbeann"
	"github.com/evolane/evolane/algorithms/registry"
	"github.com/evolane/evolane/algorithms/trial"
	"github.com/evolane/evolane/envs"
	"github.com/evolane/evolane/envs/bridge"
	"github.com/evolane/evolane/rollout"
)

// BenchmarkGym reports the steps per CPU-second of an evolving population, both
// processes counted, as a share of those of a bare loop in Python.
func BenchmarkGym(b *testing.B) {
	python := os.Getenv("EVOLANE_PYTHON")
	for _, c := range []struct {
		id    string
		steps int
	}{{"CartPole-v1", 100_000}, {"Pendulum-v1", 50_000}, {"HalfCheetah-v4", 20_000}} {
		task, err := bridge.Gym(b.Context(), python, c.id, bridge.GymOptions{})
		if err != nil {
			b.Fatal(err)
		}
		for _, population := range []int{5, 10, 20, 50} {
			b.Run(fmt.Sprintf("%s/%d", c.id, population), func(b *testing.B) {
				// The difference of two runs leaves out the start of Python.
				fewSteps, short := timeTrial(b, task, population, 1)
				manySteps, long := timeTrial(b, task, population, fewSteps+c.steps)
				rate := float64(manySteps-fewSteps) / (long - short).Seconds()
				printed, err := exec.Command(python, "testdata/bare_loop.py", c.id, strconv.Itoa(c.steps)).Output()
				bare, _ := strconv.ParseFloat(strings.TrimSpace(string(printed)), 64)
				if err != nil {
					b.Fatal(err)
				}
				b.ReportMetric(0, "ns/op")
				b.ReportMetric(rate, "steps/CPU-s")
				b.ReportMetric(100*rate/bare, "%-of-bare")
			})
		}
	}
}

// timeTrial runs whole generations until they have taken the steps.
func timeTrial(b *testing.B, task envs.Task, population, steps int) (taken int, cpu time.Duration) {
	problem, started := rollout.Problem(task), cpuTime(b)
	settings := trial.Defaults("mbeann", problem)
	settings.Population, registry.Section[mbeann.Settings](settings, "mbeann").Tournament = population, max(3, population/10)
	t, err := trial.New(trial.Config{Algorithm: "mbeann", Settings: settings, Problem: problem, Number: 1}, nil)
	if err != nil {
		b.Fatal(err)
	}
	runner := rollout.New(task, nil, rollout.DefaultOptions())
	for t.Progress().Steps < steps {
		results, err := runner.Results(b.Context(), t.Plan())
		if err != nil {
			b.Fatal(err)
		}
		t.Apply(results)
	}
	if err := runner.Close(); err != nil {
		b.Fatal(err)
	}
	return t.Progress().Steps, cpuTime(b) - started
}

// cpuTime sums over this process and its children that have ended.
func cpuTime(b *testing.B) (total time.Duration) {
	for _, who := range []int{syscall.RUSAGE_SELF, syscall.RUSAGE_CHILDREN} {
		var usage syscall.Rusage
		if err := syscall.Getrusage(who, &usage); err != nil {
			b.Fatal(err)
		}
		total += time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
	}
	return total
}
