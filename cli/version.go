package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/evolane/evolane/artifacts"
	"github.com/evolane/evolane/experiment/provenance"
	"github.com/evolane/evolane/internal/numeric/lanes"
)

func (a *app) versionCommand() *cobra.Command {
	return &cobra.Command{
		Use: "version", Short: "Print the build, its back end and its numerics fingerprint", Args: takes(),
		RunE: func(*cobra.Command, []string) error {
			backend, err := lanes.Backend()
			if err != nil {
				return err
			}
			here := provenance.Here()
			_, err = fmt.Fprintf(a.stdout, "evolane %s\nplatform: %s\nback end: %s\nnumerics: %s\nstored format: %d\n",
				here.Build, here.Platform, backend, here.Numerics, artifacts.Format)
			return err
		},
	}
}
