package cli

import (
	"fmt"
	"os"
	"runtime/debug"
	"slices"
	"strings"

	"al.essio.dev/pkg/shellescape"
	"github.com/spf13/cobra"

	"github.com/evolane/evolane/artifacts"
	"github.com/evolane/evolane/experiment/catalogue"
	"github.com/evolane/evolane/internal/text/table"
)

// takes checks that a command has exactly the named arguments.
func takes(names ...string) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) < len(names) {
			return fmt.Errorf("%s needs %s", cmd.Name(), names[len(args)])
		} else if len(args) > len(names) {
			return fmt.Errorf("%s does not take the argument %q", cmd.Name(), args[len(names)])
		}
		return nil
	}
}

// aName is the argument of most commands.
const aName = "the name of a batch"

// choice is a flag that takes one of a few formats, the first by default.
type choice struct {
	table.Format
	allowed []table.Format
}

// formatFlag adds --format to a command. With no formats given it takes those of tables.
func formatFlag(cmd *cobra.Command, allowed ...table.Format) *table.Format {
	if allowed == nil {
		allowed = []table.Format{table.Text, table.JSON, table.CSV}
	}
	c := &choice{allowed[0], allowed}
	cmd.Flags().Var(c, "format", "format of the output")
	return &c.Format
}

func (c *choice) String() string { return string(c.Format) }

func (c *choice) Type() string {
	return strings.ReplaceAll(strings.Trim(fmt.Sprint(c.allowed), "[]"), " ", "|")
}

func (c *choice) Set(text string) error {
	if c.Format = table.Format(text); !slices.Contains(c.allowed, c.Format) {
		return fmt.Errorf("choose from %s", c.Type())
	}
	return nil
}

// command returns a command line that reaches the same store and server as this one.
func (a *app) command(args ...string) string {
	program := os.Args[:1]
	// The binary of "go run" may be gone when it ends.
	if build, ok := debug.ReadBuildInfo(); ok && strings.Contains(program[0], "go-build") {
		program = []string{"go", "run", build.Path}
	}
	return shellescape.QuoteCommand(slices.Concat(program, args, a.given))
}

// commandOn is [app.command] for a command that runs a batch's task.
func (a *app) commandOn(b *artifacts.Batch, args ...string) string {
	if catalogue.RunsCode(b.Experiment.Task) {
		return a.trusting(args...)
	}
	return a.command(args...)
}

// trusting is [app.command] with consent to run a batch's code.
func (a *app) trusting(args ...string) string {
	if !slices.Contains(a.given, consentFlag) {
		args = append(args, consentFlag)
	}
	return a.command(args...)
}

const consentFlag = "--allow-command"
