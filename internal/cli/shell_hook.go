package cli

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/sys/unix"

	"trustwatch/internal/api"
	"trustwatch/internal/cli/snippet"
	"trustwatch/internal/format/shell"
	"trustwatch/internal/model"
	"trustwatch/internal/text/display"
	"trustwatch/internal/text/lazy"
)

const (
	// shellPatience leaves time to start and end within 0.2 s.
	shellPatience = 180 * time.Millisecond

	// hungPatience is all that a daemon gets to show life, once it has failed to.
	hungPatience = 40 * time.Millisecond
)

// shellHookCommand is what the snippets call. Whatever is wrong with the daemon, it says nothing.
func (a *app) shellHookCommand() *cobra.Command {
	var continues bool
	before := &cobra.Command{
		Use:   "before PID SHELL",
		Short: "Announce the line on standard input, which that shell is about to run",
		Args:  cobra.ExactArgs(2),
		RunE: func(cmd *cobra.Command, args []string) error {
			typed := readTypedCommand(a.stdin)
			typed.Dialect, typed.Continues = api.Dialect(args[1]), continues
			return a.askForShell(cmd.Context(), args[0], func(ctx context.Context, from api.Shell) (bool, error) {
				typed.Shell = from
				return a.beforeCommand(ctx, typed)
			})
		},
	}
	before.Flags().BoolVar(&continues, "continues", false, "it is a later command of the same line")
	prompt := &cobra.Command{
		Use:   "prompt PID",
		Short: "Tell that shell's user what is new, and print the IDs that were shown in full",
		Args:  cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return a.askForShell(cmd.Context(), args[0], a.atPrompt)
		},
	}
	hook := &cobra.Command{Use: "shell-hook", Short: "Serve the snippet of shell-init", Hidden: true}
	hook.AddCommand(before, prompt)
	return hook
}

// shellRequest asks the daemon, and reports whether nothing came of it.
type shellRequest func(context.Context, api.Shell) (idle bool, err error)

// askForShell makes a request if it has a chance, and turns the outcome into the status that a snippet reads.
func (a *app) askForShell(ctx context.Context, pid string, request shellRequest) error {
	number, err := strconv.Atoi(pid)
	if err != nil {
		return fmt.Errorf("`%s` is not a process id", display.Line(pid))
	}
	ctx, cancel := context.WithTimeout(ctx, shellPatience)
	defer cancel()
	dir, err := os.Getwd()
	if err != nil {
		dir = os.Getenv("PWD") // it has been removed
	}
	if !a.daemonServesShell(ctx) {
		return exitStatus(snippet.Idle)
	}
	idle, err := request(ctx, api.Shell{PID: number, Dir: model.At(dir)})
	switch {
	case model.IsRefusal(err):
		return exitStatus(snippet.Refused)
	case idle:
		return exitStatus(snippet.Idle)
	}
	return nil
}

// daemonServesShell is false in a sandbox or under an agent, and for a daemon that is down, hung or older.
// It leaves a note of a hung one beside the socket, so that only one command waits for it in full.
func (a *app) daemonServesShell(ctx context.Context) bool {
	if unix.Access(a.dirs.Proof(), unix.W_OK) != nil {
		return false
	}
	note := filepath.Join(filepath.Dir(a.dirs.Socket), "trustwatch.unanswered")
	_, err := os.Lstat(note)
	wasHung := err == nil
	if wasHung {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, hungPatience)
		defer cancel()
	}
	ready, err := api.ShellReadyRoute.Call(ctx, a.client, api.ShellCaller{PID: os.Getpid()})
	if err != nil && ctx.Err() != nil {
		_ = os.WriteFile(note, nil, 0o600)
	} else if wasHung {
		_ = os.Remove(note)
	}
	return ready
}

// beforeCommand is not idle after a failure, since a pass may be open all the same.
func (a *app) beforeCommand(ctx context.Context, typed api.TypedCommand) (idle bool, err error) {
	reply, err := api.BeforeCommandRoute.Call(ctx, a.client, typed)
	if len(reply.Missed) > 0 {
		a.tellShell(commitWarning(reply.Missed, display.PaletteFor(a.stderr)))
	}
	return reply.Idle, err
}

func (a *app) atPrompt(ctx context.Context, from api.Shell) (idle bool, err error) {
	news, err := api.PromptRoute.Call(ctx, a.client, from)
	notice := noticeOf(news, display.PaletteFor(a.stderr))
	if len(notice.lines) == 0 {
		return true, err
	}
	a.tellShell(notice.lines)
	fmt.Fprintln(a.stdout, display.Line(string(notice.shown)))
	return false, nil
}

var variableUse = lazy.Regexp(`\$\{?([A-Za-z]\w*)`)

// readTypedCommand reads a line, and after a NUL the shell's aliases. Of the
// environment, which holds secrets, it takes only what they mention or paths depend on.
func readTypedCommand(input io.Reader) api.TypedCommand {
	text, _ := io.ReadAll(io.LimitReader(input, 2*shell.MaxSize))
	line, aliases, _ := bytes.Cut(text, []byte{0})
	typed := api.TypedCommand{Line: line, Aliases: string(aliases), Vars: map[string]string{}}
	names := []string{"HOME", "OLDPWD", "GIT_DIR"}
	if bytes.ContainsRune(text, '$') {
		for _, use := range variableUse().FindAllSubmatch(text, -1) {
			names = append(names, string(use[1]))
		}
	}
	for _, name := range names {
		if value, set := os.LookupEnv(name); set {
			typed.Vars[name] = value
		}
	}
	return typed
}
