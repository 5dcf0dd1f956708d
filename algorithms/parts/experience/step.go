package experience

import "iter"

// Step is a stored transition, in the buffer's units. Its slices are the buffer's own.
type Step struct {
	Observation, Action, Next []float32
	// Reward is as a learner reads it, and Floored says that it stands for a rare huge penalty.
	Reward  float64
	Floored bool
	// Excess has a value for each of the task's limits, in its own unit.
	Excess []float32
	// Age counts the steps of its game before it.
	Age int
	// Last says that its game stopped after it. If the task's own rule did that it has Ended,
	// and if a failure did it has Failed, and has no reward or next observation of its own.
	Last, Ended, Failed bool
}

// Steps goes through the games that reach into so many of the newest rows.
func (r *Buffer) Steps(rows int) iter.Seq[Step] {
	return func(yield func(Step) bool) {
		l, rewards, age := r.Layout, r.Rewards(), 0
		first := max(r.Rows-rows, r.Dropped)
		for first > r.Dropped && r.row(first - 1)[l.mark()] == step {
			first--
		}
		for i := first; i < r.Rows; i++ {
			row := r.row(i)
			if row[l.mark()] != step {
				age = 0
				continue
			}
			next := r.row(i + 1)
			mark, stored := next[l.mark()], row[l.reward()]
			if !yield(Step{
				Observation: row[:l.Observations], Action: row[l.Inputs():l.legal()], Next: next[:l.Observations],
				Reward: rewards.of(stored, mark), Floored: float64(stored) < rewards.Floor,
				Excess: row[l.reward()+1 : l.mark()], Age: age, Last: mark != step, Ended: mark == ended, Failed: mark == failed,
			}) {
				return
			}
			age++
		}
	}
}
