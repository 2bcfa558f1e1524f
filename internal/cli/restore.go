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
	list := cmd.Flags().Bool("list", false, "list the versions that are kept, with their dates and what each ran")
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
	for _, version := range versions {
		facts := fmt.Sprintf("%-16s  mode %04o", dateAndTime(version.Accepted), version.Mode.Perm())
		if version.SHA256 == present.Digest {
			facts += "  " + a.palette.Green("in place")
		} else if version.Missing != "" {
			facts += "  " + display.Line(version.Missing)
		}
		a.hanging(a.palette.Bold(version.SHA256.Short())+"  ", "%s", facts)
		a.printWhatItRan(version)
	}
	a.say("\nOldest first. Put one back with `--to SHA256`.")
	return nil
}

func (a *app) printWhatItRan(version model.Content) {
	const mostListed = 3
	for _, c := range version.Capabilities[:min(len(version.Capabilities), mostListed)] {
		a.hanging("  would ", "%s", display.Brief(c, approvalWidth))
	}
	switch rest := len(version.Capabilities) - mostListed; {
	case rest > 0:
		a.say("  and %d more", rest)
	case len(version.Capabilities) == 0 && version.Missing == "":
		a.say("  runs nothing")
	}
}
