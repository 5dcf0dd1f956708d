package race

import (
	"math/bits"
	"reflect"
	"slices"

	"github.com/evolane/evolane/algorithms/evolve"
)

// OpeningSeeds are played by the first two entrants of a [Halving], to see whether seeds matter.
const OpeningSeeds = 3

// Halving is successive halving: all entrants play the same seeds, and each round drops
// the worse half. The rounds share what is left of the budget evenly.
type Halving struct {
	// Episodes and Steps are the budget. The opening seeds are played whatever the steps.
	Episodes, Steps int
	// Longest is the steps that an episode is expected to take, or 0.
	Longest int
	// Play returns the result of each heat.
	Play func([]Heat) ([]evolve.Result, error)
}

// Heat is one episode of a [Halving]. Entrants and seeds count from 0.
type Heat struct {
	Entrant, Seed int
	// Opening says that its result will be compared with the entrant's others for any difference.
	Opening bool
}

// Placing is how a [Halving] ended.
type Placing struct {
	Winner int
	Score  evolve.Score
	// Entrants counts those that took part.
	Entrants int
}

type contender struct {
	index int
	// results holds one for each seed so far.
	results []evolve.Result
}

// Size returns the most entrants, up to a limit, that each get two episodes in the first round.
func (h *Halving) Size(limit int) int {
	size := 2
	for size < limit && 2*(2*size)*halvings(2*size)+2*OpeningSeeds <= h.affordable() {
		size *= 2
	}
	return size
}

// Run uses up the budget on at most [Halving.Size] entrants. If the first two score the same
// on every seed, no score was luck, and the others stay out. Of equals the earlier wins.
func (h *Halving) Run(entrants int) (Placing, error) {
	opening := min(OpeningSeeds, h.Episodes/2)
	if entrants == 1 || opening == 0 {
		return Placing{Entrants: 1}, nil
	}
	field := make([]*contender, entrants)
	for i := range field {
		field[i] = &contender{index: i}
	}
	if err := h.playUpTo(field[:2], opening, true); err != nil {
		return Placing{}, err
	}
	if field[0].repeatsItself() && field[1].repeatsItself() {
		rankOn(field[:2], opening)
		field, entrants = field[:1], 2
	}
	for ; len(field) > 1; field = field[:(len(field)+1)/2] {
		played := len(field[0].results)
		for _, c := range field {
			played = min(played, len(c.results))
		}
		seeds := max(1, played+h.affordable()/halvings(len(field))/len(field))
		if err := h.playUpTo(field, seeds, false); err != nil {
			return Placing{}, err
		}
		rankOn(field, seeds)
	}
	return Placing{field[0].index, evolve.ScoreOf(field[0].results), entrants}, nil
}

// halvings returns how many leave one of so many entrants.
func halvings(entrants int) int { return bits.Len(uint(entrants - 1)) }

// affordable returns how many more episodes keep to the budget, if each is as long as the longest.
func (h *Halving) affordable() int {
	if h.Longest == 0 {
		return h.Episodes
	}
	return max(0, min(h.Episodes, h.Steps/h.Longest))
}

// playUpTo gives each of a field a result for so many seeds.
func (h *Halving) playUpTo(field []*contender, seeds int, opening bool) error {
	var heats []Heat
	var players []*contender
	for _, c := range field {
		for seed := len(c.results); seed < seeds; seed++ {
			heats, players = append(heats, Heat{c.index, seed, opening}), append(players, c)
		}
	}
	if len(heats) == 0 {
		return nil
	}
	results, err := h.Play(heats)
	if err != nil {
		return err
	}
	for i, c := range players {
		c.results = append(c.results, results[i])
		h.Episodes, h.Steps, h.Longest = h.Episodes-1, h.Steps-results[i].Steps, max(h.Longest, results[i].Steps)
	}
	return nil
}

func rankOn(field []*contender, seeds int) {
	slices.SortStableFunc(field, func(a, b *contender) int {
		return evolve.ScoreOf(b.results[:seeds]).Compare(evolve.ScoreOf(a.results[:seeds]))
	})
}

// repeatsItself says whether every seed gave the same episode, observations included.
func (c *contender) repeatsItself() bool {
	return !slices.ContainsFunc(c.results, func(r evolve.Result) bool { return r.Failed || !reflect.DeepEqual(r, c.results[0]) })
}
