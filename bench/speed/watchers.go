//go:build linux

package main

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"trustwatch/internal/api"
	"trustwatch/internal/model"
	"trustwatch/internal/sys/userdirs"
)

// watcher is a running program that has finished watching a tree.
type watcher struct {
	*process
	ready time.Duration // from its start
}

func readyNow(p *process) watcher { return watcher{process: p, ready: time.Since(p.started)} }

// daemon is trustwatchd with a home of its own.
type daemon struct {
	watcher
	account
	client *api.Client
}

// account is a user's files and environment.
type account struct {
	dirs userdirs.Dirs
	env  []string
}

func (l *lab) newAccount() account {
	home, env := l.home()
	a := account{env: env, dirs: userdirs.Dirs{
		Home: home, Config: home + "/.config/trustwatch", State: home + "/.local/state/trustwatch",
		Socket: home + "/.run/trustwatch/daemon.sock",
	}}
	// There is no desktop here, and retention must not shorten the long ledger.
	writeFile(a.dirs.ConfigFile(), "notifications: {enabled: false}\nretention: {size: 4GB}\n", 0o600)
	return a
}

func (l *lab) startDaemon(a account, dirs ...string) *daemon {
	d := &daemon{account: a, client: api.NewClient(a.dirs)}
	p := l.start(command(a.dirs.Home, a.env, l.program("trustwatchd"), dirs...))
	await("trustwatchd is ready", func() bool { return d.status().Ready })
	d.watcher = readyNow(p)
	for _, workspace := range d.status().Workspaces {
		if workspace.Polled > 0 && !workspace.Home {
			check(errors.New("trustwatchd ran out of watches; raise fs.inotify.max_user_watches"))
		}
	}
	return d
}

// status is zero while the daemon is not up.
func (d *daemon) status() api.Status {
	status, _ := d.client.Status(context.Background())
	return status
}

// startGated starts a gate, and a daemon that uses it.
func (l *lab) startGated(dirs ...string) (*daemon, *process) {
	a := l.newAccount()
	gate := command("/", a.env, l.program("trustwatch-gate"))
	log := must(gate.StderrPipe())
	started := l.start(gate)
	check(readUntil(bufio.NewReader(log), "listening"))
	d := l.startDaemon(a, dirs...)
	await("the gate is on", func() bool {
		return slices.ContainsFunc(d.status().Components, func(c model.Component) bool {
			return c.Name == api.GateComponent && strings.HasPrefix(c.State, api.GateOn)
		})
	})
	return d, started
}

func readUntil(lines *bufio.Reader, text string) error {
	for line := ""; !strings.Contains(line, text); {
		next, err := lines.ReadString('\n')
		if err != nil {
			return fmt.Errorf("waiting for %q after %q: %w", text, line, err)
		}
		line = next
	}
	return nil
}

// startInotifywait reports each write to a file called probe.json, and nothing else.
func (l *lab) startInotifywait(dir string) (watcher, *reports) {
	cmd := exec.Command("inotifywait", "--monitor", "--recursive", "--event", "modify",
		"--include", `probe\.json$`, "--format", "%w%f", dir)
	events, log := must(cmd.StdoutPipe()), must(cmd.StderrPipe())
	p := l.start(cmd)
	check(readUntil(bufio.NewReader(log), "Watches established"))
	return readyNow(p), &reports{source: events.(*os.File), lines: bufio.NewReader(events)}
}

// startWatchman subscribes to the same files, with Watchman's default settings.
func (l *lab) startWatchman(dirs ...string) (watcher, *reports) {
	home, env := l.home()
	socket := filepath.Join(home, "sock")
	p := l.start(command(home, append(env, "TMPDIR="+home), "watchman", "--foreground", "--no-save-state",
		"--sockname", socket,
		"--logfile", filepath.Join(home, "log"), "--pidfile", filepath.Join(home, "pid"),
		"--statefile", filepath.Join(home, "state")))
	var conn net.Conn
	await("Watchman listens", func() bool {
		conn, _ = net.Dial("unix", socket)
		return conn != nil
	})
	replies := bufio.NewReader(conn)
	for _, dir := range dirs {
		quoted := must(json.Marshal(dir))
		must(fmt.Fprintf(conn, `["watch", %s]`+"\n", quoted))
		check(readUntil(replies, `"watch"`))
		// The reply to a subscription comes once the crawl is done.
		subscribe := `["subscribe", %s, "probe", {"expression": ["name", "probe.json"], "fields": ["name"]}]`
		must(fmt.Fprintf(conn, subscribe+"\n", quoted))
		check(readUntil(replies, `"subscribe"`))
	}
	return readyNow(p), &reports{source: conn, lines: replies}
}

func writeFile(path, content string, mode os.FileMode) {
	check(os.MkdirAll(filepath.Dir(path), 0o755))
	check(os.WriteFile(path, []byte(content), mode))
}
