package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"syscall"
	"time"

	"trustwatch/internal/api"
	"trustwatch/internal/model"
	"trustwatch/internal/sys/userdirs"
)

const (
	patience  = 2 * time.Minute
	maxRounds = 10 // of allowing, since what one allows may bring in a script that is asked about next
)

// user is someone with a temporary home, who has one project and allows whatever is asked.
type user struct {
	bin, home string
	client    *api.Client
	stops     []func()

	seq     uint64          // of the last ledger entry that was read
	guarded map[string]bool // the files that the ledger has named
}

func newUser(bin, scratch string) (*user, error) {
	home, err := os.MkdirTemp(scratch, "home")
	if err != nil {
		return nil, err
	}
	u := &user{bin: bin, home: home, guarded: map[string]bool{}}
	u.client = api.NewClient(userdirs.Dirs{
		Home:   home,
		State:  filepath.Join(home, ".local", "state", "trustwatch"),
		Socket: filepath.Join(u.runtimeDir(), "trustwatch", "daemon.sock"),
	})
	return u, errors.Join(os.Mkdir(u.runtimeDir(), 0o700), os.Mkdir(u.code(), 0o755))
}

func (u *user) runtimeDir() string { return filepath.Join(u.home, ".run") }
func (u *user) code() string       { return filepath.Join(u.home, "code") }
func (u *user) project() string    { return filepath.Join(u.code(), "project") }
func (u *user) busAddress() string { return "unix:path=" + filepath.Join(u.runtimeDir(), "bus") }

// leave ends the user's programs, and removes the home.
func (u *user) leave() {
	for _, stop := range slices.Backward(u.stops) {
		stop()
	}
	_ = os.RemoveAll(u.home)
}

func (u *user) command(ctx context.Context, program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir = u.home
	cmd.Env = []string{
		"PATH=" + os.Getenv("PATH"), "HOME=" + u.home, "XDG_RUNTIME_DIR=" + u.runtimeDir(),
		"DBUS_SESSION_BUS_ADDRESS=" + u.busAddress(),
		"TRUSTWATCH_GATE_SOCKET=" + filepath.Join(u.runtimeDir(), "gate.sock"),
	}
	return cmd
}

// background runs a program until the user leaves, and waits until it is ready.
func (u *user) background(ctx context.Context, cmd *exec.Cmd, ready func() bool) error {
	log, err := os.CreateTemp(u.home, "log")
	if err != nil {
		return err
	}
	defer log.Close()
	cmd.Stdout, cmd.Stderr = log, log
	if err := cmd.Start(); err != nil {
		return err
	}
	running, ended := context.WithCancel(context.WithoutCancel(ctx))
	go func() {
		_ = cmd.Wait() // an early end shows in the next request
		ended()
	}()
	u.stops = append(u.stops, func() {
		_ = cmd.Process.Signal(syscall.SIGTERM)
		<-running.Done()
	})
	if !within(running, patience, ready) {
		printed, _ := os.ReadFile(log.Name())
		return fmt.Errorf("%s did not start:\n%s", filepath.Base(cmd.Path), printed)
	}
	return nil
}

func within(ctx context.Context, limit time.Duration, condition func() bool) bool {
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	for !condition() {
		select {
		case <-ctx.Done():
			return false
		case <-time.After(20 * time.Millisecond):
		}
	}
	return true
}

// startDaemon watches the code folder, and takes what it holds as the baseline.
func (u *user) startDaemon(ctx context.Context) error {
	err := u.background(ctx, u.command(ctx, filepath.Join(u.bin, "trustwatchd"), u.code()), func() bool {
		status, err := u.client.Status(ctx)
		return err == nil && status.Ready
	})
	if err != nil {
		return err
	}
	_, _, err = u.look(ctx)
	return err
}

// look waits until all is judged. It returns what the user was told since the last look, and what is pending.
func (u *user) look(ctx context.Context) (told []model.Entry, pending []model.Item, err error) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	pending, err = u.client.Check(ctx, u.code())
	if err != nil {
		return nil, nil, err
	}
	for {
		entries, err := u.client.Log(ctx, model.LogQuery{AfterSeq: u.seq, First: api.MaxLogPage})
		if err != nil || len(entries) == 0 {
			return told, pending, err
		}
		for _, entry := range entries {
			u.seq = entry.Seq
			u.guarded[entry.Exact()] = true
			for _, c := range entry.Capabilities {
				u.guarded[c.Path] = true
			}
			if interrupts(entry) {
				told = append(told, entry)
			}
		}
	}
}

// interrupts reports whether an entry makes a notification.
func interrupts(entry model.Entry) bool {
	ownDoing := []model.Event{model.EventBaseline, model.EventAllow}
	return !entry.Quiet && entry.Action.Stronger(model.Record) && !slices.Contains(ownDoing, entry.Event)
}

// respond allows all that is pending, and returns all that called for attention since the last look.
func (u *user) respond(ctx context.Context) ([]model.Entry, error) {
	var all []model.Entry
	var refusal error
	for range maxRounds {
		told, pending, err := u.look(ctx)
		all = append(all, told...)
		if err != nil || len(pending) == 0 {
			return all, err
		}
		args := []string{"allow"}
		for _, item := range pending {
			args = append(args, string(item.ID))
			// An item turns the tray red, whether or not it was announced.
			if !slices.ContainsFunc(all, func(entry model.Entry) bool { return entry.ID == item.ID }) {
				all = append(all, model.Entry{
					ID: item.ID, Location: item.Location, State: item.State, Capabilities: item.Capabilities,
				})
			}
		}
		// One decision may settle another item, so a refusal counts only if something stays.
		_, refusal = output(u.command(ctx, filepath.Join(u.bin, "trustwatch"), args...), "")
	}
	return nil, errors.Join(errors.New("something stays pending although it is allowed"), refusal)
}
