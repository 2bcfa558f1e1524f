package keeper

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"os"
	"strconv"
	"sync/atomic"
	"syscall"

	"golang.org/x/sys/unix"

	"trustwatch/internal/gate/wire"
)

// group is a fanotify group. Its descriptor never leaves this process: whoever
// holds it receives other people's files, opened with root's rights.
type group struct {
	file *os.File
	raw  syscall.RawConn
	mask uint64

	busy  atomic.Bool // its reader is not waiting for events
	moved atomic.Bool // its reader has finished a batch since the last look
}

// event is an open that waits (fd and a thread's id), or a change (dir, name and a pid).
type event struct {
	fd   int
	pid  int32
	dir  wire.DirKey
	name string
}

// newOpenGroup has no limit on its queue, because the kernel lets the overflow
// through unseen. Each entry is a blocked thread, which bounds it.
func newOpenGroup() (*group, error) {
	return newGroup(unix.FAN_CLASS_CONTENT|unix.FAN_REPORT_TID|unix.FAN_UNLIMITED_QUEUE, unix.FAN_OPEN_PERM)
}

func newChangeGroup() (*group, error) {
	return newGroup(unix.FAN_CLASS_NOTIF|unix.FAN_REPORT_DFID_NAME,
		unix.FAN_CREATE|unix.FAN_MODIFY|unix.FAN_ATTRIB|unix.FAN_MOVE|unix.FAN_DELETE)
}

func newGroup(class uint, mask uint64) (*group, error) {
	// Without O_NONBLOCK a FIFO or a lease would stall the read of an event.
	fd, err := unix.FanotifyInit(class|unix.FAN_UNLIMITED_MARKS|unix.FAN_CLOEXEC|unix.FAN_NONBLOCK,
		unix.O_RDONLY|unix.O_NONBLOCK|unix.O_CLOEXEC|unix.O_LARGEFILE)
	if err != nil {
		return nil, err
	}
	g := &group{file: os.NewFile(uintptr(fd), "fanotify"), mask: mask | unix.FAN_EVENT_ON_CHILD}
	g.raw, err = g.file.SyscallConn()
	return g, err
}

func (g *group) close() { g.file.Close() }

// mark adds or removes the mark on one directory's inode. No other kind of mark
// is ever made. Through "." the kernel takes an O_PATH descriptor, which is all
// that the owner can get of a directory that was made unreadable.
func (g *group) mark(action uint, dir int) (err error) {
	closed := g.raw.Control(func(fd uintptr) {
		err = unix.FanotifyMark(int(fd), action|unix.FAN_MARK_INODE|unix.FAN_MARK_ONLYDIR, g.mask, dir, ".")
	})
	return cmp.Or(closed, err)
}

// marks asks the kernel, which drops the mark of a deleted directory without a word.
func (g *group) marks() (count int, err error) {
	closed := g.raw.Control(func(fd uintptr) {
		var info []byte
		info, err = os.ReadFile("/proc/self/fdinfo/" + strconv.Itoa(int(fd)))
		count = bytes.Count(info, []byte("\nfanotify ino:"))
	})
	return count, cmp.Or(closed, err)
}

// answer lets a waiting open go on or fail, and closes the event's descriptor.
func (g *group) answer(open event, allow bool) {
	response := uint32(unix.FAN_DENY)
	if allow {
		response = unix.FAN_ALLOW
	}
	// This fails only if the opener was killed or the group was closed.
	_, _ = g.file.Write(binary.NativeEndian.AppendUint32(binary.NativeEndian.AppendUint32(nil, uint32(open.fd)), response))
	unix.Close(open.fd)
}

// each handles events until the group is closed.
func (g *group) each(handle func(event)) {
	buffer := make([]byte, 4096)
	for {
		var size int
		closed := g.raw.Read(func(fd uintptr) bool {
			g.busy.Store(true)
			var err error
			size, err = unix.Read(int(fd), buffer)
			if !errors.Is(err, unix.EAGAIN) {
				return true
			}
			// A leased file also gives EAGAIN, and more events may be behind it.
			queued, _ := unix.IoctlGetInt(int(fd), unix.TIOCINQ)
			g.busy.Store(queued > 0)
			return queued > 0
		})
		if closed != nil {
			return
		}
		parseEvents(buffer[:max(size, 0)], handle)
		g.moved.Store(true)
	}
}

// stuck reports whether the reader has been on one batch since the previous call.
func (g *group) stuck() bool { return !g.moved.Swap(false) && g.busy.Load() }

func parseEvents(batch []byte, handle func(event)) {
	order := binary.NativeEndian
	for len(batch) >= unix.FAN_EVENT_METADATA_LEN {
		size := order.Uint32(batch)
		if size < unix.FAN_EVENT_METADATA_LEN || size > uint32(len(batch)) {
			return
		}
		e := event{fd: int(int32(order.Uint32(batch[16:]))), pid: int32(order.Uint32(batch[20:]))}
		e.dir, e.name = parseDirAndName(batch[unix.FAN_EVENT_METADATA_LEN:size])
		handle(e)
		batch = batch[size:]
	}
}

// parseDirAndName reads a struct fanotify_event_info_fid and the name after it.
func parseDirAndName(info []byte) (wire.DirKey, string) {
	const sizeOffset, handleOffset = 12, 20
	if len(info) < handleOffset || info[0] != unix.FAN_EVENT_INFO_TYPE_DFID_NAME {
		return "", ""
	}
	size, rest := binary.NativeEndian.Uint32(info[sizeOffset:]), info[handleOffset:]
	if size > uint32(len(rest)) {
		return "", ""
	}
	return wire.KeyOf(rest[:size]), unix.ByteSliceToString(rest[size:])
}
