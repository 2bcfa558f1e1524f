package cli

import (
	"context"
	"runtime"
	"time"

	"github.com/spf13/cobra"

	"trustwatch/internal/config"
	"trustwatch/internal/model"
	"trustwatch/internal/sys/version"
	"trustwatch/internal/text/display"
)

func (a *app) addCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "add DIR",
		GroupID: groupSetUp,
		Short:   "Watch a directory from now on",
		Long: `Watch a repository, a plain folder or a folder of many, now and after every
restart. What it holds today is its baseline: that is trusted, and listed for you.`,
		Example: `  trustwatch add ~/code`,
		Args:    takes(1, 1, "a directory"),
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
		return printJSON(baseline...)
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
	progress, done := newProgress(), make(chan struct{})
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

func (a *app) removeCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "remove DIR",
		GroupID: groupSetUp,
		Short:   "Stop watching a directory",
		Long: `Stop watching a directory. One that the configuration or the daemon's command line
names is watched again at the next start.`,
		Example: `  trustwatch remove ~/code/old-project`,
		Args:    takes(1, 1, "a directory that `trustwatch status` lists"),
		RunE: func(cmd *cobra.Command, args []string) error {
			dir, err := resolveDir(args[0])
			if err == nil {
				err = a.client.Remove(cmd.Context(), dir)
			}
			if err != nil {
				return err
			}
			// The ledger's note says whether the removal outlasts a restart.
			note := "removed"
			if last, _ := a.client.Log(cmd.Context(), model.LogQuery{Workspace: dir, Last: 1}); len(last) == 1 && last[0].Event == model.EventAdmin {
				note = last[0].Note
			}
			a.say("No longer watching %s: %s.", display.Path(dir), display.Line(note))
			return nil
		},
	}
}

func (a *app) pauseCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "pause DURATION",
		GroupID: groupSetUp,
		Short:   "Touch no file for a while",
		Long: `Touch no file for a while, at most 7 days. Changes are still recorded, and what
would have been quarantined stays in place as unreviewed.`,
		Example: `  trustwatch pause 10m
  trustwatch pause 1h30m`,
		Args: takes(1, 1, "a duration, such as 10m"),
		RunE: func(cmd *cobra.Command, args []string) error {
			duration, err := config.ParseDuration(args[0])
			if err == nil {
				err = a.client.Pause(cmd.Context(), duration)
			}
			if err == nil {
				a.say("Paused until %s: changes are recorded, but left in place. `trustwatch resume` ends it sooner.", clockTime(time.Now().Add(duration)))
			}
			return err
		},
	}
}

func (a *app) resumeCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "resume",
		GroupID: groupSetUp,
		Short:   "End a pause",
		Example: `  trustwatch resume`,
		Args:    noArguments,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if err := a.client.Resume(cmd.Context()); err != nil {
				return err
			}
			a.say("No longer paused.")
			if status, err := a.client.Status(cmd.Context()); err == nil && status.Pending > 0 {
				a.say("%s waiting for you. See `trustwatch pending`.", display.Count(status.Pending, "change"))
			}
			return nil
		},
	}
}

type build struct {
	Version  string `json:"version"`
	Go       string `json:"go"`
	Platform string `json:"platform"`
}

func (a *app) versionCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "version",
		GroupID: groupSetUp,
		Short:   "Print the version",
		Example: `  trustwatch version`,
		Args:    noArguments,

		PersistentPreRun: func(*cobra.Command, []string) {}, // needs no home directory
	}
	asJSON := jsonFlag(cmd)
	cmd.RunE = func(*cobra.Command, []string) error {
		this := build{Version: version.String(), Go: runtime.Version(), Platform: runtime.GOOS + "/" + runtime.GOARCH}
		if *asJSON {
			return printJSON(this)
		}
		a.say("trustwatch %s (%s, %s)", this.Version, this.Go, this.Platform)
		return nil
	}
	return cmd
}
