package cli

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"trustwatch/internal/api"
	"trustwatch/internal/model"
	"trustwatch/internal/text/display"
)

func (a *app) allowCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "allow [ID|PATH...]",
		Short: "Approve changes and put them in place",
		Long: `Approve changes and put them in place. With no argument, take what waits in the
repository around the current directory; a PATH may be a file or a directory.
Only an ID names a version, so the other forms show what they would allow and
ask. Without a terminal they need --yes.

The approval holds for that file in that repository, however it is reformatted
later. Newer work is never overwritten: it is merged, or the command refuses and
says why.`,
		Example: `  trustwatch allow
  trustwatch allow 7f3a 91c0
  trustwatch allow .husky --yes
  trustwatch allow --for 30m .vscode/tasks.json    while you edit it in an IDE
  trustwatch allow --alert-only 7f3a               a script that you edit often`,
	}
	d := &deciding{app: a, result: model.Allowed}
	flags := cmd.Flags()
	flags.BoolVar(&d.request.AlertOnly, "alert-only", false, "let later edits of this script through, with an alert")
	flags.BoolVar(&d.request.Both, "both", false, "also take the earlier edits that a version lacks")
	flags.Var((*durationFlag)(&d.passFor), "for", "also approve later writes to these files, for `DURATION`")
	cmd.PreRunE = func(cmd *cobra.Command, _ []string) error {
		if d.passFor > api.MaxPass {
			return usageError(cmd, fmt.Errorf("--for can be %s at most; for longer, see `trustwatch mute --help`",
				shortDuration(api.MaxPass)))
		}
		return nil
	}
	return d.complete(cmd)
}

// openPasses opens a timed pass for each file that was allowed, and for each at which nothing waited.
func (d *deciding) openPasses(ctx context.Context, outcomes []api.Outcome, idle []string) (result error) {
	paths := slices.Clone(idle)
	for _, outcome := range outcomes {
		if outcome.Refused == "" && filepath.IsAbs(outcome.Exact()) {
			paths = append(paths, outcome.Exact())
		}
	}
	slices.Sort(paths)
	for _, path := range slices.Compact(paths) {
		pass, err := d.client.OpenPass(ctx, api.PassRequest{
			Kind: model.PassTimed, Covers: []model.Cover{{Location: model.At(path)}}, Seconds: d.passFor.Seconds(),
		})
		if err != nil {
			return fmt.Errorf("no pass was opened for %s: %w", display.Path(path), err)
		}
		if pass.ID == "" {
			d.warn("%s is not guarded, so it needs no pass; `trustwatch rules PATH` says which files are",
				display.Path(path))
			result = exitFound
			continue
		}
		d.asideIf(d.asJSON).paragraph("Until %s, whatever is written to %s stays, and is approved. "+
			"`trustwatch revoke %s` ends that sooner.", clockTime(pass.Until), display.Path(path), shortPassID(pass))
	}
	return result
}
