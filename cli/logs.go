package cli

import (
	"context"
	"strings"

	"github.com/evolane/evolane/algorithms/evolve"
	"github.com/evolane/evolane/envs"
)

// storedEpisodes returns a batch's task, and the episodes that its trials stored step by step.
func (a *app) storedEpisodes(ctx context.Context, name string) (spec envs.Spec, episodes []*evolve.Transitions, err error) {
	b, err := a.load(ctx, name)
	if err != nil {
		return spec, nil, err
	}
	for _, t := range b.Trials {
		log, err := b.Log(ctx, t)
		if err != nil {
			return spec, nil, err
		}
		for _, step := range log {
			for _, entry := range step.Entries {
				if entry.Transitions != nil {
					episodes = append(episodes, entry.Transitions)
				}
			}
		}
	}
	return b.Experiment.Spec, episodes, nil
}

// warnOfModel is for commands that print a score without the verdict.
func (a *app) warnOfModel(task envs.Spec) {
	if first, _, _ := strings.Cut(task.Modelled, ". "); first != "" {
		a.warn(first)
	}
}
