package cli

import (
	"bytes"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/evolane/evolane/artifacts"
	"github.com/evolane/evolane/experiment/provenance"
	"github.com/evolane/evolane/experiment/settings"
	"github.com/evolane/evolane/internal/text/plural"
	"github.com/evolane/evolane/internal/text/table"
	"github.com/evolane/evolane/read/audit"
)

// longestSetting cuts a line that holds a whole model. The JSON form has all of it.
const longestSetting = 2000

// printAudit ends with the verdict, where a terminal leaves it in view.
func (a *app) printAudit(b *artifacts.Batch, r *audit.Report) error {
	var out bytes.Buffer
	if r.Trials != nil {
		file, err := settings.Brief(r.Plan.Applied(b.Experiment))
		if err != nil {
			file = r.Settings // This build lacks the task.
		}
		fmt.Fprintln(&out, "Settings")
		for line := range strings.Lines(string(file)) {
			if line = strings.TrimRight(line, "\n"); len(line) > longestSetting {
				line = strings.ToValidUTF8(line[:longestSetting], "") + "…"
			}
			fmt.Fprintln(&out, " ", table.ForPeople(line))
		}
		hashes := b.Experiment.Experience.Hashes
		for _, file := range slices.Sorted(maps.Keys(hashes)) {
			fmt.Fprintln(&out, " ", table.ForPeople("# "+file+" had sha256:"+hashes[file]))
		}
		printHistory(&out, r)
		for _, t := range r.Trials {
			printTrial(&out, t)
		}
		fmt.Fprintln(&out)
	}
	printVerdict(&out, r)
	_, err := out.WriteTo(a.stdout)
	return err
}

func describeOrigin(o provenance.Origin) string {
	return table.ForPeople(fmt.Sprintf("evolane %s on %s (%s), numerics %s", o.Build, o.Host, o.Platform, o.Numerics))
}

func printHistory(w io.Writer, r *audit.Report) {
	fmt.Fprintln(w, "\nBehaviour versions")
	for _, name := range slices.Sorted(maps.Keys(r.Behaviour)) {
		fmt.Fprintln(w, " ", table.ForPeople(name+": "+r.Behaviour[name]))
	}
	if r.Survey != nil && r.Survey.Difference != "" {
		fmt.Fprintln(w, "  the simulator does not repeat itself:", table.ForPeople(r.Survey.Difference))
	}
	printNotes(w, r.Notes)
	fmt.Fprintln(w, "\nHistory")
	for _, e := range r.Events {
		fmt.Fprintf(w, "  %s  %s", table.ForPeople(e.Time), table.ForPeople(e.Kind))
		switch e.Kind {
		case artifacts.Started, artifacts.Imported:
			fmt.Fprintf(w, " with %s of %s by %s", plural.Count(e.Plan.Trials, "trial"), plural.Count(budgetOf(e.Plan.Stop)), describeOrigin(e.Origin))
		case artifacts.Failed:
			fmt.Fprint(w, ": ", table.ForPeople(e.Error))
		}
		fmt.Fprintln(w)
	}
}

// printNotes lists the simulator's files, and what changed with each note after the first.
func printNotes(w io.Writer, notes []artifacts.Note) {
	if len(notes) == 0 {
		return
	}
	fmt.Fprintln(w, "\nSimulator")
	var before artifacts.Note
	for _, note := range notes {
		for _, file := range note.Files {
			if !slices.Contains(before.Files, file) {
				fmt.Fprintf(w, "  %s  file %s, SHA-256 %.16s\n", table.ForPeople(note.Time), table.ForPeople(file.Path), table.ForPeople(string(file.Hash)))
			}
		}
		if note.Noise != before.Noise {
			fmt.Fprintf(w, "  %s  found to be noisy\n", table.ForPeople(note.Time))
		}
		before = note
	}
	if before.Retries > 0 {
		fmt.Fprintf(w, "  retries got past at least %s, the last: %s\n", plural.Count(before.Retries, "failure"), table.ForPeople(before.Failure))
	}
}

func printTrial(w io.Writer, t *audit.Trial) {
	state := "unfinished"
	if t.Done {
		state = "done"
	}
	fmt.Fprintf(w, "\n%s trial %d, seed %d: %s, %s\n", table.ForPeople(t.Variant), t.Number, t.Seed, state, plural.Count(t.Interruptions, "interruption"))
	if t.Digest == "" {
		return
	}
	var phases []string
	for _, phase := range slices.Sorted(maps.Keys(t.Spent)) {
		phases = append(phases, fmt.Sprintf("%s %d", table.ForPeople(phase), t.Spent[phase]))
	}
	fmt.Fprintf(w, "  digest %s\n  evaluations per phase: %s\n", t.Digest, strings.Join(phases, ", "))
	for _, s := range t.Stretches {
		fmt.Fprintf(w, "  from %d to %d: %s\n", s.From, s.To, describeOrigin(s.Origin))
	}
	var line []string
	for _, a := range t.Descent {
		line = append(line, fmt.Sprintf("#%d (%s)", a.Evaluation, table.ForPeople(a.Fitness)))
	}
	if n := len(line); n > 6 {
		line = slices.Replace(line, 3, n-3, fmt.Sprintf("%d more", n-6))
	}
	fmt.Fprintln(w, "  champion's descent, as evaluation (fitness):", strings.Join(line, " → "))
}

func printVerdict(w io.Writer, r *audit.Report) {
	for _, problem := range r.Problems {
		fmt.Fprintln(w, "PROBLEM:", table.ForPeople(problem))
	}
	if r.Err() != nil {
		return
	}
	for _, warning := range r.Warnings {
		fmt.Fprintln(w, "WARNING:", table.ForPeople(warning))
	}
	fmt.Fprintf(w, "Intact: %s and %s match their hashes and chains.\n", plural.Count(r.Records, "record"), plural.Count(r.Objects, "object"))
	switch p := r.Replay; {
	case p == nil:
		fmt.Fprintln(w, `Not replayed: the hashes rule out accidental damage, and "--replay all" would rule out forgery too.`)
	case p.Spread != nil:
		fmt.Fprintf(w, "Replayed from the log: %d of %d steps bred the same genomes. The simulator is noisy, so its results are not proven.\n", p.Steps, p.Of)
		fmt.Fprintf(w, "Spread of %d new results against the stored ones: mean %.4g, standard deviation %.4g, at most %.4g.\n",
			p.Spread.Count, p.Spread.Mean, p.Spread.SD, p.Spread.Largest)
	default:
		fmt.Fprintf(w, "Replayed: %d of %d steps, %s, %s of finals and %s gave the same bits.\n",
			p.Steps, p.Of, plural.Count(p.Evaluations, "evaluation"), plural.Count(p.Final, "episode"), plural.Count(p.HeldOut, "held-out episode"))
	}
	if r.Digest == "" {
		fmt.Fprintf(w, "Batch %s has not finished, so it has no digest.\n", r.Name)
	} else {
		fmt.Fprintf(w, "Batch %s has the digest %s\n", r.Name, r.Digest)
	}
}
