package keeper

import (
	"errors"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"sync"
	"time"

	"golang.org/x/sys/unix"

	"trustwatch/internal/gate/wire"
)

const (
	maxConnections   = 16 // for each user, counting those that have not said hello
	handshakeTimeout = 5 * time.Second
)

// Limits bound what each user can make the gate and the kernel hold.
type Limits struct {
	Marks   int // directories
	Waiting int // opens
}

// Keeper serves every user's daemon.
type Keeper struct {
	limits   Limits
	listener int
	proof    *os.File

	mu          sync.Mutex
	sessions    map[uint32]*session // by uid
	connections map[uint32]int
}

// Listen checks that this process can be a gate, and takes the socket.
func Listen(socket string, limits Limits) (*Keeper, error) {
	probe, err := newOpenGroup()
	if err != nil {
		return nil, fmt.Errorf("fanotify permission events are not available (%w); "+
			"run as root, outside any container, on Linux 5.9 or later", err)
	}
	probe.close()
	if conn, err := wire.Dial(socket); err == nil {
		conn.Close()
		return nil, fmt.Errorf("another gate is listening on %s; stop it first", socket)
	}
	k := &Keeper{limits: limits, sessions: map[uint32]*session{}, connections: map[uint32]int{}}
	if err := k.bind(socket); err != nil {
		return nil, fmt.Errorf("listen on %s: %w", socket, err)
	}
	return k, nil
}

func (k *Keeper) bind(socket string) (err error) {
	if info, err := os.Lstat(socket); err == nil && info.Mode().Type() != os.ModeSocket {
		return errors.New("something that is not a socket is there; move it away")
	}
	// Modes are given at creation: a chmod by name could be led through a link.
	defer unix.Umask(unix.Umask(0))
	if err := os.MkdirAll(filepath.Dir(socket), 0o755); err != nil {
		return err
	}
	_ = unix.Unlink(socket)
	_ = unix.Unlink(wire.ProofPath(socket))
	k.proof, err = os.OpenFile(wire.ProofPath(socket), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o622)
	if err != nil {
		return err
	}
	k.listener, err = unix.Socket(unix.AF_UNIX, wire.SocketType&^unix.SOCK_NONBLOCK, 0)
	if err != nil {
		return err
	}
	if err := unix.Bind(k.listener, &unix.SockaddrUnix{Name: socket}); err != nil {
		return err
	}
	return unix.Listen(k.listener, unix.SOMAXCONN)
}

// Serve returns only if it cannot start. The gate needs no orderly end: when
// the process goes, the kernel drops its marks and lets every open through.
func (k *Keeper) Serve() error {
	killTimer, err := armKillTimer()
	if err != nil {
		return fmt.Errorf("arm the timer that ends a stalled gate: %w", err)
	}
	go k.accept()
	for range time.Tick(time.Second) {
		if k.tend() {
			_ = killTimer.postpone()
		}
	}
	return nil
}

// tend does the periodic work, and reports whether every open is being served.
func (k *Keeper) tend() (healthy bool) {
	// Anyone may write the proof, but nobody may keep data in it.
	if info, err := k.proof.Stat(); err == nil && info.Size() > 0 {
		_ = k.proof.Truncate(0)
	}
	k.mu.Lock()
	defer k.mu.Unlock()
	healthy = true
	for _, s := range k.sessions {
		s.reportMissed()
		healthy = healthy && !s.opens.stuck()
	}
	return healthy
}

func (k *Keeper) accept() {
	for {
		socket, _, err := unix.Accept4(k.listener, unix.SOCK_NONBLOCK|unix.SOCK_CLOEXEC)
		if err != nil {
			time.Sleep(100 * time.Millisecond) // out of descriptors or memory, for now
			continue
		}
		conn, err := wire.NewConn(socket)
		if err != nil {
			continue
		}
		if k.count(conn.Peer.Uid, +1) > maxConnections {
			k.hangUp(conn)
			continue
		}
		go k.converse(conn)
	}
}

func (k *Keeper) count(uid uint32, change int) int {
	k.mu.Lock()
	defer k.mu.Unlock()
	k.connections[uid] += change
	return k.connections[uid]
}

func (k *Keeper) hangUp(conn *wire.Conn) {
	conn.Close()
	k.count(conn.Peer.Uid, -1)
}

func (k *Keeper) converse(conn *wire.Conn) {
	defer k.hangUp(conn)
	conn.SetDeadline(time.Now().Add(handshakeTimeout))
	s, err := k.greet(conn)
	_ = conn.Send(done(err), wire.NoFile)
	if err != nil {
		return
	}
	conn.SetDeadline(time.Time{})
	log.Printf("uid %d: daemon %d connected", conn.Peer.Uid, conn.Peer.Pid)
	saidGoodbye := s.serve()

	k.mu.Lock()
	defer k.mu.Unlock()
	if s.failClosed && !saidGoodbye {
		s.orphaned.Store(true)
		log.Printf("uid %d: the daemon died; denying reads in its directories until it returns", conn.Peer.Uid)
		return
	}
	delete(k.sessions, conn.Peer.Uid)
	s.close()
	log.Printf("uid %d: the daemon left; its directories are no longer gated", conn.Peer.Uid)
}

func (k *Keeper) greet(conn *wire.Conn) (*session, error) {
	hello, proof, err := conn.Receive()
	if err != nil {
		return nil, err
	}
	defer wire.Release(proof)
	switch {
	case hello.Kind != wire.Hello || !k.proves(proof):
		return nil, errors.New("no proof of write access; start the daemon outside any sandbox")
	case hello.PID != conn.Peer.Pid:
		return nil, errors.New("the daemon is in another pid namespace; start it outside any container")
	case hello.Timeout <= 0 || hello.Timeout > wire.MaxTimeout:
		return nil, fmt.Errorf("the timeout must be above zero and at most %s", wire.MaxTimeout)
	}

	k.mu.Lock()
	defer k.mu.Unlock()
	previous := k.sessions[conn.Peer.Uid]
	if previous != nil && !previous.orphaned.Load() {
		return nil, fmt.Errorf("it already serves this user's daemon with pid %d; stop that one", previous.conn.Peer.Pid)
	}
	s, err := newSession(conn, hello, k.limits)
	if err != nil {
		return nil, err
	}
	if previous != nil {
		previous.close()
		s.missed.Store(previous.missed.Load())
	}
	k.sessions[conn.Peer.Uid] = s
	return s, nil
}

// proves reports whether fd is the proof file, opened for writing. The mode must
// match exactly: a sandbox can open with mode 3, which grants nothing.
func (k *Keeper) proves(fd int) bool {
	var given, ours unix.Stat_t
	flags, err := unix.FcntlInt(uintptr(fd), unix.F_GETFL, 0)
	return err == nil && flags&unix.O_ACCMODE == unix.O_WRONLY &&
		unix.Fstat(fd, &given) == nil && unix.Fstat(int(k.proof.Fd()), &ours) == nil &&
		given.Dev == ours.Dev && given.Ino == ours.Ino
}

func done(refusal error) wire.Message {
	reply := wire.Message{Header: wire.Header{Kind: wire.Done}}
	if refusal != nil {
		reply.Text = refusal.Error()
	}
	return reply
}
