package bridge

import (
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
)

//go:embed mujoco_bridge.py
var mujocoScript string

// MuJoCo is a Python process that steps one model in some lanes. It knows no rules.
// Its messages are those of a Gymnasium process.
type MuJoCo struct{ link gymProcess }

// StartMuJoCo sends a setup to a new process, and reads what that says of the model into
// description. The script defines both. An empty python means the interpreter on the PATH.
func StartMuJoCo(ctx context.Context, python string, setup, description any) (*MuJoCo, error) {
	python, err := findPython(python)
	if err != nil {
		return nil, fmt.Errorf("options.engine needs a Python that has mujoco: %w", err)
	}
	const asked = "load the model"
	ctx, cancel := context.WithTimeoutCause(ctx, defaultStartTimeout, fmt.Errorf("no answer within %v", defaultStartTimeout))
	defer cancel()
	p, err := startPython(ctx, python, mujocoScript, "")
	if err != nil {
		return nil, err
	}
	defer p.killWith(ctx)()
	_ = json.NewEncoder(p.input).Encode(setup) // If the program is gone, its last words say why.
	line, err := p.replies.ReadBytes('\n')
	if err != nil {
		return nil, p.ended(ctx, asked)
	}
	var refusal struct{ Error string }
	if err := errors.Join(json.Unmarshal(line, &refusal), json.Unmarshal(line, description)); err != nil {
		return nil, p.fail(asked, err)
	}
	if refusal.Error != "" {
		return nil, errors.Join(fmt.Errorf("MuJoCo refuses the model: %s", strings.TrimSpace(refusal.Error)), p.Close())
	}
	return &MuJoCo{gymProcess{process: p}}, nil
}

// Ask has some lanes "reset" or "step", each with its share of the values.
// It returns size numbers for each lane. An error ends the process.
func (m *MuJoCo) Ask(ctx context.Context, what string, lanes []byte, values []float64, size int) ([]float64, error) {
	m.link.lanes = lanes
	m.link.begin(what, len(values))
	for _, x := range values {
		m.link.pack(x)
	}
	numbers := make([]float64, size*len(lanes))
	answer, err := m.link.exchange(ctx, len(numbers))
	if err != nil {
		return nil, err
	}
	for i := range numbers {
		numbers[i] = answer.next()
	}
	return numbers, nil
}

// Close ends the process.
func (m *MuJoCo) Close() error { return m.link.Close() }
