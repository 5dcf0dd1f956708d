package cli

import (
	"context"
	"fmt"
	"strings"

	"github.com/evolane/evolane/internal/text/table"
	"github.com/evolane/evolane/read/report"
	"github.com/evolane/evolane/read/report/study"
	"github.com/evolane/evolane/read/results"
)

// printComparison shows how a batch's variants fared, as its report would.
func (a *app) printComparison(ctx context.Context, b *results.Batch) error {
	s, err := study.Load(ctx, []*results.Batch{b}, nil)
	if err != nil {
		return err
	}
	comparison := report.Compare(s.Tasks[0])
	for _, t := range comparison.Tables {
		fmt.Fprintf(a.stdout, "\n%s\n", table.ForPeople(t.Title))
		if err := t.Plain().Write(a.stdout, table.Text); err != nil {
			return err
		}
	}
	fmt.Fprintln(a.stdout)
	for _, sentence := range comparison.Findings {
		if _, err := fmt.Fprintln(a.stdout, wrap(table.ForPeople(sentence))); err != nil {
			return err
		}
	}
	return nil
}

// wrap breaks a paragraph between words, and indents all lines but its first.
func wrap(paragraph string) string {
	const width = 100
	var lines []string
	for word := range strings.FieldsSeq(paragraph) {
		if last := len(lines) - 1; last >= 0 && len(lines[last])+len(word) < width-2 {
			lines[last] += " " + word
		} else {
			lines = append(lines, word)
		}
	}
	return strings.Join(lines, "\n  ")
}
