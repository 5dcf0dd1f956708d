package results

import (
	"fmt"

	"github.com/evolane/evolane/algorithms/evolve"
	"github.com/evolane/evolane/experiment"
	"github.com/evolane/evolane/internal/text/plural"
)

// Cost counts simulated episodes by what they were for.
type Cost struct {
	Total   int `json:"total"`
	Checks  int `json:"checks"`
	Search  int `json:"search"`
	Final   int `json:"final"`
	HeldOut int `json:"held_out"`
	Rivals  int `json:"rivals"`
}

func (c Cost) String() string {
	return fmt.Sprintf("%s: search %d, final %d, held-out %d, rivals %d, checks %d", plural.Count(c.Total, "episode"), c.Search, c.Final, c.HeldOut, c.Rivals, c.Checks)
}

func (c Cost) summed() Cost {
	c.Total = c.Checks + c.Search + c.Final + c.HeldOut + c.Rivals
	return c
}

// Cost returns the whole batch's, in which an episode that trials share counts once.
func (b *Batch) Cost() (c Cost) {
	type seeds struct {
		variant, number, stage int
		rival                  evolve.FixedPolicy
	}
	longest := map[seeds]int{}
	if b.Experiment.Outside {
		c.Checks = experiment.OpeningChecks
	}
	for _, t := range b.Trials {
		u := t.Head.Usage
		c.Checks, c.Search, c.Final, c.HeldOut = c.Checks+u.Checks, c.Search+u.Search, c.Final+u.Final, c.HeldOut+u.HeldOut
		for rival, episodes := range u.Rivals {
			key := seeds{t.ID.Variant, t.ID.Number, t.Head.Progress.Stage, rival}
			if b.Experiment.Outside {
				key.variant, key.number = 0, b.Experiment.SeedsOf(t.ID.Number)
			}
			longest[key] = max(longest[key], episodes)
		}
	}
	for _, episodes := range longest {
		c.Rivals += episodes
	}
	return c.summed()
}

// Costs returns that of each of some trials: its own episodes, all of its rivals', and an even share of the batch's checks.
func (b *Batch) Costs(trials []Trial) []Cost {
	costs, checks := make([]Cost, len(trials)), (b.Cost().Checks+b.Planned()-1)/b.Planned()
	for i, t := range trials {
		u := b.Stored.Position(t.ID, t.Head).Usage
		c := Cost{Checks: checks, Search: u.Search, Final: u.Final, HeldOut: u.HeldOut}
		for _, episodes := range u.Rivals {
			c.Rivals += episodes
		}
		costs[i] = c.summed()
	}
	return costs
}
