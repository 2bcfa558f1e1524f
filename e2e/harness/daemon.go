package harness

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"syscall"
	"time"

	"trustwatch/internal/api"
)

const (
	daemonLog = "daemon.log" // in the home directory; each start begins it anew
	patience  = 60 * time.Second
)

// Daemon is a running trustwatchd.
type Daemon struct {
	cmd    *exec.Cmd
	log    string
	exited chan struct{}
}

func launch(command func(string, ...string) *exec.Cmd, log string, args []string) (*Daemon, error) {
	output, err := os.Create(log)
	if err != nil {
		return nil, err
	}
	defer output.Close()
	d := &Daemon{cmd: command("trustwatchd", args...), log: log, exited: make(chan struct{})}
	d.cmd.Stdout, d.cmd.Stderr = output, output
	if err := d.cmd.Start(); err != nil {
		return nil, err
	}
	go func() {
		_ = d.cmd.Wait() // Stop reads the status
		close(d.exited)
	}()
	ready := false
	poll(func() bool {
		var status api.Status
		result, _ := capture(command("trustwatch", "status", "--json"))
		ready = json.Unmarshal([]byte(result.Stdout), &status) == nil && status.Ready
		return ready || d.Exited()
	})
	if !ready {
		d.Kill()
		return nil, fmt.Errorf("the daemon did not become ready:\n%s", d.Output())
	}
	return d, nil
}

// poll reports whether the condition came to hold in time.
func poll(condition func() bool) bool {
	pause := 2 * time.Millisecond
	for deadline := time.Now().Add(patience); !condition(); pause = min(2*pause, 100*time.Millisecond) {
		if time.Now().After(deadline) {
			return false
		}
		time.Sleep(pause)
	}
	return true
}

// PID is the daemon's process id.
func (d *Daemon) PID() int { return d.cmd.Process.Pid }

// Output is all that the daemon has printed.
func (d *Daemon) Output() string {
	output, _ := os.ReadFile(d.log)
	return string(output)
}

// Signal sends a signal, unless the daemon has exited.
func (d *Daemon) Signal(signal syscall.Signal) { _ = d.cmd.Process.Signal(signal) }

// Exited reports whether the process has ended.
func (d *Daemon) Exited() bool {
	select {
	case <-d.exited:
		return true
	default:
		return false
	}
}

// Kill ends the daemon as a crash would.
func (d *Daemon) Kill() {
	d.Signal(syscall.SIGKILL)
	<-d.exited
}

// Stop ends the daemon politely. It is an error if the daemon hangs, or has
// ended by anything but this or SIGKILL: a panic, or a data race.
func (d *Daemon) Stop() error {
	d.Signal(syscall.SIGTERM)
	d.Signal(syscall.SIGCONT)
	if !poll(d.Exited) {
		d.Signal(syscall.SIGQUIT) // prints where it is stuck
		<-d.exited
	}
	state := d.cmd.ProcessState
	if state.Success() || state.Sys().(syscall.WaitStatus).Signal() == syscall.SIGKILL {
		return nil
	}
	return fmt.Errorf("the daemon ended with %v:\n%s", state, d.Output())
}
