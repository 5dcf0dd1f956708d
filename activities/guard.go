package activities

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"slices"

	"github.com/evolane/evolane/artifacts"
)

// ErrRefused marks an input that the batch in the store does not bear out. Anyone who
// reaches the Temporal server can send one, so it fails only the workflow that did.
var ErrRefused = errors.New("refused a request outside the batch's plan")

// LargestPage bounds what [Session.Locate] reads and returns.
const LargestPage = 500

func refuse(format string, args ...any) error {
	return fmt.Errorf("%w: %s", ErrRefused, fmt.Sprintf(format, args...))
}

// CheckCaller lets only the session's own batch workflow go through its trials, or end it.
func (s *Session) CheckCaller(workflow string) error {
	if workflow != s.batch.Ticket(s.number).Workflow() {
		return refuse("workflow %.100q is not the batch's", workflow)
	}
	return nil
}

// CheckPage guards [Session.Locate].
func (s *Session) CheckPage(_ context.Context, page Page) error {
	if page.From < 0 || page.From >= len(s.batch.Experiment.Variants)*s.plan.Trials || page.Size < 1 || page.Size > LargestPage {
		return refuse("there is no page of %d trials from %d", page.Size, page.From)
	}
	return nil
}

// CheckStatus guards [Session.Advance], which reads all else from the store.
func (s *Session) CheckStatus(ctx context.Context, known Status) error {
	if err := s.checkPlace(known.Trial, known.Head); err != nil {
		return err
	}
	if known.Pace < 0 {
		return refuse("an evaluation cannot take %g s", known.Pace)
	}
	if known.Head == 0 || s.hasParked(known.Trial, known.Head) {
		return nil
	}
	_, err := s.batch.Heads(known.Trial).Get(ctx, known.Head)
	if artifacts.IsMissing(err) {
		return refuse("%v", err)
	}
	return err
}

// CheckShare guards [Session.Evaluate], which runs only requests that a step has stored.
func (s *Session) CheckShare(ctx context.Context, share Share) error {
	if err := s.checkPlace(share.Trial, share.Head); err != nil {
		return err
	}
	if hash, err := hex.DecodeString(string(share.Requests)); err != nil || len(hash) != sha256.Size {
		return refuse("%.100q is not a hash", share.Requests)
	}
	requests, err := s.sharedRequests(ctx, s.journalOf(share), share.Requests)
	if artifacts.IsMissing(err) {
		return nil // There is nothing to run, as after the step is done.
	} else if err == nil && (share.From < 0 || share.From >= share.To || share.To > len(requests)) {
		return refuse("a step of %d evaluations has no share from %d to %d", len(requests), share.From, share.To)
	}
	return err
}

func (s *Session) checkPlace(id artifacts.TrialID, head int) error {
	if !s.batch.InPlan(s.plan, id) || head < 0 {
		return refuse("there is no trial %s with a head %d", id, head)
	}
	return nil
}

// hasParked says that this worker has seen a trial's nth head.
func (s *Session) hasParked(id artifacts.TrialID, head int) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.ContainsFunc(s.parked, func(p *position) bool { return p.id == id && p.link.Number >= head })
}
