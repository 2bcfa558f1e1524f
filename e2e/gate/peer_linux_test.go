package gate_test

import (
	"os"
	"runtime"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"trustwatch/internal/gate/wire"
)

// peer takes a daemon's place on the socket, to ask what the real daemon never would.
type peer struct {
	*wire.Conn
	t *testing.T
}

// actAs runs a function on a thread that has a user's effective uid, and ends with it.
func actAs(uid uint32, action func()) {
	done := make(chan struct{})
	go func() {
		defer close(done)
		runtime.LockOSThread()
		const unchanged = ^uintptr(0)
		if _, _, errno := unix.RawSyscall(unix.SYS_SETRESUID, unchanged, uintptr(uid), unchanged); errno != 0 {
			panic(errno)
		}
		action()
	}()
	<-done
}

func (g *gate) dial(uid uint32) *peer {
	p := &peer{t: g.t}
	actAs(uid, func() { p.Conn = must(wire.Dial(g.socket)) })
	p.SetDeadline(time.Now().Add(time.Minute))
	g.t.Cleanup(p.Close)
	return p
}

func hello() wire.Header {
	return wire.Header{Kind: wire.Hello, PID: int32(os.Getpid()), Timeout: wire.MaxTimeout}
}

// connect is a peer that has been accepted. It answers nothing unless told to.
func (g *gate) connect(uid uint32) *peer {
	g.t.Helper()
	p := g.dial(uid)
	if refusal := p.ask(hello(), wire.ProofPath(g.socket), unix.O_WRONLY); refusal != "" {
		g.t.Fatal(refusal)
	}
	return p
}

// ask sends a request with a descriptor of path, and returns why it was refused.
func (p *peer) ask(request wire.Header, path string, flags int) (refusal string) {
	p.t.Helper()
	fd := must(unix.Open(path, flags|unix.O_CLOEXEC, 0))
	defer unix.Close(fd)
	if err := p.Send(wire.Message{Header: request}, fd); err != nil {
		p.t.Fatal(err)
	}
	reply, _ := p.await(wire.Done)
	return reply.Text
}

func (p *peer) mark(dir string) (refusal string) {
	p.t.Helper()
	return p.ask(wire.Header{Kind: wire.Mark}, dir, unix.O_PATH)
}

func (p *peer) mustMark(dir string) {
	p.t.Helper()
	if refusal := p.mark(dir); refusal != "" {
		p.t.Fatal(refusal)
	}
}

// await fails the test if the next message is of another kind.
func (p *peer) await(kind wire.Kind) (wire.Message, int) {
	p.t.Helper()
	message, fd, err := p.Receive()
	p.t.Cleanup(func() { wire.Release(fd) })
	if err != nil || message.Kind != kind {
		p.t.Fatalf("got %+v, %v; want a message of kind %d", message, err, kind)
	}
	return message, fd
}

func (p *peer) answer(question wire.Message, verdict wire.Kind) {
	p.t.Helper()
	if err := p.Send(wire.Message{Header: wire.Header{Kind: verdict, ID: question.ID}}, wire.NoFile); err != nil {
		p.t.Fatal(err)
	}
}
