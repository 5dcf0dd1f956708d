package locomotion

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/evolane/evolane/envs/expression"
	"github.com/evolane/evolane/internal/text/spelling"
)

// RuleError is a fault in one of the rules. Its key is the rule's path, such as "observation.expression[2]".
type RuleError = expression.Error

// formulas are the rules as parsed expressions. The keys that hold numbers are short for expressions.
type formulas struct {
	positions, velocities, reward *expression.Expression
	// control is nil if the action is the controls.
	control                               *expression.Expression
	observation, privileged, ends, arrows []*expression.Expression
	drawn, defined                        []expression.Named
	settings                              []setting
	pushes                                []push
}

// push is an entry under the key push.
type push struct {
	*expression.Expression
	key  string
	body int
}

func (r Rules) parse(a *anatomy) (f formulas, err error) {
	parse := func(key, text string) *expression.Expression {
		e, problem := expression.Parse(key, text)
		err = cmp.Or(err, problem)
		return e
	}
	parseNamed := func(section string, texts map[string]string) []expression.Named {
		list, problem := expression.ParseNamed(section, texts)
		err = cmp.Or(err, problem)
		return list
	}
	parseList := func(key string, texts []string) (list []*expression.Expression) {
		for i, text := range texts {
			list = append(list, parse(fmt.Sprintf("%s[%d]", key, i), text))
		}
		return list
	}
	f.drawn, f.defined = parseNamed("draw", r.Draw), parseNamed("define", r.Define)
	f.positions = parse("start.qpos", cmp.Or(r.Start.Positions, "qpos"))
	f.velocities = parse("start.qvel", cmp.Or(r.Start.Velocities, "qvel"))
	f.observation = parseList("observation.expression", r.Observation.texts(len(a.Home)))
	f.reward = parse("reward.expression", r.Reward.text())
	f.privileged, f.arrows = parseList("privileged", r.Privileged), parseList("arrows", r.Arrows)
	if r.Control != "" {
		f.control = parse("control", r.Control)
	}
	for _, target := range slices.Sorted(maps.Keys(r.Parameters)) {
		key := "parameters." + target
		f.settings = append(f.settings, setting{key: key, target: parse(key, target), value: parse(key, r.Parameters[target])})
	}
	for _, body := range slices.Sorted(maps.Keys(r.Push)) {
		p := push{key: "push." + body, body: slices.Index(a.Bodies, body)}
		if p.body < 0 || body == "" {
			err = cmp.Or[error](err, &RuleError{Key: p.key, Problem: fmt.Errorf("the model has no body %.60q%s", body, spelling.Hint(body, a.Bodies))})
		}
		p.Expression = parse(p.key, r.Push[body])
		f.pushes = append(f.pushes, p)
	}
	if r.End != "" {
		f.ends = append(f.ends, parse("end", r.End))
	}
	if len(r.Healthy) > 0 {
		f.ends = append(f.ends, parse("healthy", "!finite(dot(concat(qpos, qvel), concat(qpos, qvel)))"))
	}
	for _, healthy := range r.Healthy {
		low, high := healthy.ends()
		f.ends = append(f.ends, parse("healthy", write("!(%v <= qpos[%v] <= %v)", low, *healthy.Position, high)))
	}
	return f, err
}

// write puts numbers into an expression, to the last bit. Go prints infinity as Inf.
func write(format string, numbers ...any) string {
	return strings.ToLower(fmt.Sprintf(format, numbers...))
}

func (o Observation) texts(positions int) []string {
	if len(o.Expression) > 0 {
		return o.Expression
	}
	velocities := "qvel"
	if o.VelocityLimit > 0 {
		velocities = write("clip(qvel, -%v, %[1]v)", o.VelocityLimit)
	}
	if o.SkipPositions == positions {
		return []string{velocities}
	}
	return []string{write("qpos[%v:]", o.SkipPositions), velocities}
}

func (r Reward) text() string {
	positions := "qpos"
	if r.Lagging {
		positions = "lagging_qpos"
	}
	gain, cost := write("rate(%v[%v])*%v + %v", positions, r.Position, r.Forward, r.Alive), write("dot(action, action)*%v", r.ControlCost)
	// The later of two products is fused with their sum. For these keys that has always been the later weight.
	if math.Abs(r.ControlCost) == 1 && math.Abs(r.Forward) != 1 {
		return cmp.Or(r.Expression, "-"+cost+" + ("+gain+")")
	}
	return cmp.Or(r.Expression, gain+" - "+cost)
}
