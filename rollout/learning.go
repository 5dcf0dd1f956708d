package rollout

import (
	"github.com/evolane/evolane/algorithms/evolve"
	"github.com/evolane/evolane/algorithms/network/learning"
	"github.com/evolane/evolane/envs"
	"github.com/evolane/evolane/exact/rng"
)

// learners controls the lanes of a frame whose requests have lifetime learning.
type learners struct {
	spec   envs.Spec
	frame  *envs.Frame
	groups []learnerGroup
}

// learnerGroup is a run of lanes that learn as one class. That is made on first use.
type learnerGroup struct {
	class    *learning.Class
	first    int
	loaded   [learning.Width]bool
	outcomes [learning.Width]learning.Outcome
	padded   []float64
}

func (g *learnerGroup) empty() bool { return g.loaded == [learning.Width]bool{} }

func newLearners(spec envs.Spec, frame *envs.Frame) *learners {
	return &learners{spec, frame, make([]learnerGroup, (frame.Lanes+learning.Width-1)/learning.Width)}
}

func (l *learners) locate(lane int) (*learnerGroup, int) {
	return &l.groups[lane/learning.Width], lane % learning.Width
}

func (l *learners) load(lane int, request *evolve.Request) error {
	g, place := l.locate(lane)
	if actions := l.spec.Actions; g.class == nil {
		g.class, g.first = learning.NewClass(l.spec.Observations, actions.Outputs(), len(actions.Low)), lane-place
		g.padded = make([]float64, l.spec.Observations*learning.Width)
	}
	if err := g.class.Load(place, request); err != nil {
		return err
	}
	g.loaded[place] = true
	return nil
}

func (l *learners) unload(lane int) []float64 {
	g, place := l.locate(lane)
	g.loaded[place] = false
	return g.class.Unload(place)
}

func (l *learners) begin(lane int, episode envs.Episode) {
	g, place := l.locate(lane)
	g.class.Explore(place, rng.Key(episode.Seed).For("exploration"))
}

// act replaces the outputs of the lanes that learn.
func (l *learners) act(outputs []float64) {
	for i := range l.groups {
		g := &l.groups[i]
		if g.empty() {
			continue
		}
		explored := g.class.Act(l.observations(g))
		for place, loaded := range g.loaded {
			for from, to := place, g.first+place; loaded && from < len(explored); from, to = from+learning.Width, to+l.frame.Lanes {
				outputs[to] = explored[from]
			}
		}
	}
}

// learn reads what came of a step.
func (l *learners) learn() {
	for i := range l.groups {
		g := &l.groups[i]
		if g.empty() {
			continue
		}
		for place, loaded := range g.loaded {
			if loaded {
				l.read(&g.outcomes[place], g.first+place)
			}
		}
		g.class.Learn(&g.outcomes, l.observations(g))
	}
}

// read takes an episode that was only cut off as not final, so its last state keeps its value.
func (l *learners) read(outcome *learning.Outcome, lane int) {
	frame, actions := l.frame, &l.spec.Actions
	outcome.Reward = lesson(frame, lane)
	outcome.Final = frame.Terminated[lane] || frame.Boundary != nil && frame.Boundary[lane]
	outcome.Chosen = outcome.Chosen[:0]
	first := len(actions.Low)
	for i, choice := range actions.Choices {
		outcome.Chosen = append(outcome.Chosen, first+int(frame.Action[(len(actions.Low)+i)*frame.Lanes+lane])-choice.Start)
		first += choice.Count
	}
}

// lesson returns the signal that a lane's last step gives to learn from.
func lesson(frame *envs.Frame, lane int) float64 {
	if frame.Lesson != nil {
		return frame.Lesson[lane]
	}
	return frame.Reward[lane]
}

// observations returns the frame's observations in a class's layout.
func (l *learners) observations(g *learnerGroup) []float64 {
	width := l.frame.Lanes
	if width == learning.Width {
		return l.frame.Observation
	}
	for i := range l.spec.Observations {
		copy(g.padded[i*learning.Width:][:learning.Width], l.frame.Observation[i*width+g.first:(i+1)*width])
	}
	return g.padded
}
