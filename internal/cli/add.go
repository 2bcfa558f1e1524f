package cli

import (
	"context"
	"time"

	"github.com/spf13/cobra"

	"trustwatch/internal/model"
	"trustwatch/internal/text/display"
)

func (a *app) addCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "add DIR",
		Short: "Watch a directory from now on",
		Long: `Watch a repository, a plain folder or a folder of many, now and after every
restart. What it holds today is its baseline: that is trusted, and listed for you.`,
		Example: `  trustwatch add ~/code`,
		Args:    takes(1, 1, "a directory"),

		ValidArgsFunction: completeDirectories,
	}
	asJSON := jsonFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if !*asJSON {
			return a.addDirectory(cmd.Context(), args[0])
		}
		_, baseline, err := a.add(cmd.Context(), args[0])
		if err != nil {
			return err
		}
		return printJSON(a.stdout, baseline...)
	}
	return cmd
}

// addDirectory watches a directory and shows what its baseline runs.
func (a *app) addDirectory(ctx context.Context, typed string) error {
	dir, baseline, err := a.add(ctx, typed)
	if err != nil {
		return err
	}
	if len(baseline) == 0 {
		a.say("%s %s. Nothing in it runs anything yet.", a.palette.Green("Watching"), display.Path(dir))
		return nil
	}
	a.say("%s %s. What it holds now is trusted, so read this once:\n", a.palette.Green("Watching"), display.Path(dir))
	a.printCapabilities(dir, baseline)
	return nil
}

func (a *app) add(ctx context.Context, typed string) (string, []model.Capability, error) {
	dir, err := existingDir(typed)
	if err != nil {
		return "", nil, err
	}
	defer a.showScanning(ctx)()
	baseline, err := a.client.Add(ctx, dir)
	return dir, baseline, err
}

// showScanning shows the daemon's progress until stop is called.
func (a *app) showScanning(ctx context.Context) (stop func()) {
	ctx, cancel := context.WithCancel(ctx)
	progress, done := newProgress(a.stderr), make(chan struct{})
	go func() {
		defer close(done)
		for progress.enabled {
			select {
			case <-ctx.Done():
				return
			case <-time.After(progressPace):
			}
			if status, err := a.client.Status(ctx); err == nil {
				progress.scanned(status.Scanning())
			}
		}
	}()
	return func() {
		cancel()
		<-done
		progress.clear()
	}
}
