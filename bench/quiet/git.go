package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strconv"
	"strings"
)

// gitCommand prepares a git that reads no one's settings and has no hooks. Filters are
// defined only in settings, so no attribute in a history can start one.
func gitCommand(ctx context.Context, dir string, args ...string) *exec.Cmd {
	safely := []string{
		"-C", dir, "-c", "core.hooksPath=" + os.DevNull, "-c", "core.fsmonitor=false",
		"-c", "gc.auto=0", "-c", "maintenance.auto=false",
	}
	cmd := exec.CommandContext(ctx, "git", append(safely, args...)...)
	cmd.Env = []string{
		"PATH=" + os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1", "GIT_CONFIG_GLOBAL=" + os.DevNull,
		"GIT_ALLOW_PROTOCOL=file", "GIT_NO_LAZY_FETCH=1",
	}
	return cmd
}

func git(ctx context.Context, dir string, args ...string) (string, error) {
	return output(gitCommand(ctx, dir, args...), "")
}

// output runs a program that must succeed.
func output(cmd *exec.Cmd, input string) (string, error) {
	var complaints strings.Builder
	cmd.Stdin, cmd.Stderr = strings.NewReader(input), &complaints
	printed, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("%s: %w\n%s%s", strings.Join(cmd.Args, " "), err, printed, &complaints)
	}
	return string(printed), nil
}

// sourceCommand is gitCommand for someone else's repository. With no protocol allowed, even
// a git that would fetch a missing object cannot start what that repository's settings name.
func sourceCommand(ctx context.Context, dir string, args ...string) *exec.Cmd {
	cmd := gitCommand(ctx, dir, args...)
	cmd.Env = append(cmd.Env, "GIT_ALLOW_PROTOCOL=none")
	return cmd
}

var errMissing = errors.New("the object is missing")

// blobs reads a repository's files by their object names.
type blobs struct {
	cmd      *exec.Cmd
	requests io.WriteCloser
	replies  *bufio.Reader
}

func openBlobs(ctx context.Context, dir string) (*blobs, error) {
	cmd := sourceCommand(ctx, dir, "cat-file", "--batch")
	requests, errIn := cmd.StdinPipe()
	replies, errOut := cmd.StdoutPipe()
	if err := errors.Join(errIn, errOut); err != nil {
		return nil, err
	}
	return &blobs{cmd, requests, bufio.NewReader(replies)}, cmd.Start()
}

func (b *blobs) read(object string) ([]byte, error) {
	if _, err := fmt.Fprintln(b.requests, object); err != nil {
		return nil, err
	}
	header, err := b.replies.ReadString('\n')
	if err != nil {
		return nil, fmt.Errorf("git cannot read the object %s; is this a partial clone? %w", object, err)
	}
	fields := strings.Fields(header)
	size, err := strconv.Atoi(fields[len(fields)-1])
	if err != nil {
		return nil, errMissing
	}
	content := make([]byte, size+len("\n"))
	_, err = io.ReadFull(b.replies, content)
	return content[:size], err
}

func (b *blobs) close() {
	_ = b.requests.Close()
	_ = b.cmd.Wait() // each read has reported its own failure
}
