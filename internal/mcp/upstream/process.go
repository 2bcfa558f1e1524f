package upstream

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"sync/atomic"
	"syscall"
	"time"

	"trustwatch/internal/mcp/rpc"
)

const (
	// killAfter is the time between SIGTERM and SIGKILL.
	killAfter = 2 * time.Second

	// lingerFor is how long output may pause once the server has exited: a
	// child of it may hold the pipe open for ever.
	lingerFor = 500 * time.Millisecond
)

// ExitError is the end of a server process that failed.
type ExitError struct {
	Status int // as a shell gives it: 128 and the number, for a signal
	Signal os.Signal
}

func (e *ExitError) Error() string {
	if e.Signal != nil {
		return fmt.Sprintf("the server was ended by a signal (%s)", e.Signal)
	}
	return fmt.Sprintf("the server exited with status %d", e.Status)
}

// Process is a server that speaks on its standard input and output.
type Process struct {
	*outbox
	argv   []string
	stderr io.Writer
}

// NewProcess prepares a server. It inherits the environment and working directory.
func NewProcess(argv []string, stderr io.Writer) *Process {
	return &Process{outbox: newOutbox(), argv: argv, stderr: stderr}
}

// Run starts the process and relays until it has exited.
func (p *Process) Run(ctx context.Context, receiver Receiver) error {
	ctx, stop := p.limit(ctx)
	defer stop(nil)
	cmd := exec.CommandContext(ctx, p.argv[0], p.argv[1:]...)
	cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGTERM) }
	cmd.WaitDelay = killAfter
	cmd.Stderr = p.stderr
	stdin, stdout, err := start(cmd)
	if err != nil {
		return fmt.Errorf("the server cannot be started: %w", err)
	}
	defer stdout.Close()
	go p.write(ctx, stdin)

	readErr := make(chan error, 1)
	go func() {
		err := read(ctx, stdout, receiver)
		if errors.Is(err, rpc.ErrTooLarge) {
			stop(err)
		}
		p.Hangup() // a server that has closed its output is of no more use
		readErr <- err
	}()
	_ = cmd.Wait() // the state says all that matters
	stdout.serverExited()
	p.Hangup()
	if err := <-readErr; errors.Is(err, rpc.ErrTooLarge) {
		return fmt.Errorf("the server was stopped: %w", err)
	}
	return exitError(cmd.ProcessState)
}

func start(cmd *exec.Cmd) (io.WriteCloser, *output, error) {
	stdin, err := cmd.StdinPipe()
	if err != nil {
		return nil, nil, err
	}
	// StdoutPipe would be closed by Wait with messages still in it.
	ours, theirs, err := os.Pipe()
	if err != nil {
		return nil, nil, err
	}
	defer theirs.Close()
	cmd.Stdout = theirs
	if err := cmd.Start(); err != nil {
		ours.Close()
		return nil, nil, err
	}
	return stdin, &output{File: ours}, nil
}

func (p *Process) write(ctx context.Context, stdin io.WriteCloser) {
	defer stdin.Close()
	for {
		message, ok := p.next(ctx)
		if !ok || rpc.WriteLine(stdin, message.Raw) != nil {
			p.Hangup()
			return
		}
	}
}

func read(ctx context.Context, stdout *output, receiver Receiver) error {
	for lines := rpc.NewLines(stdout); ctx.Err() == nil || !stdout.exited.Load(); {
		frame, err := lines.Next()
		if err != nil {
			return err
		}
		deliver(receiver, frame)
	}
	return nil
}

// output is the server's standard output, which ends soon after the server does.
type output struct {
	*os.File
	exited atomic.Bool
}

func (o *output) serverExited() {
	o.exited.Store(true)
	_ = o.SetReadDeadline(time.Now().Add(lingerFor))
}

func (o *output) Read(p []byte) (int, error) {
	if o.exited.Load() {
		o.serverExited()
	}
	return o.File.Read(p)
}

func exitError(state *os.ProcessState) error {
	if status, ok := state.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		return &ExitError{Status: 128 + int(status.Signal()), Signal: status.Signal()}
	}
	if state.Success() {
		return nil
	}
	return &ExitError{Status: state.ExitCode()}
}
