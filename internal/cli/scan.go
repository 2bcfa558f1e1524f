package cli

import (
	"maps"
	"slices"

	"github.com/spf13/cobra"

	"trustwatch/internal/config"
	"trustwatch/internal/handoff"
	"trustwatch/internal/handoff/survey"
	"trustwatch/internal/sys/safefs"
	"trustwatch/internal/text/display"
)

func (a *app) scanCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "scan [DIR]",
		Short: "List what a directory would run",
		Long: `List what a directory would make git, editors, agents and other tools do, with
what happens automatically first. It needs no daemon, runs nothing and changes
nothing, so use it on a fresh clone before you open that. The exit status is 0
whatever is listed, and 2 if part of the directory could not be read.`,
		Example: `  trustwatch scan ~/Downloads/take-home-test
  trustwatch scan ~/code --json | jq 'select(.automatic)'`,
		Args: takes(0, 1, ""),

		ValidArgsFunction: completeDirectories,
	}
	asJSON := jsonFlag(cmd)
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		dir, err := existingDir(firstOr(args, "."))
		if err != nil {
			return err
		}
		report, err := a.scan(dir)
		if err != nil {
			return err
		}
		if *asJSON {
			err = printJSON(a.stdout, slices.Concat(automaticFirst(report.Capabilities))...)
		} else {
			a.printReport(dir, report)
		}
		for _, path := range slices.Sorted(maps.Keys(report.Unlisted)) {
			a.warn("could not look in %s: %s", display.Path(path), display.Line(safefs.Cause(report.Unlisted[path])))
			err = exitError
		}
		return err
	}
	return cmd
}

func (a *app) scan(dir string) (survey.Report, error) {
	settings, err := a.loadConfig()
	if err != nil {
		return survey.Report{}, err
	}
	catalogue, err := settings.Catalogue()
	if err != nil {
		return survey.Report{}, err
	}
	progress := newProgress(a.stderr)
	defer progress.clear()
	site := survey.Site{
		Catalogue: catalogue,
		Realm:     handoff.Workspace,
		Root:      dir,
		Home:      config.Path(a.dirs.Home).Resolved(),
	}
	report, policy := survey.Scan(site, progress.scanned), settings.Policy()
	for i, c := range report.Capabilities {
		report.Capabilities[i].Action = policy.Action(c)
	}
	return report, nil
}

func (a *app) printReport(dir string, report survey.Report) {
	read := display.Count(report.Files, "handoff file") + " in " + display.Path(dir)
	if len(report.Capabilities) == 0 {
		a.say("Read %s, and found nothing that would run.", read)
		return
	}
	a.printCapabilities(dir, report.Capabilities)
	automatic, deliberate := automaticFirst(report.Capabilities)
	a.say("\nRead %s: %d automatic, %d on demand.", read, len(automatic), len(deliberate))
}
