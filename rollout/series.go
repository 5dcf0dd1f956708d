package rollout

import (
	"maps"
	"math"
	"slices"
	"strconv"

	"github.com/evolane/evolane/algorithms/evolve"
	"github.com/evolane/evolane/envs"
)

// mostInfo bounds the series that a trace takes from a simulator's info.
const mostInfo = 256

func newTrace(spec envs.Spec) *evolve.Trace {
	return &evolve.Trace{
		Observations: namedSeries(spec.Names.Observations, spec.Observations),
		Actions:      namedSeries(spec.Names.Actions, spec.Actions.Size()),
	}
}

// namedSeries numbers them from 0 if there are no names.
func namedSeries(names []string, count int) []evolve.Series {
	series := make([]evolve.Series, count)
	for i := range series {
		if series[i].Name = strconv.Itoa(i); i < len(names) {
			series[i].Name = names[i]
		}
	}
	return series
}

// traceAction adds what a lane's controller saw and did.
func (s *stepper) traceAction(lane int, t *evolve.Trace) {
	extend := func(series []evolve.Series, values []float64) {
		for i := range series {
			series[i].Values = append(series[i].Values, values[i*s.lanes()+lane])
		}
	}
	extend(t.Observations, s.frame.Observation)
	extend(t.Actions, s.frame.Action)
}

// traceOutcome adds what came of that.
func (s *stepper) traceOutcome(watch *watchdog, lane int, t *evolve.Trace) (err error) {
	before := len(t.Rewards)
	t.Rewards = append(t.Rewards, s.frame.Reward[lane])
	info := map[string]float64{}
	if informer, ok := envs.As[envs.Informer](s.Simulator); ok {
		var given map[string]float64
		given, err = informer.Info(watch.call(), lane)
		maps.Copy(info, given)
	}
	for k, limit := range s.spec.Limits {
		info["excess."+limit.Name] = s.excess(k, lane)
	}
	for _, name := range slices.Sorted(maps.Keys(info)) {
		if len(t.Info) < mostInfo && !slices.ContainsFunc(t.Info, func(known evolve.Series) bool { return known.Name == name }) {
			t.Info = append(t.Info, evolve.Series{Name: name, Values: slices.Repeat([]float64{math.NaN()}, before)})
		}
	}
	for i, series := range t.Info {
		value, given := info[series.Name]
		if !given {
			value = math.NaN()
		}
		t.Info[i].Values = append(series.Values, value)
	}
	return err
}
