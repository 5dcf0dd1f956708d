package rollout

import (
	"cmp"
	"slices"

	"github.com/evolane/evolane/algorithms/evolve"
	"github.com/evolane/evolane/algorithms/network"
	"github.com/evolane/evolane/algorithms/parts/action"
	"github.com/evolane/evolane/algorithms/parts/dense"
	"github.com/evolane/evolane/algorithms/parts/onpolicy"
	"github.com/evolane/evolane/envs"
	"github.com/evolane/evolane/exact/rng"
)

// observedEvery spaces the steps whose states are summed, since those in between tell little more.
const observedEvery = 8

// unroller is a stepper that also plays unrolls. Its simulator has fewer lanes than an unroll, so groups of them take turns in it.
type unroller struct {
	*stepper
	task envs.Pausable
	// pass and squashed are the policy's workspace, and outputs holds a group's.
	pass     *dense.Pass
	shape    dense.Shape
	squashed dense.Matrix
	outputs  []float64

	// The rest belongs to the unroll under way.
	job
	watch  *watchdog
	result evolve.Result
	*evolve.Unrolled
}

func (u *unroller) play(watch *watchdog, q *queue) (unfinished []job, err error) {
	if !q.unrolls {
		return u.stepper.play(watch, q)
	}
	err = guard(func() error {
		for unfinished = q.take(1); len(unfinished) > 0; unfinished = q.take(1) {
			u.job, u.watch = unfinished[0], watch
			if err := cmp.Or(watch.ctx.Err(), u.unroll()); err != nil {
				return err
			}
			q.done(u.index, u.result)
		}
		return nil
	})
	clear(u.frame.Active)
	u.job, u.result, u.Unrolled = job{}, evolve.Result{}, nil
	return unfinished, err
}

func (u *unroller) unroll() error {
	u.prepare()
	for group := range u.groups() {
		if err := u.open(group); err != nil {
			return err
		}
	}
	noise := rng.Key(u.Seed).For("exploration").Stream()
	for t := range u.Unroll.Steps {
		u.decide(t, &noise)
		for group := range u.groups() {
			if err := u.step(t, group); err != nil {
				return err
			}
		}
	}
	for block := u.Unroll.Steps; block < u.Steps.StateBlocks(); block++ {
		u.clip(block)
	}
	u.result.Fitness /= onpolicy.Lanes
	return nil
}

func (u *unroller) groups() int { return onpolicy.Lanes / u.lanes() }

func (u *unroller) prepare() {
	asked, inputs, outputs := u.Unroll, u.spec.Observations+u.spec.Privileged, u.spec.Actions.Outputs()
	if !slices.Equal(u.shape.Sizes, asked.Shape.Sizes) {
		u.shape, u.pass = asked.Shape, dense.NewPass(asked.Shape, onpolicy.Lanes)
		u.squashed, u.outputs = dense.NewMatrix(outputs, onpolicy.Lanes), make([]float64, outputs*u.lanes())
	}
	u.Unrolled = &evolve.Unrolled{
		Steps: asked.Spare, Observed: evolve.Observed{Sum: make([]float64, inputs), Squares: make([]float64, inputs)},
		Paused: evolve.Paused{State: make([]float64, 0, len(u.task.State(u.Simulator))*u.groups()), Seen: make([]float64, 0, inputs*onpolicy.Lanes)},
	}
	u.Steps.Reset(asked.Steps, inputs, outputs)
	for range onpolicy.Lanes {
		u.Steps.AddState()
	}
	u.result = evolve.Result{Steps: asked.Steps * onpolicy.Lanes, Unrolled: u.Unrolled}
	if len(u.spec.Limits) > 0 {
		u.result.Safety = u.newSafety()
	}
	for lane := range u.frame.Active {
		u.frame.Active[lane] = true
	}
}

// open adds a group to the paused lanes, as the last unroll left it or at new starts.
func (u *unroller) open(group int) error {
	frame, state, from := u.frame, u.task.State(u.Simulator), u.Unroll.From
	if from != nil {
		seen := share(from.Seen, group, u.groups())
		copy(frame.Privileged, seen[copy(frame.Observation, seen):])
		copy(state, share(from.State, group, u.groups()))
		u.Paused.Episodes = from.Episodes
	}
	for lane := 0; from == nil && lane < u.lanes(); lane++ {
		if err := u.begin(group, lane); err != nil {
			return err
		}
		episode := &u.Paused.Episodes[group*u.lanes()+lane]
		random := rng.Key(u.Seed).For("first limits").At(u.Begun).Stream()
		episode.Limit = 1 + random.Intn(episode.Limit)
	}
	u.Paused.State = append(u.Paused.State, state...)
	u.see(group*u.lanes(), 0, u.lanes())
	return nil
}

// share returns one of some equal parts.
func share(all []float64, n, of int) []float64 { return all[n*len(all)/of : (n+1)*len(all)/of] }

func (u *unroller) maxSteps() int { return min(cmp.Or(u.MaxSteps, u.spec.MaxSteps), u.spec.MaxSteps) }

func (u *unroller) begin(group, lane int) error {
	u.Paused.Episodes[group*u.lanes()+lane] = evolve.Episode{Limit: u.maxSteps()}
	u.Begun++
	return u.Reset(u.watch.call(), lane, u.episode(u.Begun))
}

// see sets some states in a row, within one block, to what as many of the frame's lanes show.
func (u *unroller) see(state, lane, count int) {
	scaling, block, i := u.Unroll.Scaling, u.Steps.State(state/onpolicy.Lanes), 0
	for _, seen := range [][]float64{u.frame.Observation, u.frame.Privileged} {
		for at := lane; at < len(seen); at, i = at+u.lanes(), i+1 {
			shift, scale, inputs := scaling.Shift[i], scaling.Scale[i], block.Data[i*onpolicy.Lanes+state%onpolicy.Lanes:][:count]
			for k, x := range seen[at:][:count] {
				inputs[k] = float32((x - shift) * scale)
			}
		}
	}
}

func (u *unroller) clip(block int) {
	u.Steps.State(block).Clip(-float32(u.Unroll.Scaling.Clip), float32(u.Unroll.Scaling.Clip))
}

// decide draws the actions of all lanes, from −1 to 1.
func (u *unroller) decide(t int, random *rng.Stream) {
	u.clip(t)
	u.pass.Inputs().SetColumns(0, u.Steps.State(t))
	sums := u.pass.Forward(u.Unroll.Weights)
	means, noise := onpolicy.Block(u.Steps.Means, sums.Rows, t), onpolicy.Block(u.Steps.Noise, sums.Rows, t)
	for i, spread := range u.Unroll.Spread {
		sum, ε := sums.Row(i), noise.Row(i)
		copy(means.Row(i), sum)
		for lane := range sum {
			ε[lane] = float32(random.Normal())
			sum[lane] += float32(spread * ε[lane])
		}
	}
	action.Squash(u.squashed, sums)
}

// step moves a group on by its actions.
func (u *unroller) step(t, group int) error {
	frame, first := u.frame, group*u.lanes()
	for i := range u.squashed.Rows {
		for lane, a := range u.squashed.Row(i)[first:][:u.lanes()] {
			u.outputs[i*u.lanes()+lane] = (float64(a) + 1) / 2
		}
	}
	act(u.spec.Actions, u.outputs, frame)
	state, paused := u.task.State(u.Simulator), share(u.Paused.State, group, u.groups())
	copy(state, paused)
	if err := u.Step(u.watch.call()); err != nil {
		return err
	}
	u.markSpoiled()
	for lane := range u.lanes() {
		if !u.record(t*onpolicy.Lanes+first+lane, lane) {
			if err := u.begin(group, lane); err != nil {
				return err
			}
		}
	}
	copy(paused, state)
	u.see((t+1)*onpolicy.Lanes+first, 0, u.lanes())
	if t%observedEvery == 0 {
		u.sumStates()
	}
	if t == u.Unroll.Steps-1 {
		u.Paused.Seen = append(append(u.Paused.Seen, frame.Observation...), frame.Privileged...)
	}
	return nil
}

// record notes the outcome of step j, which a lane of the frame has taken, and says whether its episode goes on.
func (u *unroller) record(j, lane int) bool {
	steps, episode, reward := &u.Steps, &u.Paused.Episodes[j%onpolicy.Lanes], u.frame.Reward[lane]
	if u.spoiled[lane] || !network.InRange(reward) {
		steps.Rewards[j], steps.Next[j] = 0, onpolicy.Failed
		return false
	}
	steps.Rewards[j], steps.Next[j] = reward, int32(j+onpolicy.Lanes)
	u.result.Fitness, episode.Reward, episode.Steps = u.result.Fitness+reward, episode.Reward+reward, episode.Steps+1
	if safety := u.result.Safety; safety != nil && u.raisePeaks(safety, lane) {
		if steps.Violations = append(steps.Violations, int32(j)); !episode.Violated {
			safety.Violations, episode.Violated = safety.Violations+1, true
		}
	}
	switch {
	case u.frame.Terminated[lane]:
		steps.Next[j], u.Scores = onpolicy.Ended, append(u.Scores, episode.Reward)
		if u.result.Safety != nil && episode.Steps < u.maxSteps() {
			u.result.Safety.EarlyEnds++
		}
	case episode.Steps < episode.Limit:
		return true
	default:
		steps.Next[j], u.Scores = int32(steps.AddState()), append(u.Scores, episode.Reward*(float64(u.maxSteps())/float64(episode.Limit)))
		u.see(int(steps.Next[j]), lane, 1)
	}
	return false
}

func (u *unroller) sumStates() {
	o, i := &u.Observed, 0
	for _, seen := range [][]float64{u.frame.Observation, u.frame.Privileged} {
		for row := range slices.Chunk(seen, u.lanes()) {
			sum, squares := o.Sum[i], o.Squares[i]
			for _, x := range row {
				if network.InRange(x) {
					sum, squares = sum+x, squares+float64(x*x)
				}
			}
			o.Sum[i], o.Squares[i], i = sum, squares, i+1
		}
	}
	o.Count += u.lanes()
}
