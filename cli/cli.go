// Package cli is evolane's command line, with a file for each command.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/evolane/evolane/artifacts"
	"github.com/evolane/evolane/envs"
	"github.com/evolane/evolane/experiment/catalogue"
	"github.com/evolane/evolane/experiment/provenance"
	_ "github.com/evolane/evolane/experiment/tasks" // Fills the catalogue.
)

// Main runs the command line and exits. A program of your own adds its tasks
// here, and each is then known by the name in its [envs.Spec]. It takes the place
// of a built-in task of that name.
func Main(own ...envs.Task) {
	for _, task := range own {
		catalogue.Replace(catalogue.Fixed(task.Spec().Name, "a task of this program", func() envs.Task { return task }))
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	// A second signal ends the process at once, which loses nothing that is stored.
	context.AfterFunc(ctx, stop)
	os.Exit(execute(ctx, os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}

func execute(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	a := &app{stdin: stdin, stdout: stdout, stderr: stderr}
	defer a.close()
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	understood, stopOnInput := false, false
	root := &cobra.Command{
		Use:   "evolane",
		Short: "Evolve neural-network controllers, in batches that resume exactly and can be audited",
		Example: `  evolane run halfcheetah-v4 --name first
  evolane resume first
  evolane audit first --replay 20`,
		Version:       provenance.Here().Build.String(),
		SilenceErrors: true,
		SilenceUsage:  true,
		PersistentPreRunE: func(cmd *cobra.Command, _ []string) error {
			err := errors.Join(cmd.ValidateRequiredFlags(), a.configure(cmd))
			if understood = err == nil; stopOnInput {
				go stopAtInput(stdin, stop)
			}
			return err
		},
	}
	addGlobalFlags(root.PersistentFlags())
	root.PersistentFlags().BoolVar(&stopOnInput, stopFlag, false, "stop as on Ctrl-C when the standard input gives a byte or ends")
	root.AddCommand(
		a.runCommand(), a.resumeCommand(), a.listCommand(), a.statusCommand(), a.cancelCommand(), a.resultsCommand(),
		a.reportCommand(), a.serveCommand(), a.exportCommand(), a.evaluateCommand(), a.auditCommand(), a.archiveCommand(),
		a.importCommand(), a.deleteCommand(), a.workerCommand(), a.schedulerCommand(),
		a.initCommand(), a.taskCommand(), a.benchCommand(), a.versionCommand(),
	)
	root.SetArgs(args)
	root.SetOut(stdout)
	root.SetErr(stderr)
	err := root.ExecuteContext(ctx)
	if err == nil {
		return 0
	}
	if !understood {
		err = wrongInput(err)
	}
	if errors.Is(err, context.Canceled) && ctx.Err() != nil {
		err = errors.New("interrupted")
	}
	fmt.Fprintln(stderr, "evolane:", err)
	return exitCode(err)
}

// stopFlag lets a program that starts this one stop it on any system, and take it along when it is killed.
const stopFlag = "stop-on-input"

func stopAtInput(stdin io.Reader, stop func()) {
	// Else the first message that nobody reads would end the process before its work is stored.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	_, _ = stdin.Read(make([]byte, 1)) // Any outcome means the same.
	stop()
}

// exitError is a failure with an exit code of its own.
type exitError struct {
	error
	code int
}

func (e exitError) Unwrap() error { return e.error }

// wrongInput marks an error, which may be nil, as a wrong command, setting, name or input file.
// One that has an exit code keeps it.
func wrongInput(err error) error {
	if _, coded := errors.AsType[exitError](err); coded || err == nil {
		return err
	}
	return exitError{err, 2}
}

func exitCode(err error) int {
	if exit, ok := errors.AsType[exitError](err); ok {
		return exit.code
	}
	for _, wrong := range []error{artifacts.ErrNoBatch, artifacts.ErrNameInUse, artifacts.ErrBadName, catalogue.ErrNoConsent} {
		if errors.Is(err, wrong) {
			return 2
		}
	}
	return 1
}
