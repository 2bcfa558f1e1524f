package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"trustwatch/internal/api"
	"trustwatch/internal/model"
	"trustwatch/internal/sys/safefs"
	"trustwatch/internal/text/display"
)

func (a *app) restoreCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "restore PATH",
		Short: "Put back an earlier accepted version of a file",
		Long: `Put back the accepted version that came before the present one, or the last one
if the file was deleted. What it replaces is kept.`,
		Example: `  trustwatch restore .git/hooks/pre-commit
  trustwatch restore .vscode/tasks.json --list
  trustwatch restore .vscode/tasks.json --to 5d41402a`,
		Args: takes(1, 1, "a file"),
	}
	asJSON := jsonFlag(cmd)
	list := cmd.Flags().Bool("list", false, "list the versions that are kept, and change nothing")
	to := cmd.Flags().String("to", "", "the version to put back, by a prefix of its `SHA256`")
	cmd.MarkFlagsMutuallyExclusive("list", "to")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		path, err := resolveFile(args[0])
		if err != nil {
			return err
		}
		if *list {
			return a.listVersions(cmd.Context(), path, *asJSON)
		}
		outcome, err := a.client.Restore(cmd.Context(), api.Restore{Location: model.At(path), SHA256: model.Digest(*to)})
		if err != nil {
			return err
		}
		return a.printOutcomes("Restored", *asJSON, outcome)
	}
	return cmd
}

func (a *app) listVersions(ctx context.Context, path string, asJSON bool) error {
	versions, err := a.client.Versions(ctx, path)
	switch {
	case err != nil:
		return err
	case asJSON:
		return printJSON(a.stdout, versions...)
	case len(versions) == 0:
		a.say("No version of %s is kept.", display.Path(path))
		return nil
	}
	present, _ := safefs.Read(path)
	rows := make([][]string, len(versions))
	for i, version := range versions {
		note := display.Line(version.Missing)
		if version.SHA256 == present.Digest {
			note = "in place"
		}
		rows[i] = []string{fmt.Sprintf("%.12s", version.SHA256), fmt.Sprintf("%04o", version.Mode.Perm()), note}
	}
	a.table([]string{"SHA256", "MODE"}, rows)
	a.say("\nOldest first. Put one back with `--to SHA256`.")
	return nil
}
