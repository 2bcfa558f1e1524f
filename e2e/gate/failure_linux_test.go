package gate_test

import (
	"strings"
	"syscall"
	"testing"

	"trustwatch/e2e/testenv"
	"trustwatch/internal/api"
	"trustwatch/internal/model"
)

const (
	impatient  = unwatched + "gate: {timeout: 500ms}\n"
	failClosed = unwatched + "gate: {fail_closed: true, timeout: 2s}\n"
)

func TestAStoppedDaemonFailsOpen(t *testing.T) {
	g := startGate(t)
	u := g.gatedUser(alice, impatient)
	u.freeze()
	u.Write(tasks, autoTask, 0o644)
	u.wantServed(tasks, autoTask)
	g.awaitLog("no answer from the daemon")

	// Half a second for each of these would outlast the test.
	u.Run("timeout", "60", "sh", "-ec", "i=0; while [ $i -lt 1000 ]; do : < shop/.git/HEAD; i=$((i+1)); done")

	u.daemon.Signal(syscall.SIGCONT)
	u.awaitEntry(model.EventGap, "the gate failed open on 1001 reads")
	u.Write("shop/.mcp.json", `{"mcpServers": {"x": {"command": "planted"}}}`, 0o644)
	u.wantDenied("shop/.mcp.json")
}

func TestADeadDaemonFailsOpen(t *testing.T) {
	g := startGate(t)
	u := g.gatedUser(alice, unwatched)
	u.daemon.Kill()
	g.awaitLog("no longer gated")
	u.Write(tasks, autoTask, 0o644)
	u.wantServed(tasks, autoTask)

	u.startDaemon()
	u.awaitEntry(model.EventGap, "")
	u.AwaitPending(tasks, model.Quarantined)
}

func TestFailingClosed(t *testing.T) {
	g := startGate(t)
	u := g.gatedUser(alice, failClosed)

	u.freeze()
	u.wantDenied(tasks)
	u.daemon.Signal(syscall.SIGCONT)
	u.awaitEntry(model.EventGap, "the gate failed closed on 1 read")
	u.wantServed(tasks, noTasks)

	u.daemon.Kill()
	g.awaitLog("the daemon died")
	u.wantDenied(tasks)
	u.Write(tasks, noTasks+"\n", 0o644) // writers go on

	u.startDaemon()
	u.awaitGate(api.GateOn)
	u.wantServed(tasks, noTasks+"\n")
	if pending := u.Pending(); len(pending) > 0 {
		t.Errorf("the new daemon took denied reads for changes: %+v", pending)
	}

	if err := u.daemon.Stop(); err != nil {
		t.Fatal(err)
	}
	u.wantServed(tasks, noTasks+"\n")
}

func TestSwitchingTheGateOffEndsFailingClosed(t *testing.T) {
	g := startGate(t)
	u := g.gatedUser(alice, failClosed)
	u.daemon.Kill()
	g.awaitLog("the daemon died")
	u.wantDenied(tasks)

	u.configure("gate: {enabled: false}\n")
	u.startDaemon()
	u.awaitGate(api.GateDisabled)
	u.wantServed(tasks, noTasks)

	u.configure(unwatched)
	u.daemon.Signal(syscall.SIGHUP)
	u.awaitGate(api.GateOn)
}

func TestADeadGateFailsOpenAndIsTakenBack(t *testing.T) {
	g := startGate(t)
	u := g.gatedUser(alice, unwatched)
	u.wantDoctor("the gate is on")

	g.kill()
	u.awaitEntry(model.EventGap, "the gate stopped")
	u.awaitGate(api.GateDown)
	if problem, shown := u.problem(api.ProblemGateDown); !shown || problem.Failing {
		t.Errorf("the problem is %+v, shown: %t", problem, shown)
	}
	u.wantDoctor("the gate is down")
	u.Write(tasks, autoTask, 0o644)
	u.wantServed(tasks, autoTask)

	g.start()
	u.awaitGate(api.GateOn)
	u.wantDenied(tasks)
	if problem, shown := u.problem(api.ProblemGateDown); shown {
		t.Errorf("still shown: %+v", problem)
	}
}

func TestAStoppedGateIsKilledByTheKernel(t *testing.T) {
	g := startGate(t)
	u := g.gatedUser(alice, unwatched)
	_ = g.cmd.Process.Signal(syscall.SIGSTOP)
	awaitStopped(t, g.cmd.Process.Pid)

	if got := u.Run("timeout", "--signal=KILL", "60", "cat", tasks); got != noTasks {
		t.Errorf("got %q", got)
	}
	<-g.exited
	u.awaitEntry(model.EventGap, "the gate stopped")
}

func TestWithoutAGateNothingChanges(t *testing.T) {
	u := newGate(t).newUser(alice, "")
	u.startDaemon()
	u.awaitGate(api.GateAbsent)
	u.Run("trustwatch", "status")
	u.wantDoctor("the optional gate is not")
	u.Write(tasks, autoTask, 0o644)
	u.AwaitPending(tasks, model.Quarantined)

	u.configure("gate: {fail_closed: true}\n")
	u.daemon.Signal(syscall.SIGHUP)
	testenv.Eventually(t, "a missing gate fails the status", func() bool {
		return u.Try("trustwatch", "status").Status == 1
	})
}

func (u *user) wantDoctor(text string) {
	u.t.Helper()
	if report := u.Try("trustwatch", "doctor", "--json").Stdout; !strings.Contains(report, text) {
		u.t.Errorf("doctor does not say %q:\n%s", text, report)
	}
}
