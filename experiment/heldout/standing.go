package heldout

import (
	"fmt"
	"strings"

	"github.com/evolane/evolane/algorithms/evolve"
	"github.com/evolane/evolane/internal/numeric/stats"
	"github.com/evolane/evolane/internal/text/plural"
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

func meanOf(scores []float64, episodes int, interval func([]float64) (low, high float64)) Mean {
	m, sum := Mean{Episodes: episodes, Failures: episodes - len(scores)}, 0.0
	for _, score := range scores {
		sum += score
	}
	if len(scores) > 0 {
		m.Value = new(sum / float64(len(scores)))
	}
	if len(scores) > 1 {
		low, high := interval(scores)
		m.Low, m.High = &low, &high
	}
	return m
}

// Below says that the whole interval is below a number.
func (m Mean) Below(x float64) bool { return m.High != nil && *m.High < x }

// Outcome says how a controller ranks against a rival.
type Outcome string

// The outcomes. Failures and violations come first in each.
const (
	Better    Outcome = "better"
	Worse     Outcome = "worse"
	Undecided Outcome = "undecided"
)

// Rival is a fixed policy on the seeds of a controller's held-out episodes.
type Rival struct {
	Policy evolve.FixedPolicy `json:"controller"`
	Mean
	Conduct
	// Lead is the controller's score less the rival's, seed by seed.
	Lead Mean `json:"lead"`
	// Wins counts the seeds on which that is above 0.
	Wins    int     `json:"wins"`
	Outcome Outcome `json:"outcome"`
}

// Standing is a controller's held-out score, with those of its rivals.
type Standing struct {
	HeldOut Mean `json:"held_out"`
	Conduct
	Rivals []Rival `json:"rivals"`
	// Modelled is set if all these are a model's figures, and says how good that is.
	Modelled string `json:"modelled,omitempty"`
}

// Standing sums up the test. It calls the controller better than a rival at a [Risk].
func (t Test) Standing(risk float64) Standing {
	interval := stats.StudentInterval
	_, _, twoScores := t.twoScores()
	if twoScores {
		interval = stats.MeanInterval
	}
	s := Standing{HeldOut: meanOf(scoresOf(t.Own), len(t.Own), interval), Conduct: ConductOf(t.Problem, t.Own), Rivals: []Rival{}, Modelled: t.Problem.Modelled}
	for _, policy := range Rivals {
		theirs := t.Rivals[policy]
		if len(theirs) == 0 {
			continue
		}
		p := pair(t.Own, theirs)
		r := Rival{policy, meanOf(scoresOf(theirs), len(theirs), interval), ConductOf(t.Problem, theirs), meanOf(p.leads, p.seeds, stats.StudentInterval), p.wins, Undecided}
		if p.worse() {
			r.Outcome = Worse
		} else if p.better(risk, twoScores) {
			r.Outcome = Better
		}
		s.Rivals = append(s.Rivals, r)
	}
	return s
}

// Episode says what one of the held-out episodes is.
func (s Standing) Episode() string {
	if s.Modelled != "" {
		return "modelled episode"
	}
	return "fresh episode"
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

// Name returns the rival's name within a sentence.
func (r Rival) Name() string {
	return map[evolve.FixedPolicy]string{evolve.Baseline: "your baseline", evolve.Random: "acting at random", evolve.Idle: "doing nothing"}[r.Policy]
}

// Finding returns the outcome as a sentence.
func (r Rival) Finding() string {
	switch r.Outcome {
	case Better:
		return "It beats " + r.Name() + "."
	case Worse:
		return "It is worse than " + r.Name() + "."
	}
	return fmt.Sprintf("%s cannot tell it from %s.", plural.Count(r.Episodes, "episode"), r.Name())
}

// Flaw says why a controller with so many links is of no use, or is empty.
func (s Standing) Flaw(links int) string {
	switch {
	case links == 0:
		return "it has no links, so it ignores what it observes"
	case s.HeldOut.Episodes > 0 && s.HeldOut.Value == nil:
		return "it failed in every held-out episode"
	}
	for _, r := range s.Rivals {
		if r.Outcome == Worse && r.Policy != evolve.Random {
			return "it is worse than " + r.Name()
		}
	}
	return ""
}

// Warning returns the sentences that any account of the controller opens with, if there are any.
func (s Standing) Warning(links int) string {
	return strings.TrimSpace(s.faults(links) + " " + s.Modelled)
}

func (s Standing) faults(links int) string {
	own := s.HeldOut
	var faults []string
	if own.Failures > 0 {
		faults = append(faults, fmt.Sprintf("failed in %d", own.Failures))
	}
	if s.Violated() {
		faults = append(faults, fmt.Sprintf("passed a limit in %d", *s.Violations))
	}
	faulty := "The controller " + strings.Join(faults, " and ") + " of " + plural.Count(own.Episodes, "held-out episode") + "."
	switch flaw := s.Flaw(links); {
	case faults != nil && own.Value != nil && flaw != "":
		return faulty + " Do not use it: " + flaw + "."
	case flaw != "":
		return "Do not use the controller: " + flaw + "."
	case faults != nil:
		return faulty
	}
	return ""
}
