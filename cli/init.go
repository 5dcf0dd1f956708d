package cli

import (
	"github.com/spf13/cobra"

	"github.com/evolane/evolane/experiment/settings"
)

func (a *app) initCommand() *cobra.Command {
	return &cobra.Command{
		Use: "init TASK|FILE.fmu", Short: "Print a commented experiment file for a task or an FMU",
		Example: "  evolane init halfcheetah-v4 > study.yaml\n  evolane init Tank.fmu > tank.yaml",
		Args:    takes(`a task (see "task list")`),
		RunE: func(cmd *cobra.Command, args []string) error {
			a.trustTyped(args[0])
			file, err := settings.Template(cmd.Context(), args[0], a.access)
			if err != nil {
				return wrongInput(err)
			}
			_, err = a.stdout.Write(file)
			return err
		},
	}
}
