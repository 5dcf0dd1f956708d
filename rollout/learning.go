package rollout

import (
	"github.com/evolane/evolane/algorithms/evolve"
	"github.com/evolane/evolane/algorithms/learning"
	"github.com/evolane/evolane/envs"
	"github.com/evolane/evolane/internal/rng"
)

// learner controls one lane in place of the bank of fixed networks, through all
// episodes of a request with lifetime learning.
type learner struct {
	*learning.Agent
	actions envs.ActionSpace
	chosen  []int
}

func newLearner(spec envs.Spec, request *evolve.Request) (*learner, error) {
	actions := spec.Actions
	agent, err := learning.New(request.Genome, *request.Learning, actions.Outputs(), len(actions.Low))
	return &learner{agent, actions, make([]int, len(actions.Choices))}, err
}

func (l *learner) begin(episode envs.Episode) { l.Explore(rng.Key(episode.Seed).For("exploration")) }

// learn reads the outcome of a lane's step. An episode that was only cut off has
// no final step, so its last state keeps its value.
func (l *learner) learn(frame *envs.Frame, lane int, observation []float64) {
	continuous := len(l.actions.Low)
	first := continuous
	for i, choice := range l.actions.Choices {
		l.chosen[i] = first + int(frame.Action[(continuous+i)*frame.Lanes+lane]) - choice.Start
		first += choice.Count
	}
	lesson := frame.Reward[lane]
	if frame.Lesson != nil {
		lesson = frame.Lesson[lane]
	}
	if frame.Terminated[lane] || frame.Boundary != nil && frame.Boundary[lane] {
		observation = nil
	}
	l.Learn(l.chosen, lesson, observation)
}
