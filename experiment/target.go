package experiment

// A trial whose y_max reaches the target takes a look: it has its final and its held-out
// episodes. It stops if those confirm the target, and otherwise searches on.

// Look is what a held-out test says about any target.
type Look struct {
	// Number counts the trial's different tests that could have stopped it, with this one. The
	// later a test, the less it may risk. It is 0 if the rules are not strict, or nothing was tested.
	Number int `json:"number"`
	// Floor is the highest mean score that the test confirms.
	Floor float64 `json:"floor"`
	// Digest tells the tests apart.
	Digest string `json:"digest"`
}

// Looks remembers those that did not confirm the target.
type Looks struct {
	Last Look `json:"last"`
	// Next is the episodes of search from which another may follow.
	Next int `json:"next"`
}

// NumberOf returns the [Look.Number] of a test with a digest.
func (l Looks) NumberOf(digest string) int {
	if digest == l.Last.Digest {
		return l.Last.Number
	}
	return l.Last.Number + 1
}

// LookIsDue says that a trial should find out whether it has reached the target.
func (e Experiment) LookIsDue(at Position) bool {
	looks := at.Usage.Looks
	if q := e.Quota(); e.Stop.Episodes > 0 && (looks.Last.Number+1)*(q.Final+q.HeldOut+ResumingChecks) > q.Search/3 {
		return false // Too little would be left if it failed.
	}
	return at.AtRow && e.Stop.OnTarget(at.Progress, e.Problem.Stages) && at.Usage.Search >= looks.Next
}

// Confirms says that a look ends a trial. Without a test to go by, y_max does.
func (e Experiment) Confirms(at Position, look Look) bool {
	return e.LookIsDue(at) && (look.Number == 0 || look.Floor >= *e.Stop.Target)
}

// SearchOn returns the usage of a trial that goes on after a test. The longer it has
// searched and the larger the test, the longer it waits for its next look.
func (e Experiment) SearchOn(at Position, look Look) Usage {
	u := at.Usage
	if e.LookIsDue(at) {
		u.Looks = Looks{look, u.Search + max(1, u.Search/4, min(2*u.Search, e.HeldOutEpisodes(at.Evaluations)))}
	}
	return u
}
