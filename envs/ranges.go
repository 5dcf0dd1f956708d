package envs

import "slices"

// Ranges holds the lowest and the highest value of each observation. Its zero value holds none.
type Ranges struct {
	Low  []float64 `json:"low"`
	High []float64 `json:"high"`
}

// Include widens the ranges to hold an observation.
func (r *Ranges) Include(observation []float64) {
	if r.Low == nil {
		r.Low, r.High = slices.Clone(observation), slices.Clone(observation)
	}
	for i, x := range observation {
		r.Low[i], r.High[i] = min(r.Low[i], x), max(r.High[i], x)
	}
}

// Holds says whether the ith value of an observation is in its range. NaN never is.
func (r *Ranges) Holds(i int, x float64) bool { return r.Low[i] <= x && x <= r.High[i] }
