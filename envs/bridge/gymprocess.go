package bridge

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/evolane/evolane/envs"
)

// gymProcess steps all its lanes in one round trip. After the description, the
// messages are binary, since JSON costs more than a small environment's step.
//
// A request is its first letter, a count of lanes and a count of numbers (uint32
// each), a byte for each lane, and the numbers as float64. A reply is a length
// (int64) and as many bytes of numbers, or a negated length and an error's text.
type gymProcess struct {
	*process
	spec       envs.Spec
	frame      *envs.Frame
	parameters parameters

	asked            string
	lanes            []byte
	request, replied []byte
}

func (g *gymProcess) Frame() *envs.Frame { return g.frame }

func (g *gymProcess) Reset(ctx context.Context, lane int, episode envs.Episode) error {
	drawn, err := g.parameters.draw(episode.Seed)
	if err != nil {
		return err
	}
	g.lanes = append(g.lanes[:0], byte(lane))
	g.begin("reset", 3+len(drawn))
	g.pack(float64(*seedOf(episode.Seed)))
	g.pack(float64(g.frame.Lanes))
	g.pack(float64(g.maskSize()))
	for _, x := range drawn {
		g.pack(x)
	}
	answer, err := g.exchange(ctx, g.spec.Observations+g.maskSize())
	if err == nil {
		g.observe(&answer)
	}
	return err
}

// Step sends the action of each active lane. It gets their observations, each with any mask, and
// then the reward and the two flags of each.
func (g *gymProcess) Step(ctx context.Context) error {
	frame, actions := g.frame, g.spec.Actions
	g.lanes = g.lanes[:0]
	for lane, active := range frame.Active {
		if active {
			g.lanes = append(g.lanes, byte(lane))
		}
	}
	g.begin("step", len(g.lanes)*actions.Size())
	for _, lane := range g.lanes {
		for i := range actions.Size() {
			action := frame.Action[i*frame.Lanes+int(lane)]
			if i < len(actions.High) {
				action = min(action, actions.High[i]) // Scaling may round past the bound.
			}
			g.pack(action)
		}
	}
	answer, err := g.exchange(ctx, len(g.lanes)*(g.spec.Observations+g.maskSize()+3))
	if err != nil {
		return err
	}
	g.observe(&answer)
	for _, lane := range g.lanes {
		frame.Reward[lane], frame.Terminated[lane], frame.Truncated[lane] = answer.next(), answer.next() != 0, answer.next() != 0
	}
	return nil
}

func (g *gymProcess) Advise(ctx context.Context, lane int) ([]float64, error) {
	g.lanes = append(g.lanes[:0], byte(lane))
	g.begin("baseline", 0)
	action := make([]float64, g.spec.Actions.Size())
	answer, err := g.exchange(ctx, len(action))
	if err != nil {
		return nil, err
	}
	for i := range action {
		action[i] = answer.next()
	}
	return action, nil
}

// Info gets JSON in place of numbers.
func (g *gymProcess) Info(ctx context.Context, lane int) (map[string]float64, error) {
	g.lanes = append(g.lanes[:0], byte(lane))
	g.begin("info", 0)
	answer, err := g.exchange(ctx, anyLength)
	return numbersIn(answer), err
}

func (g *gymProcess) observe(answer *packedNumbers) {
	for _, lane := range g.lanes {
		for i := range g.spec.Observations {
			g.frame.Observation[i*g.frame.Lanes+int(lane)] = answer.next()
		}
		for i := range g.maskSize() {
			g.frame.Legal[(len(g.spec.Actions.Low)+i)*g.frame.Lanes+int(lane)] = answer.next() != 0
		}
	}
}

// maskSize counts the options of all choices, if a mask says which are legal.
func (g *gymProcess) maskSize() int {
	if !g.spec.Actions.Masked {
		return 0
	}
	return g.spec.Actions.Outputs() - len(g.spec.Actions.Low)
}

func (g *gymProcess) begin(asked string, numbers int) {
	g.asked, g.request = asked, g.request[:0]
	for _, n := range []int{int(asked[0]), len(g.lanes), numbers} {
		g.request = binary.NativeEndian.AppendUint32(g.request, uint32(n))
	}
	g.request = append(g.request, g.lanes...)
}

func (g *gymProcess) pack(x float64) {
	g.request = binary.NativeEndian.AppendUint64(g.request, math.Float64bits(x))
}

// anyLength lets a reply have up to maxLine bytes.
const anyLength = -1

// exchange sends the request, and expects a count of numbers. An error ends the process.
func (g *gymProcess) exchange(ctx context.Context, numbers int) (packedNumbers, error) {
	defer g.killWith(ctx)()
	_, _ = g.input.Write(g.request) // If the program is gone, its last words say why.
	if !g.read(8) {
		return nil, g.ended(ctx, g.asked)
	}
	length := int(int64(binary.NativeEndian.Uint64(g.replied)))
	switch {
	case length > maxLine && numbers == anyLength:
		return nil, g.fail(g.asked, errors.New("the reply is too long"))
	case length != 8*numbers && (length >= 0 && numbers != anyLength || length < -maxLine):
		return nil, g.fail(g.asked, errors.New("an observation has another size than its space declares"))
	case !g.read(max(length, -length)):
		return nil, g.ended(ctx, g.asked)
	case length < 0:
		text := strings.TrimSpace(string(g.replied))
		if reason, unfit := strings.CutPrefix(text, "unfit: "); unfit {
			return nil, g.fail(g.asked, fmt.Errorf("%w: %s", envs.ErrUnfit, reason))
		}
		return nil, g.fail(g.asked, errors.New(text))
	}
	return g.replied, nil
}

func (g *gymProcess) read(length int) (ok bool) {
	g.replied = slices.Grow(g.replied[:0], length)[:length]
	_, err := io.ReadFull(g.replies, g.replied)
	return err == nil
}

type packedNumbers []byte

func (p *packedNumbers) next() float64 {
	bits := binary.NativeEndian.Uint64(*p)
	*p = (*p)[8:]
	return math.Float64frombits(bits)
}
