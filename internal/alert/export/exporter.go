// Package export copies the ledger to a team's log pipeline. A sink's queue is
// its own position in the ledger, so an outage or a restart loses nothing, and
// a slow sink holds up neither the daemon nor another sink.
package export

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"time"

	"trustwatch/internal/model"
	"trustwatch/internal/text/display"
)

const (
	largestBatch = 100
	sendTimeout  = 15 * time.Second
	firstRetry   = time.Second
	slowestRetry = 5 * time.Minute
)

// Health is how a sink is doing.
type Health struct {
	State   string
	Problem *model.Problem // nil while it takes events
}

// Ledger returns up to limit entries that follow seq, oldest first.
type Ledger func(seq uint64, limit int) ([]model.Entry, error)

// sink delivers events. After an error it is given the same events again.
type sink interface {
	send(ctx context.Context, events []Event) error
}

// errTooLarge asks for fewer events at a time.
var errTooLarge = errors.New("the request was too large")

// retryLater is an error that says when to try again.
type retryLater struct {
	error
	after time.Duration
}

// Exporter feeds one sink.
type Exporter struct {
	settings Settings
	sink     sink
	ledger   Ledger
	report   func(Health)
	position positionFile
	origin   origin
	wake     chan struct{}

	batch     int
	delivered uint64
}

// New returns an Exporter that keeps its position in a file under dir, and does
// nothing until it is run. report is called after each attempt.
func New(settings Settings, dir string, ledger Ledger, report func(Health)) (*Exporter, error) {
	sink, err := settings.open()
	if err != nil {
		return nil, err
	}
	return &Exporter{
		settings: settings, sink: sink, ledger: ledger, report: report,
		position: positionFile(filepath.Join(dir, settings.Key()+".json")),
		origin:   thisOrigin(),
		wake:     make(chan struct{}, 1),
		batch:    largestBatch,
	}, nil
}

// Wake says that the ledger has grown. It never blocks.
func (e *Exporter) Wake() {
	select {
	case e.wake <- struct{}{}:
	default:
	}
}

// Run exports until ctx ends.
func (e *Exporter) Run(ctx context.Context) {
	if !e.persist(ctx, e.resume) {
		return
	}
	for e.persist(ctx, e.drain) {
		select {
		case <-ctx.Done():
		case <-e.wake:
		}
	}
}

// persist repeats a step, backing off, until it succeeds. It returns false once ctx has ended.
func (e *Exporter) persist(ctx context.Context, step func(context.Context) error) bool {
	for delay := firstRetry; ctx.Err() == nil; delay = min(2*delay, slowestRetry) {
		err := step(ctx)
		if ctx.Err() != nil {
			break
		}
		e.report(e.health(err))
		if err == nil {
			return true
		}
		wait := delay/2 + rand.N(delay/2) // a fleet must not come back all at once
		if later, ok := errors.AsType[retryLater](err); ok {
			wait = max(wait, min(later.after, time.Hour))
		}
		select {
		case <-ctx.Done():
		case <-time.After(wait):
		}
	}
	return false
}

// resume starts again from the beginning if the ledger is not the one that the position was taken in.
func (e *Exporter) resume(context.Context) error {
	at, err := e.position.load()
	if err != nil || at.Seq == 0 {
		return err
	}
	found, err := e.ledger(at.Seq-1, 1)
	if err == nil && len(found) == 1 && (found[0].Seq > at.Seq || found[0].Hash == at.Hash) {
		e.delivered = at.Seq
	}
	return err
}

func (e *Exporter) drain(ctx context.Context) error {
	for ctx.Err() == nil {
		entries, err := e.ledger(e.delivered, e.batch)
		if err != nil || len(entries) == 0 {
			return err
		}
		err = e.send(ctx, entries)
		if errors.Is(err, errTooLarge) && len(entries) > 1 {
			e.batch = len(entries) / 2
			continue
		}
		if err != nil {
			return err
		}
		last := entries[len(entries)-1]
		e.delivered = last.Seq
		// With a full disk, events still go out; a restart then repeats some.
		_ = e.position.save(position{Seq: last.Seq, Hash: last.Hash})
	}
	return ctx.Err()
}

func (e *Exporter) send(ctx context.Context, entries []model.Entry) error {
	var events []Event
	for _, entry := range entries {
		if e.wants(entry) {
			events = append(events, e.origin.event(entry))
		}
	}
	if len(events) == 0 {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, sendTimeout)
	defer cancel()
	return e.sink.send(ctx, events)
}

// wants never leaves out a decision or a gap, which are what an audit asks for,
// unless it is of doctor's drill, for which nobody should be paged.
func (e *Exporter) wants(entry model.Entry) bool {
	if display.IsDrill(entry) {
		return false
	}
	isChange := entry.Event == model.EventBaseline || entry.Event == model.EventWrite || entry.Event == model.EventDelete
	return !isChange || e.settings.MinAction == "" || !e.settings.MinAction.Stronger(entry.Action)
}

func (e *Exporter) health(err error) Health {
	state := fmt.Sprintf("sent up to entry %d", e.delivered)
	if err == nil {
		return Health{State: state}
	}
	return Health{State: "retrying; " + state, Problem: &model.Problem{
		Code:    e.settings.ProblemCode(),
		Message: fmt.Sprintf("the sink %s takes no events: %s", e.settings.Name(), display.Line(err.Error())),
		Fix:     "bring it back, or correct `sinks` in the config; its events wait in the ledger",
	}}
}
