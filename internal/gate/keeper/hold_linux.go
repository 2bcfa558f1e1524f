package keeper

import (
	"log"
	"os"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sys/unix"

	"trustwatch/internal/gate/wire"
)

// writerPause is the longest that a writer waits for the daemon to note who it is.
const writerPause = 100 * time.Millisecond

// heldOpen is an open that waits. Only the first answer to it counts.
type heldOpen struct {
	event
	id       uint64
	reading  reading
	writes   atomic.Bool
	expired  atomic.Bool
	answered sync.Once
	deadline *time.Timer
}

// opened must never wait for the daemon: other users' opens, and the daemon's
// own, are in the same queue.
func (s *session) opened(open event) {
	if open.fd < 0 {
		return
	}
	read := readingOf(open)
	if s.allowed.has(read) && !onlyWrites(open.pid) {
		s.opens.answer(open, true)
		return
	}
	var opener task
	if s.orphaned.Load() || !isThreadOf(s.conn.Peer.Pid, open.pid) {
		opener, _ = inspect(open.pid)
	}
	if !opener.runsAs(s.conn.Peer.Uid) { // the daemon, or someone else's process
		s.opens.answer(open, true)
		return
	}
	// The event's descriptor was opened with root's rights. An O_PATH one grants
	// nothing: the daemon has to open it again with its own.
	file, err := unix.Open("/proc/self/fd/"+strconv.Itoa(open.fd), unix.O_PATH|unix.O_CLOEXEC, 0)
	held := &heldOpen{event: open, reading: read}
	switch {
	case err != nil:
		s.giveUp(held)
	case !s.enqueue(held):
		unix.Close(file)
		s.giveUp(held)
	default:
		go s.ask(held, file, opener)
	}
}

func (s *session) enqueue(held *heldOpen) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.waiting) >= s.limits.Waiting {
		return false
	}
	s.lastID++
	held.id = s.lastID
	held.deadline = time.AfterFunc(s.timeout, func() { s.expire(held) })
	s.waiting[held.id] = held
	return true
}

func (s *session) dequeue(id uint64) *heldOpen {
	s.mu.Lock()
	defer s.mu.Unlock()
	held := s.waiting[id]
	if held != nil {
		delete(s.waiting, id)
		held.deadline.Stop()
	}
	return held
}

// ask does not trouble a silent daemon, so that a stopped one costs one wait
// and not one for each open. The deadline also covers a send that waits.
func (s *session) ask(held *heldOpen, file int, opener task) {
	defer unix.Close(file)
	question := wire.Message{
		Header: wire.Header{Kind: wire.Reading, ID: held.id, PID: opener.process, Parent: opener.parent},
	}
	if onlyWrites(held.pid) {
		held.writes.Store(true)
		question.Kind = wire.Writing
		question.Text, _ = os.Readlink(procPath(held.pid, "exe"))
		time.AfterFunc(writerPause, func() { s.answer(held, true) })
	}
	// An open that expired unsent is still asked, or nothing would end the silence.
	silent := s.silent.Load() && !held.expired.Load()
	if silent || s.orphaned.Load() || s.conn.Send(question, file) != nil {
		s.dequeue(held.id)
		s.giveUp(held)
	}
}

// expire leaves the open in the table until the daemon answers, so that a
// daemon that never reads cannot pile up sends.
func (s *session) expire(held *heldOpen) {
	held.expired.Store(true)
	s.mu.Lock()
	first := s.waiting[held.id] != nil && !s.silent.Swap(true)
	s.mu.Unlock()
	s.giveUp(held)
	if first {
		log.Printf("uid %d: no answer from the daemon in %s; not waiting for it until it speaks",
			s.conn.Peer.Uid, s.timeout)
	}
}

func (s *session) settle(id uint64, allow bool) {
	held := s.dequeue(id)
	s.silent.Store(false)
	if held == nil {
		return
	}
	if allow && !held.writes.Load() {
		s.allowed.add(held.reading)
	}
	s.answer(held, allow)
}

func (s *session) giveUp(held *heldOpen) {
	held.answered.Do(func() {
		if !held.writes.Load() {
			s.missed.Add(1)
		}
		s.opens.answer(held.event, held.writes.Load() || !s.failClosed)
	})
}

func (s *session) answer(held *heldOpen, allow bool) {
	held.answered.Do(func() { s.opens.answer(held.event, held.writes.Load() || allow) })
}
