package gate

import (
	"fmt"
	"sync"
	"time"

	"trustwatch/internal/gate/wire"
	"trustwatch/internal/model"
	"trustwatch/internal/text/display"
)

// quietPeriod keeps a process that retries in a loop from filling the ledger.
const quietPeriod = 10 * time.Second

// ledger writes the entries about opens that were denied or went unjudged.
type ledger struct {
	guard Guard

	mu           sync.Mutex
	unreported   uint64
	outcome, why string      // of the latest of those
	quiet        *time.Timer // runs while further ones are only counted
	lastDenied   map[string]time.Time
}

// unjudged counts opens that got no verdict. The first are recorded at once, and the rest together.
func (l *ledger) unjudged(count uint64, denied bool, why string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.unreported += count
	l.outcome = "failed open"
	if denied {
		l.outcome = "failed closed"
	}
	l.why = why
	if l.quiet == nil {
		l.report()
	}
}

// report needs the mutex.
func (l *ledger) report() {
	l.quiet = nil
	if l.unreported == 0 {
		return
	}
	l.guard.Record(model.Entry{
		Event: model.EventGap, Action: model.Alert,
		Note: fmt.Sprintf("the gate %s on %s: %s", l.outcome, display.Count(int(l.unreported), "read"), l.why),
	})
	l.unreported = 0
	l.quiet = time.AfterFunc(quietPeriod, func() {
		l.mu.Lock()
		defer l.mu.Unlock()
		l.report()
	})
}

// flush records what has only been counted so far.
func (l *ledger) flush() {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.quiet != nil {
		l.quiet.Stop()
	}
	l.report()
}

// denied explains in the ledger why a program got "operation not permitted".
func (l *ledger) denied(path string, question wire.Message) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if time.Since(l.lastDenied[path]) < quietPeriod {
		return
	}
	makeRoom(l.lastDenied, func(at time.Time) time.Time { return at })
	l.lastDenied[path] = time.Now()
	reader := describe(question)
	l.guard.Record(model.Entry{
		Event: model.EventDenied, Workspace: l.guard.Workspace(path), Location: model.At(path),
		Note: fmt.Sprintf("the gate kept %s (pid %d) from reading unapproved content", reader.Exe, reader.PID),
	})
}
