package settings

import (
	"bytes"
	"context"
	"encoding/json"
	"time"

	"github.com/evolane/evolane/envs"
	"github.com/evolane/evolane/experiment"
	"github.com/evolane/evolane/experiment/catalogue"
	"github.com/evolane/evolane/rollout"
)

// settler is a task that fills in some of its options by trying its simulator, for at most a limit at a time.
type settler interface {
	Settle(ctx context.Context, limit time.Duration) (options any, notes []string, err error)
}

// settle stores what the open task fills in, and opens it again with that.
func (r *request) settle(ctx context.Context, task *experiment.TaskDefinition, given layer, access catalogue.Access) error {
	unsettled, ok := envs.As[settler](r.opened)
	if !ok {
		return nil
	}
	s := shared{Simulator: rollout.DefaultOptions()}
	given.applyTo(&s)
	options, notes, err := unsettled.Settle(ctx, s.Simulator.Timeout)
	if err != nil {
		return err
	}
	r.warnings = append(r.warnings, notes...)
	settled, err := json.Marshal(options)
	if err != nil || bytes.Equal(settled, task.Options) {
		return err
	}
	task.Options = settled
	r.opened, err = catalogue.OpenTask(ctx, *task, access)
	return err
}
