package server

import (
	"fmt"
	"strings"
	"sync"
	"time"

	"golang.org/x/time/rate"

	"trustwatch/internal/api"
	"trustwatch/internal/model"
	"trustwatch/internal/sys/proc"
	"trustwatch/internal/text/display"
)

// authorize returns a refusal, and records it, unless the peer has the level.
func (s *Server) authorize(c *conn, path string, level api.Level) error {
	request := strings.ReplaceAll(strings.TrimPrefix(path, "/v1/"), "/", " ")
	if level >= api.Report && !c.proved.Load() {
		s.recordRefusal(c.peer, level, request+": it showed no write access to the state directory")
		return model.Refuse("refused: this process cannot write %s, as in a sandbox. "+
			"Only the user decides, from their own terminal", display.Path(s.claim.dirs.Proof()))
	}
	if level < api.Decide {
		return nil
	}
	if reason, under := proc.UnderAgent(c.peer.PID); under {
		if hasExited := len(proc.Ancestry(c.peer.PID)) == 0; hasExited {
			level = api.Report // a prompt that gave up waiting is nothing to wake the user for
		}
		s.recordRefusal(c.peer, level, request+": "+reason)
		return model.Refuse("refused: %s. Only the user decides, from their own terminal", reason)
	}
	return nil
}

// recordRefusal alerts on an attempt to decide. A report without proof is only
// a hook that runs inside a sandbox, which is nothing to wake the user for.
func (s *Server) recordRefusal(peer proc.Peer, level api.Level, what string) {
	limit, action := &s.refusedDecisions, model.Alert
	if level == api.Report {
		limit, action = &s.refusedReports, model.Record
	}
	skipped, due := limit.admit()
	if !due {
		return
	}
	note := "refused " + what
	if skipped > 0 {
		note += fmt.Sprintf(" (and %s before it, not recorded singly)", display.Count(skipped, "refusal"))
	}
	s.guard.Record(model.Entry{Event: model.EventRefused, Action: action, Writer: writerOf(peer), Note: note})
}

func writerOf(peer proc.Peer) model.Writer {
	writer := model.Writer{PID: peer.PID, Evidence: model.EvidenceKernel}
	ancestry := proc.Ancestry(peer.PID)
	if len(ancestry) == 0 {
		return writer
	}
	writer.Exe = ancestry[0].Program()
	if sighting, found := proc.FindAgent(ancestry); found {
		writer.Agent, writer.Session = sighting.Agent, sighting.Session
	}
	return writer
}

// refusalLimit keeps a loop of refused requests from filling the ledger.
type refusalLimit struct {
	mu      sync.Mutex
	limiter *rate.Limiter
	skipped int
}

func (l *refusalLimit) admit() (skipped int, due bool) {
	const burst, interval = 20, time.Minute
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.limiter == nil {
		l.limiter = rate.NewLimiter(rate.Every(interval), burst)
	}
	if !l.limiter.Allow() {
		l.skipped++
		return 0, false
	}
	skipped, l.skipped = l.skipped, 0
	return skipped, true
}
