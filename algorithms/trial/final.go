package trial

import (
	"math/bits"
	"reflect"
	"slices"

	"github.com/evolane/evolane/algorithms/evolve"
	"github.com/evolane/evolane/algorithms/logbook"
)

const (
	// openingSeeds are played by the first two finalists, to see whether seeds matter.
	openingSeeds = 3
	// More episodes than mostFinalEpisodes would hardly change a winner.
	mostFinalEpisodes = 4096
)

// FinalEpisodes returns the most that a final plays for a share of so many episodes.
func FinalEpisodes(share float64, episodes int) int {
	return min(max(int(share*float64(episodes)), 2*openingSeeds), mostFinalEpisodes)
}

// Final runs the race, with at most a share of the episodes and of the steps that the trial
// has taken, or a few episodes if that is less. Each round drops the worse half. It changes
// nothing in the trial, and is nil while there is no champion.
func (t *Trial) Final(share float64, play func([]evolve.Request) ([]evolve.Result, error)) (*logbook.Final, error) {
	s := &t.state
	if s.Champion == nil {
		return nil, nil
	}
	r := race{
		trial: t, play: play, longest: s.Candidates.EpisodeSteps,
		episodesLeft: FinalEpisodes(share, s.Progress.Evaluations*t.config.Settings.Episodes), stepsLeft: int(share * float64(s.Progress.Steps)),
	}
	size := 2
	// The first round needs two episodes for each.
	for size < mostFinalists && 2*(2*size)*rounds(2*size)+2*openingSeeds <= r.affordable() {
		size *= 2
	}
	for _, candidate := range s.Candidates.field(s.Champion, size) {
		r.field = append(r.field, &finalist{Candidate: candidate})
	}
	r.Finalists = len(r.field)
	if err := r.run(); err != nil {
		return nil, err
	}
	r.Winner, r.Score = r.field[0].Candidate, evolve.ScoreOf(r.field[0].results)
	return &r.Final, nil
}

type race struct {
	logbook.Final
	trial *Trial
	play  func([]evolve.Request) ([]evolve.Result, error)
	// field holds those still in the race, the leader first.
	field                   []*finalist
	episodesLeft, stepsLeft int
	// longest counts the steps of the longest episode in the race, or of the champion's.
	longest int
}

type finalist struct {
	logbook.Candidate
	// results holds one for each seed so far.
	results []evolve.Result
}

// rounds returns how many halvings leave one of so many finalists.
func rounds(finalists int) int { return bits.Len(uint(finalists - 1)) }

// affordable returns how many more episodes keep to both shares, if each is as long as the longest.
func (r *race) affordable() int {
	if r.longest == 0 {
		return r.episodesLeft
	}
	return max(0, min(r.episodesLeft, r.stepsLeft/r.longest))
}

func (r *race) run() error {
	if len(r.field) == 1 {
		return nil
	}
	if err := r.playUpTo(r.field[:2], openingSeeds, r.trial.config.Problem.StepRewards); err != nil {
		return err
	}
	if r.field[0].repeatsItself() && r.field[1].repeatsItself() {
		// No score was luck, so only what came after the champion can beat it.
		r.field, r.Finalists = r.field[:2], 2
		r.rank(openingSeeds)
		return nil
	}
	for ; len(r.field) > 1; r.field = r.field[:(len(r.field)+1)/2] {
		played := len(r.field[0].results)
		for _, f := range r.field {
			played = min(played, len(f.results))
		}
		seeds := max(1, played+r.affordable()/rounds(len(r.field))/len(r.field))
		if err := r.playUpTo(r.field, seeds, false); err != nil {
			return err
		}
		r.rank(seeds)
	}
	return nil
}

// playUpTo gives each of some finalists a result for so many seeds.
func (r *race) playUpTo(field []*finalist, seeds int, observe bool) error {
	var requests []evolve.Request
	var players []*finalist
	key, stage := r.trial.config.Key().For("final"), r.trial.state.Progress.Stage
	for _, f := range field {
		for i := len(f.results); i < seeds; i++ {
			requests = append(requests, evolve.Request{Genome: f.Genome, Seed: uint64(key.At(i)), Episodes: 1, Stage: stage, Observe: observe})
			players = append(players, f)
		}
	}
	if len(requests) == 0 {
		return nil
	}
	results, err := r.play(requests)
	if err != nil {
		return err
	}
	for i, f := range players {
		f.results = append(f.results, results[i])
		r.episodesLeft, r.stepsLeft, r.longest = r.episodesLeft-1, r.stepsLeft-results[i].Steps, max(r.longest, results[i].Steps)
	}
	r.Evaluations = append(r.Evaluations, r.trial.identify(requests, len(r.Results)+1)...)
	r.Results = append(r.Results, results...)
	return nil
}

func (r *race) rank(seeds int) {
	slices.SortStableFunc(r.field, func(a, b *finalist) int {
		switch x, y := evolve.ScoreOf(a.results[:seeds]), evolve.ScoreOf(b.results[:seeds]); {
		case x.Beats(y):
			return -1
		case y.Beats(x):
			return 1
		}
		return 0
	})
}

// repeatsItself says whether every seed gave the same episode, observations included.
func (f *finalist) repeatsItself() bool {
	return !slices.ContainsFunc(f.results, func(r evolve.Result) bool { return r.Failed || !reflect.DeepEqual(r, f.results[0]) })
}
