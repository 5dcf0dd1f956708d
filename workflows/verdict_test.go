package workflows

import (
	"errors"
	"fmt"
	"testing"

	"github.com/evolane/evolane/artifacts/store"
	"github.com/evolane/evolane/experiment/provenance"
)

func TestOneWorkersFaultLeavesTheBatchToOthers(t *testing.T) {
	renewal := errors.Join(store.ErrUnavailable, store.ErrCredentials)
	for i, c := range []struct {
		err              error
		attempt          int32
		alone, inCluster Verdict
	}{
		{store.ErrUnavailable, 1, Passing, Passing},
		{store.ErrUnavailable, outageAttempts, Fatal, Fatal},
		{renewal, 1, Passing, Passing},
		{renewal, outageAttempts, Fatal, Unfit},
		{store.ErrCredentials, 1, Fatal, Unfit},
		{&provenance.MismatchError{}, 1, Fatal, Unfit},
		{errors.New("a simulator's"), 1, Fatal, Fatal},
	} {
		err := fmt.Errorf("trial 1: %w", c.err)
		if alone, inCluster := (&Host{}).judge(err, c.attempt), (&Host{InCluster: true}).judge(err, c.attempt); alone != c.alone || inCluster != c.inCluster {
			t.Errorf("error %d has the verdicts %d alone and %d in a cluster", i, alone, inCluster)
		}
	}
}
