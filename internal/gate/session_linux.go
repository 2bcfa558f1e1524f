package gate

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"sync"

	"trustwatch/internal/api"
	"trustwatch/internal/gate/wire"
	"trustwatch/internal/model"
	"trustwatch/internal/sys/safefs"
	"trustwatch/internal/text/display"
)

// session is one connection to the gate.
type session struct {
	*Client
	conn    *wire.Conn
	replies chan string       // to the one request that is under way: why it was refused, or nothing
	changes chan wire.Message // kept from the receiving goroutine, since /proc can be slow
	work    sync.WaitGroup
}

func newSession(client *Client, conn *wire.Conn) *session {
	return &session{Client: client, conn: conn, replies: make(chan string, 1), changes: make(chan wire.Message, 256)}
}

// run serves the gate until it goes away or the context ends.
func (s *session) run(ctx context.Context) {
	defer context.AfterFunc(ctx, func() { sayGoodbye(s.conn) })()
	connected, hangUp := context.WithCancel(context.Background())
	s.work.Go(func() { s.keepMarks(connected) })
	s.work.Go(s.noteChanges)

	s.receive(connected)

	hangUp()
	s.conn.Close()
	close(s.changes)
	s.work.Wait()
}

func (s *session) receive(ctx context.Context) {
	for {
		message, fd, err := s.conn.Receive()
		if err != nil {
			return
		}
		switch message.Kind {
		case wire.Reading:
			s.reading(ctx, message, opened(fd))
		case wire.Writing:
			s.writing(message, opened(fd))
		case wire.Done:
			offer(s.replies, message.Text)
		case wire.Changed:
			offer(s.changes, message)
		case wire.Missed:
			s.ledger.unjudged(message.Count, s.settings.FailClosed, "the daemon was stopped, dead or overwhelmed")
		}
	}
}

func offer[T any](queue chan<- T, value T) {
	select {
	case queue <- value:
	default:
	}
}

func (s *session) answer(question wire.Message, file opened, allow bool) {
	verdict := wire.Header{Kind: wire.Deny, ID: question.ID}
	if allow {
		verdict.Kind = wire.Allow
	}
	_ = s.conn.Send(wire.Message{Header: verdict}, wire.NoFile) // a broken connection ends receive
	file.close()
}

func (s *session) reading(ctx context.Context, question wire.Message, file opened) {
	path, err := s.locate(file, question.PID)
	if err == nil && !s.guard.Gates(path) {
		s.answer(question, file, true)
		return
	}
	s.work.Go(func() {
		// Giving up ahead of the gate keeps one slow workspace from silencing the others.
		ctx, cancel := context.WithTimeout(ctx, s.settings.Timeout*9/10)
		defer cancel()
		var allow bool
		if err == nil {
			allow, err = s.guard.Admit(ctx, path, file.content)
		}
		switch {
		case err != nil:
			allow = !s.settings.FailClosed
			s.ledger.unjudged(1, s.settings.FailClosed, whyUnjudged(path, err))
		case !allow:
			s.ledger.denied(path, question)
		}
		s.answer(question, file, allow)
	})
}

func whyUnjudged(path string, err error) string {
	if errors.Is(err, context.DeadlineExceeded) {
		return "judging " + path + " took too long"
	}
	return err.Error()
}

// writing looks at a writer while it still waits, since it may be gone a moment later.
func (s *session) writing(question wire.Message, file opened) {
	path, err := s.locate(file, question.PID)
	path, isLock := strings.CutSuffix(path, ".lock") // git writes there, and renames
	concerns := err == nil && s.guard.Concerns(path)
	if isLock && !concerns { // every `git status` takes one, and renames it to nothing that matters
		s.answer(question, file, true)
		return
	}
	s.work.Go(func() {
		if concerns {
			s.writers.note(path, question)
		} else {
			s.writers.identify(question) // it may rename this file to a name that matters, and be gone
		}
		s.answer(question, file, true)
	})
}

func (s *session) noteChanges() {
	for change := range s.changes {
		dir, known := s.dirs.named(change.Dir)
		if path := filepath.Join(dir, change.Name); known && s.guard.Concerns(path) {
			s.writers.note(path, change)
		}
	}
}

// keepMarks brings the gate's marks in line with the guard's directories.
func (s *session) keepMarks(ctx context.Context) {
	s.dirs.restart(true)
	refused := map[string]bool{}
	defer func() {
		s.dirs.restart(false)
		for dir := range refused {
			s.guard.ClearProblem(api.ProblemGateRefused, dir)
		}
	}()
	for {
		for _, dir := range s.dirs.takeStale() {
			err := s.update(ctx, dir)
			switch {
			case ctx.Err() != nil:
				return
			case err != nil:
				refused[dir] = true
				s.reportRefused(dir, err)
			case refused[dir]:
				delete(refused, dir)
				s.guard.ClearProblem(api.ProblemGateRefused, dir)
			}
		}
		s.setState(s.state())
		select {
		case <-ctx.Done():
			return
		case <-s.dirs.wake:
		}
	}
}

func (s *session) state() string {
	state := fmt.Sprintf("%s, holding opens in %s", api.GateOn, display.Count(s.dirs.count(), "directory"))
	if s.settings.FailClosed {
		state += ", failing closed"
	}
	return state
}

func (s *session) reportRefused(dir string, cause error) {
	s.guard.SetProblem(model.Problem{
		Code: api.ProblemGateRefused, Path: dir, Failing: s.settings.FailClosed,
		Message: fmt.Sprintf("the gate holds no opens in %s: %s", display.Path(dir), safefs.Cause(cause)),
		Fix:     "it is still watched; start programs there with `trustwatch check -- COMMAND`",
	})
}

// update marks or unmarks whatever directory is at a path now.
func (s *session) update(ctx context.Context, path string) error {
	wanted := s.dirs.forget(path) && s.guard.Workspace(path) != "" // nothing outside one is quarantined
	dir, err := openDirectory(path)
	if err != nil {
		if !wanted || safefs.Gone(err) {
			return nil
		}
		return err
	}
	defer dir.close()
	if !wanted {
		if _, elsewhere := s.dirs.holding(dir.inode); !elsewhere {
			_ = s.request(ctx, wire.Unmark, dir.fd) // it may never have been marked
		}
		return nil
	}
	s.dirs.remember(path, dir.identity) // first, or the earliest events would find no directory
	err = s.request(ctx, wire.Mark, dir.fd)
	if err != nil {
		s.dirs.forget(path)
	}
	return err
}

func (s *session) request(ctx context.Context, kind wire.Kind, dir int) error {
	if err := s.conn.Send(wire.Message{Header: wire.Header{Kind: kind}}, dir); err != nil {
		<-ctx.Done()
		return err
	}
	select {
	case <-ctx.Done():
		return ctx.Err()
	case refusal := <-s.replies:
		if refusal != "" {
			return errors.New(refusal)
		}
		return nil
	}
}
