package cli

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"trustwatch/internal/api"
	"trustwatch/internal/model"
	"trustwatch/internal/text/display"
)

func (a *app) editCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "edit PATH|ID",
		Short: "Change a guarded file yourself, without being quarantined",
		Long: `Open a private copy of a file in $VISUAL or $EDITOR, and install what you save. A
PATH starts from the file as it is now, and need not exist: what you add is
approved, and a change that already waits in the file goes on waiting. An ID
starts from that pending version, and approves what you leave of it as well.`,
		Example: `  trustwatch edit .git/hooks/pre-commit
  trustwatch edit 7f3a
  EDITOR="code --wait" trustwatch edit .vscode/tasks.json`,
		Args: takes(1, 1, "a file, or an ID from `trustwatch pending`"),
		RunE: func(cmd *cobra.Command, args []string) error {
			draft, err := a.draftFor(cmd.Context(), args[0])
			if err != nil {
				return err
			}
			result, changed, err := a.revise(cmd.Context(), draft)
			if err != nil {
				return err
			}
			if !changed {
				a.say("Nothing was changed. If your editor returned at once, give it its --wait flag.")
				return nil
			}
			if !result.approved {
				return a.printOutcomes("Saved", false, result.Outcome)
			}
			return a.printOutcomes("Saved and approved", false, result.Outcome)
		},
	}
}

// editDetail lets the user change a pending version, and installs the result.
func (a *app) editDetail(ctx context.Context, detail model.Detail) (changed bool, err error) {
	draft, err := draftOfItem(detail)
	if err == nil {
		_, changed, err = a.revise(ctx, draft)
	}
	return changed, err
}

func (a *app) draftFor(ctx context.Context, typed string) (api.Edit, error) {
	if _, err := os.Lstat(typed); err != nil && typed != "" && strings.Trim(typed, "0123456789abcdef") == "" {
		detail, err := a.client.Show(ctx, model.ItemID(typed))
		if err != nil {
			return api.Edit{}, err
		}
		return draftOfItem(detail)
	}
	path, err := resolveFile(typed)
	if err != nil {
		return api.Edit{}, err
	}
	// Better to hear that the file is not guarded before typing than after.
	if _, err := a.client.Versions(ctx, path); err != nil {
		return api.Edit{}, err
	}
	items, err := a.client.Pending(ctx)
	if err != nil {
		return api.Edit{}, err
	}
	for _, item := range items {
		if item.Exact() == path {
			a.warnLeftOut(item)
		}
	}
	return draftOfFile(path)
}

// warnLeftOut tells that an edit of an item's file does not decide the item.
func (a *app) warnLeftOut(item model.Item) {
	id := item.ID.Short()
	if item.State == model.Quarantined {
		a.warn("a quarantined version of this file is not part of this edit; "+
			"to start from it, run `trustwatch edit %s`", id)
		return
	}
	a.warn("this file holds the %s change %s, which saving does not approve; "+
		"to approve what you leave of it, run `trustwatch edit %[2]s`", item.State, id)
}

func draftOfItem(detail model.Detail) (api.Edit, error) {
	if detail.After.Missing != "" || detail.After.Link != "" || !filepath.IsAbs(detail.Exact()) {
		return api.Edit{}, model.Refuse("%s has no text to edit; allow or reject it", detail.ID.Short())
	}
	draft, err := draftOfFile(detail.Exact())
	if err != nil {
		return api.Edit{}, err
	}
	movedOn := draft.Replaces != "" && (detail.Before == nil || detail.Before.SHA256 != draft.Replaces)
	if detail.State == model.Quarantined && movedOn {
		return api.Edit{}, model.Refuse("%s has changed since %[2]s was taken out, and starting from %[2]s "+
			"would undo that; `trustwatch allow %[2]s` merges the two", display.Path(detail.Exact()), detail.ID.Short())
	}
	draft.Data = detail.After.Data
	draft.Mode = detail.After.Mode.Perm()
	draft.Settles = detail.ID
	return draft, nil
}

// revise keeps the copy in the state directory, since a sandbox may write to
// /tmp. The copy stays there whenever the user's changes were not installed.
func (a *app) revise(ctx context.Context, draft api.Edit) (result written, changed bool, err error) {
	dir, err := os.MkdirTemp(a.dirs.State, "edit-")
	if err != nil {
		return result, false, model.Refuse("cannot make a private copy, as in a sandbox; "+
			"run this from your own terminal (%v)", err)
	}
	private := filepath.Join(dir, filepath.Base(draft.Exact()))
	if err := os.WriteFile(private, draft.Data, 0o600); err != nil {
		_ = os.RemoveAll(dir)
		return result, false, err
	}
	editorErr := a.runEditor(private)
	saved, readErr := os.ReadFile(private)
	changed = readErr == nil && !bytes.Equal(saved, draft.Data)
	err = cmp.Or(editorErr, readErr)
	if err == nil && changed {
		draft.Data = saved
		draft.Mode = cmp.Or(draft.Mode, modeOfNew(saved))
		result, err = a.writeAsUser(ctx, draft)
	}
	if err != nil && changed {
		return result, false, fmt.Errorf("%w\nYour version is kept in %s", err, display.Path(private))
	}
	_ = os.RemoveAll(dir)
	return result, changed, err
}

// modeOfNew makes a script executable.
func modeOfNew(data []byte) fs.FileMode {
	if bytes.HasPrefix(data, []byte("#!")) {
		return 0o755
	}
	return 0o644
}

// runEditor gives the variable to a shell, as git does, and the path as an argument.
func (a *app) runEditor(path string) error {
	editor := cmp.Or(os.Getenv("VISUAL"), os.Getenv("EDITOR"), "vi")
	cmd := exec.Command("/bin/sh", "-c", editor+` "$@"`, "editor", path)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = a.stdin, a.stdout, a.stderr
	interrupts := make(chan os.Signal, 1) // Ctrl-C is the editor's to handle
	signal.Notify(interrupts, os.Interrupt)
	defer signal.Stop(interrupts)
	if err := cmd.Run(); err != nil {
		return fmt.Errorf("the editor `%s` failed (%w), so nothing was installed; "+
			"set VISUAL or EDITOR to choose another", editor, err)
	}
	return nil
}
