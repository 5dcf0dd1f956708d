package sheet

import (
	"github.com/evolane/evolane/envs/internal/vectored"
	"github.com/evolane/evolane/internal/numeric/lanes"
)

// source fetches an input of a stage.
type source func(*Episode) float64

// stage is compiled arithmetic that knows where its inputs come from.
type stage struct {
	sources  []source
	function vectored.Function
}

// recorder gives a stage its inputs. A stage is recorded twice: a rehearsal finds its faults and its sources.
type recorder struct {
	input     func(source) lanes.Value
	rehearsal bool
}

func newStage(record func(recorder) ([]lanes.Value, error)) (s stage, err error) {
	lanes.Record("rehearsal", func(k *lanes.Kernel) {
		unknown := k.Array("unknown")
		_, err = record(recorder{rehearsal: true, input: func(from source) lanes.Value {
			s.sources = append(s.sources, from)
			return unknown.Load(lanes.Index(len(s.sources)))
		}})
	})
	s.function = vectored.NewFunction(len(s.sources), func(inputs []lanes.Value) []lanes.Value {
		results, _ := record(recorder{input: func(source) (next lanes.Value) { // The rehearsal had no fault.
			next, inputs = inputs[0], inputs[1:]
			return next
		}})
		return results
	})
	return s, err
}

// run returns the first n outputs, and the rest.
func (s *stage) run(e *Episode, n int) (results, rest []float64) {
	inputs := make([]float64, len(s.sources))
	for i, from := range s.sources {
		inputs[i] = from(e)
	}
	outputs := s.function(inputs)
	return outputs[:n:n], outputs[n:]
}
