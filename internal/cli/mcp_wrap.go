package cli

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"trustwatch/internal/api"
	"trustwatch/internal/desktop/service"
	"trustwatch/internal/mcp/wrap"
	"trustwatch/internal/model"
	"trustwatch/internal/sys/safefs"
	"trustwatch/internal/text/display"
)

// rewriting is `mcp wrap` or `mcp unwrap`.
type rewriting struct {
	rewrite func(path string, data []byte, options wrap.Options) ([]byte, []wrap.Outcome, error)
	verb    string
	options wrap.Options
	dryRun  bool
}

func (a *app) mcpWrapCommand() *cobra.Command {
	job := &rewriting{rewrite: wrap.Wrap, verb: "wrapped"}
	cmd := a.rewriteCommand(job, &cobra.Command{
		Use:   "wrap FILE",
		Short: "Put the servers of an agent's configuration behind the proxy",
		Long: `Rewrite an agent's MCP configuration (JSON, JSONC or Codex's TOML) so that each
server starts behind ` + "`trustwatch mcp run`" + `. Nothing else in the file changes, and it is
approved as it is written. The exit status is 1 if a server had to be left as it was.`,
		Example: `  trustwatch mcp wrap .mcp.json --dry-run
  trustwatch mcp wrap ~/.codex/config.toml --server docs
  trustwatch mcp wrap .vscode/mcp.json --program trustwatch`,
	})
	cmd.Flags().StringVar(&job.options.Program, "program", "", "the `COMMAND` to write for trustwatch, in place of its full path; for a file that you share")
	return cmd
}

func (a *app) mcpUnwrapCommand() *cobra.Command {
	return a.rewriteCommand(&rewriting{rewrite: wrap.Unwrap, verb: "unwrapped"}, &cobra.Command{
		Use:     "unwrap FILE",
		Short:   "Undo wrap",
		Long:    "Take the proxy out of an agent's MCP configuration again. The pins are kept.",
		Example: "  trustwatch mcp unwrap .mcp.json",
	})
}

func (a *app) rewriteCommand(job *rewriting, cmd *cobra.Command) *cobra.Command {
	cmd.Args = takes(1, 1, "an agent's MCP configuration, such as .mcp.json or ~/.codex/config.toml")
	cmd.Flags().StringArrayVar(&job.options.Only, "server", nil, "only the server with this `NAME`; may be repeated")
	cmd.Flags().BoolVar(&job.dryRun, "dry-run", false, "show the change and write nothing")
	asJSON := jsonFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		outcomes, err := a.rewriteFile(cmd.Context(), job, args[0], !*asJSON)
		if err == nil && *asJSON {
			err = printJSON(outcomes...)
		} else if err == nil {
			a.printRewritten(job, outcomes)
		}
		if err == nil && slices.ContainsFunc(outcomes, func(outcome wrap.Outcome) bool { return outcome.Reason != "" }) {
			return exitFound
		}
		return err
	}
	return cmd
}

func (a *app) rewriteFile(ctx context.Context, job *rewriting, typed string, showDiff bool) ([]wrap.Outcome, error) {
	path, err := resolveDir(typed) // follows a link, such as one into a dotfiles repository
	if err != nil {
		return nil, err
	}
	draft, err := draftOfFile(path)
	if err != nil {
		return nil, err
	}
	if draft.Replaces == "" {
		return nil, fmt.Errorf("there is no file %s", display.Path(path))
	}
	if job.options.Program == "" {
		if job.options.Program, err = service.FindProgram("trustwatch"); err != nil {
			return nil, err
		}
	}
	// Codex, for one, starts its servers with HOME but without the XDG variables.
	if usual := filepath.Join(a.dirs.Home, ".local", "state", "trustwatch"); os.Getenv("XDG_STATE_HOME") != "" && (a.dirs.State != usual || runtime.GOOS == "darwin") {
		job.options.StateDir = a.dirs.State
	}
	edited, outcomes, err := job.rewrite(typed, draft.Data, job.options)
	switch {
	case err != nil:
		return nil, fmt.Errorf("%s: %w", display.Path(path), err)
	case bytes.Equal(edited, draft.Data):
	case !job.dryRun:
		draft.Data = edited
		err = a.writeConfiguration(ctx, draft)
	case showDiff:
		a.say("%s\n", strings.Join(a.palette.Diff(draft.Data, edited), "\n"))
	}
	return outcomes, err
}

// writeConfiguration has the daemon write a file that it guards, and writes any other itself.
func (a *app) writeConfiguration(ctx context.Context, edit api.Edit) error {
	path := edit.Exact()
	_, err := a.client.Versions(ctx, path)
	if errors.Is(err, api.ErrNotRunning) {
		if _, err := os.Stat(a.dirs.Database()); err == nil {
			a.warn("the daemon is not running; if it guards this file, it will quarantine this change when it starts, and you can allow it then")
		}
		return replaceFile(edit)
	}
	if model.IsRefusal(err) {
		return replaceFile(edit)
	}
	// Approving the result would approve whatever else is waiting in the file.
	items, err := a.client.Check(ctx, filepath.Dir(path))
	if model.IsRefusal(err) { // a file of the home directory, which is no workspace
		items, err = a.readPending(ctx)
	}
	if err != nil {
		return err
	}
	for _, item := range items {
		if item.Exact() == path && item.State != model.Quarantined {
			return model.Refuse("%s holds a change that you have not decided on; look with `trustwatch show %s` first", display.Path(path), item.ID.Short())
		}
	}
	_, err = a.installEdit(ctx, edit, edit.Data)
	return err
}

func replaceFile(edit api.Edit) error {
	path := edit.Exact()
	if current, err := safefs.Load(path); err != nil || model.DigestOf(current) != edit.Replaces {
		return model.Refuse("%s changed while it was being rewritten; try again", display.Path(path))
	}
	if err := safefs.WriteAtomically(path, edit.Data, true); err != nil {
		return fmt.Errorf("cannot write %s: %s", display.Path(path), safefs.Cause(err))
	}
	return os.Chmod(path, edit.Mode)
}

func (a *app) printRewritten(job *rewriting, outcomes []wrap.Outcome) {
	rows := make([][]string, len(outcomes))
	for i, outcome := range outcomes {
		state := "already " + job.verb
		switch {
		case outcome.Reason != "":
			state = a.palette.Yellow("left as it is") + ": " + display.Line(outcome.Reason)
		case outcome.Changed && job.dryRun:
			state = "would be " + job.verb
		case outcome.Changed:
			state = a.palette.Green(job.verb)
		}
		rows[i] = []string{a.palette.Bold(display.Line(outcome.Name)), state}
	}
	a.table(nil, rows)
	if !job.dryRun && slices.ContainsFunc(outcomes, func(outcome wrap.Outcome) bool { return outcome.Changed }) {
		a.say("\nRestart the agent for this to take effect.")
	}
}
