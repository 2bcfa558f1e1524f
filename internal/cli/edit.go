package cli

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"trustwatch/internal/api"
	"trustwatch/internal/model"
	"trustwatch/internal/sys/safefs"
	"trustwatch/internal/text/display"
)

func (a *app) editCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "edit PATH|ID",
		GroupID: groupDecide,
		Short:   "Change a guarded file yourself, without being quarantined",
		Long: `Open a private copy of a file in $VISUAL or $EDITOR, and install what you save as
approved. A PATH starts from the file as it is now, and need not exist. An ID
starts from that pending version, which the result then replaces.`,
		Example: `  trustwatch edit .git/hooks/pre-commit
  trustwatch edit 7f3a
  EDITOR="code --wait" trustwatch edit .vscode/tasks.json`,
		Args: takes(1, 1, "a file, or an ID from `trustwatch pending`"),
		RunE: func(cmd *cobra.Command, args []string) error {
			draft, err := a.draftFor(cmd.Context(), args[0])
			if err != nil {
				return err
			}
			outcome, changed, err := a.revise(cmd.Context(), draft)
			if err != nil {
				return err
			}
			if !changed {
				a.say("Nothing was changed. If your editor returned at once, give it its --wait flag.")
				return nil
			}
			return a.printOutcomes("Saved and approved", false, outcome)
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
	for _, item := range items {
		switch id := item.ID.Short(); {
		case item.Exact() != path:
		case item.State == model.Quarantined:
			a.warn("a quarantined version of this file is not part of this edit; to start from it, run `trustwatch edit %s`", id)
		default:
			a.warn("this file holds the %s change %s; saving approves what you leave of it", item.State, id)
		}
	}
	if err != nil {
		return api.Edit{}, err
	}
	return draftOfFile(path)
}

func draftOfFile(path string) (api.Edit, error) {
	draft := api.Edit{Location: model.At(path)}
	stat, err := safefs.Lstat(path)
	switch {
	case safefs.Gone(err):
		return draft, nil
	case err != nil:
		return draft, err
	case stat.Mode&os.ModeSymlink != 0:
		target, _ := os.Readlink(path)
		return draft, model.Refuse("%s is a link to %s; edit that file instead", display.Path(path), display.Path(target))
	case !stat.Mode.IsRegular():
		return draft, fmt.Errorf("%s is not a regular file", display.Path(path))
	}
	draft.Data, err = safefs.Load(path)
	draft.Mode, draft.Replaces = stat.Mode.Perm(), model.DigestOf(draft.Data)
	return draft, err
}

func draftOfItem(detail model.Detail) (api.Edit, error) {
	if detail.After.Missing != "" || detail.After.Link != "" || !filepath.IsAbs(detail.Exact()) {
		return api.Edit{}, model.Refuse("%s has no text to edit; allow or reject it", detail.ID.Short())
	}
	draft, err := draftOfFile(detail.Exact())
	if err == nil && detail.State == model.Quarantined && draft.Replaces != "" && (detail.Before == nil || detail.Before.SHA256 != draft.Replaces) {
		err = model.Refuse("%s has changed since %[2]s was taken out, and starting from %[2]s would undo that; `trustwatch allow %[2]s` merges the two",
			display.Path(detail.Exact()), detail.ID.Short())
	}
	draft.Data, draft.Mode, draft.Settles = detail.After.Data, detail.After.Mode.Perm(), detail.ID
	return draft, err
}

// revise keeps the copy in the state directory, since a sandbox may write to
// /tmp. The copy stays there whenever the user's changes were not installed.
func (a *app) revise(ctx context.Context, draft api.Edit) (outcome api.Outcome, changed bool, err error) {
	dir, err := os.MkdirTemp(a.dirs.State, "edit-")
	if err != nil {
		return outcome, false, model.Refuse("cannot make a private copy, as in a sandbox; run this from your own terminal (%v)", err)
	}
	private := filepath.Join(dir, filepath.Base(draft.Exact()))
	if err := os.WriteFile(private, draft.Data, 0o600); err != nil {
		_ = os.RemoveAll(dir)
		return outcome, false, err
	}
	editorErr := runEditor(private)
	saved, err := os.ReadFile(private)
	changed = err == nil && !bytes.Equal(saved, draft.Data)
	if err = cmp.Or(editorErr, err); err == nil && changed {
		outcome, err = a.installEdit(ctx, draft, saved)
	}
	if err != nil && changed {
		return outcome, false, fmt.Errorf("%w\nYour version is kept in %s", err, display.Path(private))
	}
	_ = os.RemoveAll(dir)
	return outcome, changed, err
}

func (a *app) installEdit(ctx context.Context, draft api.Edit, saved []byte) (api.Outcome, error) {
	draft.Data = saved
	if draft.Mode == 0 {
		draft.Mode = 0o644
		if bytes.HasPrefix(saved, []byte("#!")) {
			draft.Mode = 0o755
		}
	}
	outcome, err := a.client.Install(ctx, draft)
	if err == nil && outcome.Refused != "" {
		err = model.Refuse("%s", display.Line(outcome.Refused))
	}
	return outcome, err
}

// runEditor gives the variable to a shell, as git does, and the path as an argument.
func runEditor(path string) error {
	editor := cmp.Or(os.Getenv("VISUAL"), os.Getenv("EDITOR"), "vi")
	cmd := exec.Command("/bin/sh", "-c", editor+` "$@"`, "editor", path)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stdout, os.Stderr
	interrupts := make(chan os.Signal, 1) // Ctrl-C is the editor's to handle
	signal.Notify(interrupts, os.Interrupt)
	defer signal.Stop(interrupts)
	if err := cmd.Run(); err != nil {
		return fmt.Errorf("the editor `%s` failed (%w), so nothing was installed; set VISUAL or EDITOR to choose another", editor, err)
	}
	return nil
}
