package trial

import (
	"math"

	"github.com/evolane/evolane/algorithms/evolve"
	"github.com/evolane/evolane/algorithms/logbook"
	"github.com/evolane/evolane/algorithms/parts/race"
)

// More episodes than mostFinalEpisodes would hardly change a winner.
const mostFinalEpisodes = 4096

// FinalEpisodes returns the most that a final plays for a share of so many episodes.
func FinalEpisodes(share float64, episodes int) int {
	return min(max(int(share*float64(episodes)), 2*race.OpeningSeeds), mostFinalEpisodes)
}

// ExpectedFinal returns the most that the final would play if the trial went on to so many evaluations.
func (t *Trial) ExpectedFinal(share float64, evaluations int) int {
	s := &t.state
	alone := evaluations == s.Progress.Evaluations && (s.Champion == nil || s.Part == nil && len(s.Candidates.field(s.Champion, 2)) == 1)
	if share == 0 || alone {
		return 0
	}
	return FinalEpisodes(share, evaluations*t.config.Settings.Episodes)
}

// Final races the trial's candidates, with at most a share of the episodes and of the steps that
// it has taken, or a few episodes if that is less. It changes nothing in the trial, and is nil
// while there is no champion.
func (t *Trial) Final(share float64, play func([]evolve.Request) ([]evolve.Result, error)) (*logbook.Final, error) {
	return t.FinalWithin(share, math.MaxInt, play)
}

// FinalWithin is [Trial.Final] with a limit on its episodes.
func (t *Trial) FinalWithin(share float64, limit int, play func([]evolve.Request) ([]evolve.Result, error)) (*logbook.Final, error) {
	s := &t.state
	if s.Champion == nil {
		return nil, nil
	}
	entered := s.Candidates
	if s.Part != nil && s.Part.Fittest != nil {
		entered.Newest = s.Part.Fittest
	}
	halving := race.Halving{
		Episodes: min(limit, FinalEpisodes(share, s.Progress.Evaluations*t.config.Settings.Episodes)),
		Steps:    int(share * float64(s.Progress.Steps)), Longest: entered.EpisodeSteps,
	}
	final, field, seeds := &logbook.Final{}, entered.field(s.Champion, halving.Size(mostFinalists)), t.config.Key().For("final")
	halving.Play = func(heats []race.Heat) ([]evolve.Result, error) {
		requests := make([]evolve.Request, len(heats))
		for i, heat := range heats {
			requests[i] = evolve.Request{
				Genome: field[heat.Entrant].Genome, Seed: uint64(seeds.At(heat.Seed)), Episodes: 1,
				Stage: s.Progress.Stage, Observe: heat.Opening && t.config.Problem.StepRewards,
			}
		}
		results, err := play(requests)
		final.Evaluations = append(final.Evaluations, t.identify(requests, len(final.Results)+1)...)
		final.Results = append(final.Results, results...)
		return results, err
	}
	placing, err := halving.Run(len(field))
	if err != nil {
		return nil, err
	}
	final.Winner, final.Score, final.Finalists = field[placing.Winner], placing.Score, placing.Entrants
	return final, nil
}
