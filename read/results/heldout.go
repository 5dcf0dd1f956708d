package results

import (
	"context"
	"slices"

	"github.com/evolane/evolane/algorithms/evolve"
	"github.com/evolane/evolane/artifacts"
	"github.com/evolane/evolane/internal/numeric/stats"
)

// Mean is that of some episodes, without those that failed.
type Mean struct {
	Episodes int `json:"episodes"`
	Failures int `json:"failures"`
	// Value is nil if all failed. Low and High are its 95% interval, and nil for fewer than two.
	Value *float64 `json:"mean"`
	Low   *float64 `json:"low"`
	High  *float64 `json:"high"`
}

func meanWith(entries []artifacts.Entry, interval func([]float64) (low, high float64)) Mean {
	var scores []float64
	for _, e := range entries {
		if !e.Failure() {
			scores = append(scores, e.Fitness)
		}
	}
	m := Mean{Episodes: len(entries), Failures: len(entries) - len(scores)}
	if len(scores) > 0 {
		m.Value = new(evolve.ScoreOf(artifacts.Results(entries)).Fitness)
	}
	if len(scores) > 1 {
		low, high := interval(scores)
		m.Low, m.High = &low, &high
	}
	return m
}

// Above says that the whole interval is above a number.
func (m Mean) Above(x float64) bool { return m.Low != nil && *m.Low > x }

// Below says that the whole interval is below a number.
func (m Mean) Below(x float64) bool { return m.High != nil && *m.High < x }

// HeldOutEpisodes returns the results behind a trial's held-out score.
func (b *Batch) HeldOutEpisodes(ctx context.Context, t Trial) ([]artifacts.Entry, error) {
	if t.Head.HeldOut == nil || t.tested != nil {
		return t.tested, nil
	}
	return t.Head.HeldOut.Results.Get(ctx, b.Stored)
}

// Showings returns what a trial stored to put its held-out score in context.
func (b *Batch) Showings(ctx context.Context, t Trial) ([]artifacts.Showing, error) {
	if t.Head.HeldOut == nil {
		return nil, nil
	}
	return t.Head.HeldOut.Showings.Get(ctx, b.Stored)
}

// Rival is a fixed policy on the seeds of a trial's held-out episodes.
type Rival struct {
	Policy evolve.FixedPolicy `json:"controller"`
	Mean
	// Lead is the trial's score less the fixed policy's, seed by seed.
	Lead Mean `json:"lead"`
	// Wins counts the seeds on which that is above 0.
	Wins int `json:"wins"`
}

// Standing is a trial's held-out score, with those of its rivals.
type Standing struct {
	HeldOut Mean    `json:"held_out"`
	Rivals  []Rival `json:"rivals"`
}

// Standing returns a trial's, which is empty until it is done.
func (b *Batch) Standing(ctx context.Context, t Trial) (Standing, error) {
	own, err := b.HeldOutEpisodes(ctx, t)
	if err != nil {
		return Standing{}, err
	}
	showings, err := b.Showings(ctx, t)
	return standingOf(own, showings), err
}

func standingOf(own []artifacts.Entry, showings []artifacts.Showing) Standing {
	// A rival that always scores 0 does not make the scores successes and failures.
	interval, all := stats.MeanInterval, slices.Clone(own)
	for _, showing := range showings {
		all = append(all, showing.Entries...)
	}
	if slices.ContainsFunc(all, func(e artifacts.Entry) bool { return !e.Failure() && e.Fitness != 0 && e.Fitness != 1 }) {
		interval = stats.StudentInterval
	}
	s := Standing{HeldOut: meanWith(own, interval), Rivals: []Rival{}}
	for _, showing := range showings {
		if showing.Policy == "" {
			continue
		}
		leads, wins := make([]artifacts.Entry, min(len(own), len(showing.Entries))), 0
		for i := range leads {
			theirs := showing.Entries[i]
			leads[i] = artifacts.Entry{Fitness: own[i].Fitness - theirs.Fitness, Failed: own[i].Failure() || theirs.Failure()}
			if !leads[i].Failed && leads[i].Fitness > 0 {
				wins++
			}
		}
		s.Rivals = append(s.Rivals, Rival{showing.Policy, meanWith(showing.Entries, interval), meanWith(leads, stats.StudentInterval), wins})
	}
	return s
}

// Rival returns one of them, or a zero one if it did not play.
func (s Standing) Rival(policy evolve.FixedPolicy) Rival {
	for _, r := range s.Rivals {
		if r.Policy == policy {
			return r
		}
	}
	return Rival{}
}
