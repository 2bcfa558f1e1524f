package main

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path"
	"strings"
)

// workTree is a repository whose files are written without git.
type workTree struct {
	root    *os.Root // so that no link in a history leads a write outside
	objects *blobs
	touched []string // since the last commit
}

func newWorkTree(ctx context.Context, dir, upstream string) (*workTree, error) {
	if _, err := git(ctx, upstream, "init", "--template=", "--initial-branch=main", dir); err != nil {
		return nil, err
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, err
	}
	objects, err := openBlobs(ctx, upstream)
	if err != nil {
		return nil, errors.Join(err, root.Close())
	}
	return &workTree{root: root, objects: objects}, nil
}

func (t *workTree) close() {
	t.objects.close()
	_ = t.root.Close()
}

// apply removes and moves files before it writes any, since one may take another's place.
func (t *workTree) apply(c commit) error {
	var written []change
	for _, file := range c.changes {
		t.touched = append(t.touched, file.path)
		if file.mode == modeDeleted {
			t.remove(file.path)
		}
	}
	for _, file := range c.changes {
		moved := file.from != "" && t.move(file.from, file.path)
		if file.mode != modeDeleted && (file.edited || !moved) {
			written = append(written, file)
		}
	}
	for _, file := range written {
		if err := t.write(file); err != nil {
			return err
		}
	}
	return nil
}

// remove also takes away the folders that it leaves empty.
func (t *workTree) remove(file string) {
	_ = t.root.Remove(file) // it may have been moved, or quarantined
	for dir := path.Dir(file); dir != "."; dir = path.Dir(dir) {
		if err := t.root.Remove(dir); err != nil {
			return
		}
	}
}

// move takes a file away in any case, and reports whether it has arrived.
func (t *workTree) move(from, to string) (arrived bool) {
	t.touched = append(t.touched, from)
	err := errors.Join(t.root.MkdirAll(path.Dir(to), 0o755), t.root.Rename(from, to))
	t.remove(from)
	return err == nil
}

func (t *workTree) write(file change) error {
	content, err := t.objects.read(file.object)
	if err == nil {
		err = t.root.MkdirAll(path.Dir(file.path), 0o755)
	}
	if err != nil {
		return err
	}
	info, err := t.root.Lstat(file.path)
	if err == nil && (file.mode == modeLink || !info.Mode().IsRegular()) {
		_ = t.root.RemoveAll(file.path) // a failure shows in the next step
	}
	if file.mode == modeLink {
		return t.root.Symlink(string(content), file.path)
	}
	mode := fs.FileMode(0o644)
	if file.mode == modeExecutable {
		mode = 0o755
	}
	saved, err := t.root.OpenFile(file.path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, mode)
	if err != nil {
		return err
	}
	errMode := saved.Chmod(mode)
	_, err = saved.Write(content)
	return errors.Join(errMode, err, saved.Close())
}

// commit records what was written since the last one.
func (t *workTree) commit(ctx context.Context) error {
	var present, gone strings.Builder
	for _, file := range t.touched {
		list := &present
		if info, err := t.root.Lstat(file); err != nil || info.IsDir() || t.isBehindLink(file) {
			list = &gone
		}
		list.WriteString(file + "\x00")
	}
	t.touched = nil
	for _, step := range []struct{ option, files string }{{"--force-remove", gone.String()}, {"--add", present.String()}} {
		if step.files == "" {
			continue
		}
		stage := gitCommand(ctx, t.root.Name(), "update-index", step.option, "--replace", "-z", "--stdin")
		if _, err := output(stage, step.files); err != nil {
			return err
		}
	}
	_, err := git(ctx, t.root.Name(), "-c", "user.name=quiet", "-c", "user.email=quiet@example.invalid",
		"commit", "--quiet", "--allow-empty", "--untracked-files=no", "--message=by hand")
	return err
}

// isBehindLink reports whether a folder on the way to a file has since become a link.
func (t *workTree) isBehindLink(file string) bool {
	for dir := path.Dir(file); dir != "."; dir = path.Dir(dir) {
		if info, err := t.root.Lstat(dir); err != nil || !info.IsDir() {
			return true
		}
	}
	return false
}
