package workflows

import (
	"context"
	"errors"
	"fmt"

	"go.temporal.io/sdk/activity"
	"go.temporal.io/sdk/temporal"

	"github.com/evolane/evolane/activities"
	"github.com/evolane/evolane/artifacts/store"
	"github.com/evolane/evolane/experiment/provenance"
	"github.com/evolane/evolane/internal/text/clip"
)

// Verdict says what follows from an activity's error.
type Verdict int

const (
	// Passing trouble, such as a store's outage, is tried again.
	Passing Verdict = iota
	// Refused input fails the workflow that sent it, and nothing else.
	Refused
	// Unfit is a worker that must leave the batch to the others.
	Unfit
	// Fatal errors would only happen again, so they end the batch at once.
	Fatal
)

// outageAttempts lets a store be away for about five minutes.
const outageAttempts = 60

func (h *Host) judge(err error, attempt int32) Verdict {
	_, mismatch := errors.AsType[*provenance.MismatchError](err)
	switch {
	case errors.Is(err, activities.ErrRefused):
		return Refused
	case errors.Is(err, store.ErrUnavailable) && attempt < outageAttempts:
		return Passing
	case h.InCluster && (mismatch || errors.Is(err, store.ErrCredentials)):
		return Unfit
	}
	return Fatal
}

// classify turns an activity's error into one that tells Temporal whether to try again.
func (h *Host) classify(ctx context.Context, err error) error {
	if err == nil {
		return nil
	}
	if ctx.Err() != nil {
		return temporal.NewApplicationError("the worker stopped", "Interrupted")
	}
	// Temporal never hears of an error that is too large to send, and so retries for ever.
	err = clip.Error(err)
	verdict := h.judge(err, activity.GetInfo(ctx).Attempt)
	if h.Trouble != nil {
		h.Trouble(err, verdict)
	}
	if h.InCluster {
		err = fmt.Errorf("on %s: %w", provenance.Here().Host, err)
	}
	return temporal.NewApplicationErrorWithOptions(err.Error(), "", temporal.ApplicationErrorOptions{NonRetryable: verdict == Refused || verdict == Fatal})
}
