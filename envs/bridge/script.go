package bridge

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
)

// Script is a Python process that steps one model. It knows no rules.
// Its messages are those of a Gymnasium process.
type Script struct{ link gymProcess }

// script is the source of a [Script], and the library that it is built on.
type script struct{ source, library string }

// start sends a setup to a new process, and reads what that says of the model into
// description. The source defines both. An empty python means the interpreter on the PATH.
func (s script) start(ctx context.Context, python, directory string, setup, description any) (*Script, error) {
	python, err := findPython(python, strings.ToLower(s.library))
	if err != nil {
		return nil, err
	}
	const asked = "load the model"
	ctx, cancel := context.WithTimeoutCause(ctx, defaultStartTimeout, fmt.Errorf("no answer within %v", defaultStartTimeout))
	defer cancel()
	p, err := startPython(ctx, python, s.source, directory)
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
		return nil, errors.Join(fmt.Errorf("%s refuses the model: %s", s.library, strings.TrimSpace(refusal.Error)), p.Close())
	}
	return &Script{gymProcess{process: p}}, nil
}

// Ask has some lanes "reset" or "step", each with its share of the values.
// It returns size numbers for each lane. An error ends the process.
func (s *Script) Ask(ctx context.Context, what string, lanes []byte, values []float64, size int) ([]float64, error) {
	s.link.lanes = lanes
	s.link.begin(what, len(values))
	for _, x := range values {
		s.link.pack(x)
	}
	numbers := make([]float64, size*len(lanes))
	answer, err := s.link.exchange(ctx, len(numbers))
	if err != nil {
		return nil, err
	}
	for i := range numbers {
		numbers[i] = answer.next()
	}
	return numbers, nil
}

// Close ends the process.
func (s *Script) Close() error { return s.link.Close() }
