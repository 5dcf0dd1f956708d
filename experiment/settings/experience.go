package settings

import (
	"context"
	"reflect"
	"strings"

	"github.com/evolane/evolane/algorithms/evolve"
	"github.com/evolane/evolane/envs"
	"github.com/evolane/evolane/experiment"
	"github.com/evolane/evolane/experiment/logs"
)

// loadExperience reads a section, or else some paths and batches.
func loadExperience(ctx context.Context, written *node, in Input, task envs.Spec) (experiment.Experience, error) {
	var x logs.Experience
	var err error
	if written.kind == mapping {
		err = decode(written, reflect.ValueOf(&x).Elem(), "experience")
	} else {
		var sources []string
		err = decode(written, reflect.ValueOf(&sources).Elem(), "experience")
		for _, source := range sources {
			if batch, ok := strings.CutPrefix(source, "batch:"); ok {
				x.Batches = append(x.Batches, batch)
			} else {
				x.Files = append(x.Files, source)
			}
		}
	}
	if err != nil {
		return experiment.Experience{}, err
	}
	loaded, err := x.Load(resolvePath(".", written.from), task, func(batch string) (envs.Spec, []*evolve.Transitions, error) {
		return in.Batches(ctx, batch)
	})
	return loaded, written.blame("experience", err)
}
