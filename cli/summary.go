package cli

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/evolane/evolane/artifacts"
	"github.com/evolane/evolane/internal/text/table"
	"github.com/evolane/evolane/read/results"
)

// mostListed trials fit on a screen.
const mostListed = 20

// summary is what run and resume print as JSON. A detached batch has only its name.
type summary struct {
	Batch     string           `json:"batch"`
	Digest    artifacts.Hash   `json:"digest,omitempty"`
	Verdict   *results.Verdict `json:"verdict,omitempty"`
	Simulated results.Cost     `json:"simulated,omitzero"`
	Next      string           `json:"next,omitempty"`
	Trials    json.RawMessage  `json:"trials,omitempty"`
}

func (a *app) printAsJSON(s summary) error {
	encoder := json.NewEncoder(a.stdout)
	encoder.SetIndent("", "  ")
	return encoder.Encode(s)
}

// printSummary shows a batch's trials, and the verdict on its best controller.
func (a *app) printSummary(ctx context.Context, b *results.Batch, format table.Format) error {
	v, err := b.Verdict(ctx)
	trials, unread := trialTable(ctx, b, b.Trials, format)
	if err = errors.Join(err, unread); err != nil {
		return err
	}
	s := summary{Batch: b.Name, Digest: b.Digest(), Verdict: v, Simulated: b.Cost()}
	if v != nil {
		s.Next = a.nextCommand(b, v)
	}
	if format == table.JSON {
		var rows bytes.Buffer
		if err := trials.Write(&rows, format); err != nil {
			return err
		}
		s.Trials = rows.Bytes()
		return a.printAsJSON(s)
	}
	if len(b.Trials) <= mostListed {
		err = trials.Write(a.stdout, format)
	}
	if err == nil && (len(b.Experiment.Variants) > 1 || len(b.Trials) > mostListed) {
		err = a.printComparison(ctx, b)
	}
	if err == nil && v != nil {
		err = writeVerdict(a.stdout, b, v)
	}
	if err != nil {
		return err
	}
	if _, err := fmt.Fprintf(a.stdout, "\nSimulated %v.\nBatch %s has the digest %s\n", s.Simulated, b.Name, s.Digest); err != nil {
		return err
	}
	fmt.Fprintf(a.stderr, "Figures: %s\n", a.command("report", b.Name, "--out", b.Name+"-report"))
	if s.Next != "" {
		fmt.Fprintf(a.stderr, "Next: %s\n", s.Next)
	}
	return nil
}
