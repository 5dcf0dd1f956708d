package cli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/evolane/evolane/artifacts"
	"github.com/evolane/evolane/experiment/catalogue"
	"github.com/evolane/evolane/internal/text/plural"
	"github.com/evolane/evolane/internal/text/table"
	"github.com/evolane/evolane/replay/monitor"
)

const (
	storedFilesFlag = "--stored-files"
	// simulatorFolder holds the simulator's files in an archive.
	simulatorFolder = "simulator"
)

// copiesOf returns the simulator's files that a batch holds.
func copiesOf(b *artifacts.Batch) []artifacts.File {
	return slices.DeleteFunc(slices.Clone(b.Note().Files), func(f artifacts.File) bool { return f.Copy == "" })
}

// replayNeedsConsent is for a replay on the batch's copies, if it has any.
func replayNeedsConsent(b *artifacts.Batch) bool {
	return catalogue.RunsCode(b.Experiment.Task) || len(copiesOf(b)) > 0
}

// useStoredFiles makes this process run a batch's simulator in a temporary folder with the batch's copies.
func useStoredFiles(ctx context.Context, b *artifacts.Batch) (remove func(), err error) {
	var options map[string]json.RawMessage
	if json.Unmarshal(b.Experiment.Task.Options, &options) != nil || options["directory"] == nil || len(copiesOf(b)) == 0 {
		return nil, wrongInput(errors.New(storedFilesFlag + ": it holds no files of its simulator"))
	}
	folder, err := os.MkdirTemp("", "evolane-simulator-")
	if err != nil {
		return nil, err
	}
	remove = func() { _ = os.RemoveAll(folder) } // It holds only copies.
	unpacked := monitor.Unpack(ctx, b, folder)
	if options["directory"], err = json.Marshal(folder); err == nil {
		b.Experiment.Task.Options, err = json.Marshal(options)
	}
	if err = errors.Join(err, unpacked); err != nil {
		remove()
		return nil, err
	}
	return remove, nil
}

// describeCarried says in lines what an archive holds of a user's simulator, and what it lacks.
func describeCarried(b *artifacts.Batch) string {
	var out strings.Builder
	task := b.Experiment.Task.Name
	var carried []string
	for _, file := range b.Note().Files {
		if file.Copy != "" {
			carried = append(carried, table.ForPeople(file.Path))
		} else {
			fmt.Fprintf(&out, "The archive does not carry %s: %s. A replay needs it.\n", table.ForPeople(file.Path), table.ForPeople(file.Omitted))
		}
	}
	switch {
	case carried != nil:
		fmt.Fprintf(&out, "The archive carries these files of the simulator, in %s/: %s.\n", simulatorFolder, strings.Join(carried, ", "))
	case catalogue.RunsCode(b.Experiment.Task):
		out.WriteString("The archive does not carry the simulator's code. A replay needs it where experiment.yaml says.\n")
	case b.HasOutsideSimulator() && b.Experiment.Task.Options == nil:
		fmt.Fprintf(&out, "The archive does not carry the task %s. A replay needs its author's own build of evolane.\n", table.ForPeople(task))
	}
	if keys := b.Experiment.Task.WithheldKeys(); keys != nil {
		fmt.Fprintf(&out, "It withholds the text in %s. A new run needs that, through --set.\n", table.ForPeople(strings.Join(keys, ", ")))
	}
	if n := len(b.Experiment.Experience.Episodes); n > 0 {
		fmt.Fprintf(&out, "It holds every step of the %s in its experience. A new run needs their sources.\n", plural.Count(n, "episode"))
	}
	var software []string
	for _, name := range slices.Sorted(maps.Keys(b.Experiment.Spec.Software)) {
		if version := b.Experiment.Spec.Software[name]; !strings.HasPrefix(name, "argument ") && !strings.HasPrefix(version, "sha256:") {
			software = append(software, table.ForPeople(name+" "+version))
		}
	}
	if software != nil {
		fmt.Fprintf(&out, "It does not carry installed software. The batch ran with %s.\n", strings.Join(software, ", "))
	}
	if kind, _ := catalogue.Find(task); kind.Needs != "" {
		fmt.Fprintln(&out, kind.Needs)
	}
	return out.String()
}

// includeFlag is for commands whose output is meant for others.
func includeFlag(cmd *cobra.Command, what string) *[]string {
	return cmd.Flags().StringArray("include", nil, "`name` of "+what+" that may be published, such as options.arguments; repeatable")
}

// checkIncluded refuses a name that would have no effect.
func checkIncluded(include, names []string, batches ...*artifacts.Batch) error {
	for _, b := range batches {
		_, keys, err := b.PublicManifest(nil)
		if err != nil {
			return err
		}
		names = append(names, keys...)
	}
	for _, given := range include {
		if !slices.ContainsFunc(names, func(name string) bool { return artifacts.Covers(given, name) }) {
			return wrongInput(fmt.Errorf("--include %q: the choices are %q", given, names))
		}
	}
	return nil
}
