package wire

import (
	"cmp"
	"errors"
	"io"
	"os"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// NoFile stands for the descriptor of a message that has none.
const NoFile = -1

// SocketType keeps each message together with its descriptor.
const SocketType = unix.SOCK_SEQPACKET | unix.SOCK_NONBLOCK | unix.SOCK_CLOEXEC

// Conn is one end of a connection. Any goroutine may send; one at a time may
// receive. It does without package net, which would bring a resolver into the gate.
type Conn struct {
	Peer unix.Ucred

	file    *os.File
	raw     syscall.RawConn
	packet  [maxPacket + 1]byte
	control [64]byte
}

// Dial connects to the gate's socket.
func Dial(path string) (*Conn, error) {
	socket, err := unix.Socket(unix.AF_UNIX, SocketType, 0)
	if err != nil {
		return nil, err
	}
	if err := unix.Connect(socket, &unix.SockaddrUnix{Name: path}); err != nil {
		unix.Close(socket)
		return nil, err
	}
	return NewConn(socket)
}

// NewConn takes over a connected, non-blocking socket.
func NewConn(socket int) (*Conn, error) {
	peer, peerErr := unix.GetsockoptUcred(socket, unix.SOL_SOCKET, unix.SO_PEERCRED)
	file := os.NewFile(uintptr(socket), "gate socket")
	raw, rawErr := file.SyscallConn()
	if err := cmp.Or(peerErr, rawErr); err != nil {
		file.Close()
		return nil, err
	}
	return &Conn{Peer: *peer, file: file, raw: raw}, nil
}

// Close ends the connection, and any Send or Receive that waits on it.
func (c *Conn) Close() { c.file.Close() }

// SetDeadline limits Send and Receive. The zero time lifts the limit.
func (c *Conn) SetDeadline(t time.Time) { _ = c.file.SetDeadline(t) }

// Send waits for room and sends a message, with a copy of the descriptor.
func (c *Conn) Send(m Message, fd int) error {
	packet, err := m.encode()
	if err != nil {
		return err
	}
	var rights []byte
	if fd != NoFile {
		rights = unix.UnixRights(fd)
	}
	closed := c.raw.Write(func(socket uintptr) bool {
		err = unix.Sendmsg(int(socket), packet, rights, nil, unix.MSG_NOSIGNAL)
		return !errors.Is(err, unix.EAGAIN)
	})
	return cmp.Or(closed, err)
}

// Offer sends a message only if the peer is keeping up. It never waits, and
// leaves most of the buffer to messages that must arrive.
func (c *Conn) Offer(m Message) (sent bool) {
	const backlog = 96 << 10
	packet, err := m.encode()
	if err != nil {
		return false
	}
	_ = c.raw.Control(func(socket uintptr) {
		unread, err := unix.IoctlGetInt(int(socket), unix.SIOCOUTQ)
		sent = err == nil && unread < backlog && unix.Send(int(socket), packet, unix.MSG_NOSIGNAL) == nil
	})
	return sent
}

// Receive returns the next message and its descriptor, which the caller closes.
func (c *Conn) Receive() (m Message, fd int, err error) {
	var size, controlSize int
	closed := c.raw.Read(func(socket uintptr) bool {
		size, controlSize, _, _, err = unix.Recvmsg(int(socket), c.packet[:], c.control[:], unix.MSG_CMSG_CLOEXEC)
		// A peer that left with messages unread gives one reset, ahead of its last words.
		if errors.Is(err, unix.ECONNRESET) {
			size, controlSize, _, _, err = unix.Recvmsg(int(socket), c.packet[:], c.control[:], unix.MSG_CMSG_CLOEXEC)
		}
		return !errors.Is(err, unix.EAGAIN)
	})
	if err := cmp.Or(closed, err); err != nil {
		return Message{}, NoFile, err
	}
	fd = firstDescriptor(c.control[:controlSize])
	if size == 0 {
		err = io.EOF
	} else {
		m, err = decode(c.packet[:size])
	}
	if err != nil {
		Release(fd)
		return Message{}, NoFile, err
	}
	return m, fd, nil
}

// Release closes a received descriptor, if there was one.
func Release(fd int) {
	if fd != NoFile {
		unix.Close(fd)
	}
}

// firstDescriptor closes all others, or a peer could fill our table.
func firstDescriptor(control []byte) int {
	first := NoFile
	messages, _ := unix.ParseSocketControlMessage(control)
	for _, message := range messages {
		fds, _ := unix.ParseUnixRights(&message)
		for _, fd := range fds {
			if first == NoFile {
				first = fd
			} else {
				unix.Close(fd)
			}
		}
	}
	return first
}
