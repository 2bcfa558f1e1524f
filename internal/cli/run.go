package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"slices"
	"syscall"

	"github.com/spf13/cobra"
	"golang.org/x/sys/unix"
	"golang.org/x/term"

	"trustwatch/internal/api"
	"trustwatch/internal/format/shell"
	"trustwatch/internal/model"
	"trustwatch/internal/text/display"
)

// signalStatus plus a signal's number is what a shell reports for a command which that signal ended.
const signalStatus = 128

func (a *app) runCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "run -- CMD...",
		Short: "Run a set-up command, and decide once on what it wrote",
		Long: `Run CMD, and leave in place whatever is written meanwhile in the repository, or
else the folder, that it starts in. Then show what that would run, and ask once:
yes allows it all, and no rejects it all. Without an answer or a terminal, it
stays in place as unreviewed.

The exit status is CMD's own, or 125 if the daemon is not running or gives no
pass. CMD is not started then.`,
		Example: `  trustwatch run -- npx husky init
  trustwatch run -- ./scripts/setup.sh --dev`,
		Args: takes(1, unlimited, "a command"),
		RunE: func(cmd *cobra.Command, args []string) error { return a.runUnderPass(cmd.Context(), args) },
	}
	cmd.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return usageError(cmd, fmt.Errorf("%w; put -- before the command", err))
	})
	return cmd
}

func (a *app) runUnderPass(ctx context.Context, command []string) error {
	child := exec.Command(command[0], command[1:]...)
	if child.Err != nil {
		return a.cannotStart(command[0], child.Err)
	}
	child.Stdin, child.Stdout, child.Stderr = a.stdin, a.stdout, a.stderr
	pass, err := a.openRunPass(ctx, command)
	if err != nil {
		a.warn("%s was not started: %s", display.Line(command[0]), display.Block(err.Error()))
		return exitNotStarted
	}
	restoreTerminal := a.rememberTerminal()
	toldToEnd, err := runRelayingSignals(child)
	if child.ProcessState != nil && !child.ProcessState.Exited() {
		restoreTerminal()
	}
	if pass.ID != "" {
		a.aside().settleRun(ctx, pass, !toldToEnd)
	}
	if child.ProcessState == nil {
		return a.cannotStart(command[0], err)
	}
	return endLike(child.ProcessState)
}

func (a *app) openRunPass(ctx context.Context, command []string) (model.Pass, error) {
	dir, err := existingDir(".")
	if err != nil {
		return model.Pass{}, err
	}
	pass, err := a.client.OpenPass(ctx, api.PassRequest{
		Kind: model.PassRun, Covers: []model.Cover{{Location: model.At(dir), Tree: true}},
		PID: os.Getpid(), Command: shell.Join(command...),
	})
	if err == nil && pass.ID == "" {
		a.warn("%s is not watched, so the command runs without a pass", display.Path(dir))
	}
	return pass, err
}

// runRelayingSignals also reports whether this process was told to end meanwhile.
func runRelayingSignals(child *exec.Cmd) (toldToEnd bool, err error) {
	relayed := []os.Signal{
		syscall.SIGHUP, syscall.SIGINT, syscall.SIGQUIT, syscall.SIGTERM, syscall.SIGUSR1, syscall.SIGUSR2,
	}
	relayed = slices.DeleteFunc(relayed, signal.Ignored) // as under nohup, which the child is to inherit
	signals := make(chan os.Signal, len(relayed))
	signal.Notify(signals, relayed...)
	defer signal.Stop(signals)
	if err := child.Start(); err != nil {
		return false, err
	}
	ended := make(chan error)
	go func() { ended <- child.Wait() }()
	for {
		select {
		case err := <-ended:
			return toldToEnd, err
		case received := <-signals:
			toldToEnd = toldToEnd || received == syscall.SIGTERM || received == syscall.SIGHUP
			// The terminal sends these two to the child as well, and many programs give up at a second one.
			if fromKeys := received == syscall.SIGINT || received == syscall.SIGQUIT; !fromKeys || !inForeground() {
				_ = child.Process.Signal(received)
			}
		}
	}
}

// rememberTerminal is for a command that is killed before it can undo its own modes, in which no answer could be typed.
func (a *app) rememberTerminal() (restore func()) {
	if !a.readsTerminal() {
		return func() {}
	}
	fd := int(a.stdin.(*os.File).Fd())
	modes, err := term.GetState(fd)
	return func() {
		if err == nil && inForeground() {
			_ = term.Restore(fd, modes)
		}
	}
}

// inForeground reports whether a terminal sends its signals to this process.
func inForeground() bool {
	terminal, err := os.Open("/dev/tty")
	if err != nil {
		return false
	}
	defer terminal.Close()
	group, err := unix.IoctlGetInt(int(terminal.Fd()), unix.TIOCGPGRP)
	return err == nil && group == unix.Getpgrp()
}

// endLike ends as a child did. A shell leaves its loop or script only if its command died of the interrupt.
func endLike(state *os.ProcessState) error {
	status, _ := state.Sys().(syscall.WaitStatus)
	switch {
	case state.Success():
		return nil
	case !status.Signaled():
		return exitStatus(state.ExitCode())
	case status.Signal() == syscall.SIGINT:
		_ = syscall.Kill(os.Getpid(), syscall.SIGINT)
	}
	return exitStatus(signalStatus + int(status.Signal()))
}

// settleRun closes a pass and has what was written decided. Nothing that goes wrong here changes the exit status.
func (a *app) settleRun(ctx context.Context, pass model.Pass, mayAsk bool) {
	written, err := a.client.ClosePass(ctx, pass.ID)
	if err != nil {
		a.warn("what the command wrote is not known: %s\nSome of it may have been taken out; see `trustwatch pending`.",
			display.Block(err.Error()))
		return
	}
	defer a.nameTakenOut(ctx, pass)
	if len(written.Pending) == 0 {
		return
	}
	err = a.decideOnRun(ctx, written.Pending, mayAsk)
	if _, said := errors.AsType[exitStatus](err); err != nil && !said {
		a.warn("%s\nWhat the command wrote stays unreviewed; see `trustwatch pending`.", display.Block(err.Error()))
	}
}

// nameTakenOut tells of the writes that a pass did not apply to, since the command may have failed for lack of them.
func (a *app) nameTakenOut(ctx context.Context, pass model.Pass) {
	pending, _ := a.client.Pending(ctx) // the command has run, whatever becomes of this
	for _, item := range pending {
		covered := slices.ContainsFunc(pass.Covers, func(c model.Cover) bool { return model.Within(item.Exact(), c.Exact()) })
		if !covered || item.State != model.Quarantined || item.Time.Before(pass.Opened) {
			continue
		}
		reason := ""
		if item.Writer.Agent != "" {
			reason = ", as a write by " + display.Writer(item.Writer)
		}
		a.warn("%s was taken out all the same%s; see `trustwatch show %s`", display.Path(item.Exact()), reason, item.ID.Short())
	}
}

func (a *app) decideOnRun(ctx context.Context, items []model.Item, mayAsk bool) error {
	details, err := a.detailsOf(ctx, items)
	if err != nil {
		return err
	}
	a.heading("Written while the command ran:")
	a.printPreview(ctx, details, false)
	given := noAnswer
	if mayAsk && a.canAsk() {
		given = a.askAbout(ctx, details, fmt.Sprintf("Allow %s? [y, n to reject, d for the diff]", these(len(items))))
	}
	if given == noAnswer {
		a.paragraph("%s in place as unreviewed, and can run. Decide with `trustwatch allow` or `trustwatch reject`.",
			a.palette.Yellow(display.Count(len(items), "change")+" left"))
		return nil
	}
	d := &deciding{app: a, result: model.Rejected}
	if given == answerYes {
		d.result = model.Allowed
	}
	outcomes, err := d.send(ctx, items)
	if err != nil {
		return err
	}
	defer d.nameWhatIsLeft(ctx, items, outcomes)
	return a.printOutcomes(d.verb()+"ed", false, outcomes...)
}
