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
	"syscall"
	"time"

	"trustwatch/internal/api"
	"trustwatch/internal/model"
	"trustwatch/internal/sys/safefs"
	"trustwatch/internal/text/display"
)

// savePoll is short enough that a save is in place before a person can try it.
const savePoll = 25 * time.Millisecond

// revision is one editor's work on a private copy of a file.
type revision struct {
	*app
	private string
	draft   api.Edit // what was last installed, or else what the editor started from

	result    written
	installed bool
	failed    []byte // the last save, if it could not be installed
}

// revise keeps the copy in the state directory, since a sandbox may write to
// /tmp. The copy stays there whenever the user's changes were not installed.
func (a *app) revise(ctx context.Context, draft api.Edit) (result written, changed bool, err error) {
	dir, err := os.MkdirTemp(a.dirs.State, "edit-")
	if err != nil {
		return result, false, model.Refuse("cannot make a private copy, as in a sandbox; "+
			"run this from your own terminal (%v)", err)
	}
	r := &revision{app: a, private: filepath.Join(dir, filepath.Base(draft.Exact())), draft: draft}
	if err := os.WriteFile(r.private, draft.Data, 0o600); err != nil {
		_ = os.RemoveAll(dir)
		return result, false, err
	}
	editorErr := r.runEditor(ctx)
	if r.failed != nil && !safefs.Exists(r.private) {
		_ = os.WriteFile(r.private, r.failed, 0o600) // reading it reports a failure
	}
	saved, readErr := os.ReadFile(r.private)
	unsaved := readErr == nil && !bytes.Equal(saved, r.draft.Data)
	err = cmp.Or(editorErr, readErr)
	if err == nil && unsaved {
		err = r.install(ctx, saved, a.writeAsUser)
	}
	if err != nil && r.installed {
		err = fmt.Errorf("%w\nAn earlier save is in place, and `trustwatch restore` undoes it", err)
	}
	if err != nil && (unsaved || readErr != nil && safefs.Exists(r.private)) {
		return result, false, fmt.Errorf("%w\nYour version is kept in %s", err, display.Path(r.private))
	}
	_ = os.RemoveAll(dir)
	return r.result, r.installed, err
}

// runEditor gives the variable to a shell, as git does, and the path as an argument. It installs each save meanwhile.
func (r *revision) runEditor(ctx context.Context) error {
	editor := cmp.Or(os.Getenv("VISUAL"), os.Getenv("EDITOR"), "vi")
	cmd := exec.Command("/bin/sh", "-c", editor+` "$@"`, "editor", r.private)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = r.stdin, r.stdout, r.stderr
	interrupts := make(chan os.Signal, 1) // Ctrl-C is the editor's to handle
	signal.Notify(interrupts, os.Interrupt, syscall.SIGQUIT)
	defer signal.Stop(interrupts)
	ended := make(chan error)
	go func() { ended <- cmd.Run() }()
	var previous []byte
	for {
		select {
		case err := <-ended:
			if err != nil {
				return fmt.Errorf("the editor `%s` failed (%w), so nothing more was installed; "+
					"set VISUAL or EDITOR to choose another", editor, err)
			}
			return nil
		case <-time.After(savePoll):
		}
		// Reading by name follows an editor that saves by renaming. Midway it finds the copy missing or empty.
		saved, _ := os.ReadFile(r.private)
		if len(saved) > 0 && bytes.Equal(saved, previous) {
			r.trySave(ctx, saved)
		}
		previous = saved
	}
}

// trySave prints nothing, since the screen is the editor's. A failure rings the bell, and is tried again at the end.
func (r *revision) trySave(ctx context.Context, saved []byte) {
	if bytes.Equal(saved, r.draft.Data) || bytes.Equal(saved, r.failed) || safefs.HasWriters(r.private) {
		return
	}
	if err := r.install(ctx, saved, r.installAsUser); err != nil {
		r.failed = saved
		if display.IsTerminal(r.stderr) {
			fmt.Fprint(r.stderr, "\a")
		}
	}
}

func (r *revision) install(
	ctx context.Context, saved []byte, write func(context.Context, api.Edit) (written, error),
) error {
	edit := r.draft
	edit.Data = saved
	edit.Mode = cmp.Or(edit.Mode, modeOfNew(saved))
	result, err := write(ctx, edit)
	if err != nil {
		return err
	}
	r.draft.Data = saved
	r.draft.Replaces = model.DigestOf(saved)
	r.result = result
	r.installed = true
	r.failed = nil
	return nil
}

// modeOfNew makes a script executable.
func modeOfNew(data []byte) fs.FileMode {
	if bytes.HasPrefix(data, []byte("#!")) {
		return 0o755
	}
	return 0o644
}
