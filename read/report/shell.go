package report

import (
	"cmp"
	"path/filepath"
	"strings"
	"time"

	"al.essio.dev/pkg/shellescape"

	"github.com/evolane/evolane/experiment"
	"github.com/evolane/evolane/read/results"
)

// Shell spells commands that reach a report's store. Its zero value assumes the default store.
type Shell struct {
	// Directory is where the commands work.
	Directory string
	// Command returns a command line. If it has a batch, the command may run that one's task.
	Command func(runs *results.Batch, args ...string) string
}

// Script returns commands that work wherever they are pasted. Runs, if set, is the batch whose task they run.
func (s Shell) Script(runs *results.Batch, commands ...[]string) string {
	lines := present(when(s.Directory != "", "cd "+shellescape.Quote(s.Directory)))
	for _, args := range commands {
		if s.Command == nil {
			lines = append(lines, "evolane "+shellescape.QuoteCommand(args))
		} else {
			lines = append(lines, s.Command(runs, args...))
		}
	}
	return strings.Join(lines, "\n")
}

// longestStem leaves room for an ending in a batch's name.
const longestStem = 70

// repeat returns the commands that run a batch again, and check that it gave the same.
func (o Options) repeat(b *results.Batch, task experiment.TaskDefinition, settingsFile string) string {
	var commands [][]string
	folder, name := cmp.Or(o.Folder, b.Name+"-report"), b.Name[:min(len(b.Name), longestStem)]+"-again"
	if o.Folder == "" {
		commands = append(commands, []string{"report", b.Name, "--out", folder})
	}
	run := []string{"run", filepath.Join(folder, settingsFile), "--name", name}
	// The file alone would take a simulator's folder to be under the report's.
	if directory := task.Directory(); directory != "" {
		run = append(run, "--set", experiment.DirectoryKey+"="+directory)
	}
	for _, key := range task.WithheldKeys() {
		run = append(run, "--set", key+"=VALUE")
	}
	deadline := b.Event.Value.Plan.Deadline
	if !deadline.IsZero() {
		run = append(run, "--until", max(deadline.Sub(b.Stored.Manifest.Created).Round(time.Second), time.Second).String())
	}
	commands = append(commands, run)
	sameRule := b.Stored.Manifest.DigestVersion > 0 || !b.Stored.HasOutsideSimulator()
	if b.Digest() != "" && deadline.IsZero() && b.Stored.Repeats() && sameRule {
		commands = append(commands, []string{"audit", name, "--expect", string(b.Digest())})
	}
	return o.Shell.Script(b, commands...)
}
