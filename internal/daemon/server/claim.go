package server

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net"
	"os"
	"path/filepath"
	"strconv"
	"syscall"

	"golang.org/x/sys/unix"

	"trustwatch/internal/sys/unixsock"
	"trustwatch/internal/sys/userdirs"
	"trustwatch/internal/text/display"
)

// ErrRunning means that this user already has a daemon.
var ErrRunning = errors.New("trustwatchd is already running")

// Claim is the right to be this user's one daemon: the lock, the proof file
// and the socket. Clients that connect wait until a Server takes it up.
type Claim struct {
	dirs     userdirs.Dirs
	lock     *os.File
	proof    *os.File // held open, so that its inode number is not reused
	listener *net.UnixListener
}

// Acquire makes the claim, clearing away what a dead daemon left.
func Acquire(dirs userdirs.Dirs) (*Claim, error) {
	for _, dir := range []string{dirs.State, filepath.Dir(dirs.Socket)} {
		if err := makePrivateDir(dir); err != nil {
			return nil, err
		}
	}
	claim := &Claim{dirs: dirs}
	for _, step := range []func() error{claim.takeLock, claim.listen, claim.makeProof} {
		if err := step(); err != nil {
			claim.Release()
			return nil, err
		}
	}
	return claim, nil
}

// Release removes the socket and lets another daemon start.
func (c *Claim) Release() {
	if c.listener != nil {
		_ = os.Remove(c.dirs.Socket)
		_ = os.Remove(c.dirs.StateSocket())
		_ = c.listener.Close()
	}
	_ = c.proof.Close()
	_ = c.lock.Close()
}

func makePrivateDir(dir string) error {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return fmt.Errorf("cannot make %s; check HOME, XDG_STATE_HOME and XDG_RUNTIME_DIR: %w", display.Path(dir), err)
	}
	info, err := os.Stat(dir)
	if err != nil {
		return err
	}
	if owner := int(info.Sys().(*syscall.Stat_t).Uid); owner != os.Geteuid() {
		return fmt.Errorf("%s belongs to uid %d; run trustwatchd as that user, without sudo", display.Path(dir), owner)
	}
	return os.Chmod(dir, 0o700)
}

// takeLock takes a write lock, which needs a file opened for writing. A sandbox
// can only hold a read lock or a lease, and loses either when the file is replaced.
func (c *Claim) takeLock() error {
	const attempts = 100
	path := c.dirs.Lock()
	for range attempts {
		file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE|syscall.O_NONBLOCK|syscall.O_NOFOLLOW, 0o600)
		if errors.Is(err, syscall.EWOULDBLOCK) {
			_ = os.Remove(path)
			continue
		} else if err != nil {
			return err
		}
		lock := unix.Flock_t{Type: unix.F_WRLCK}
		if unix.FcntlFlock(file.Fd(), setLock, &lock) == nil && stillAt(file, path) {
			c.lock = file
			_ = file.Truncate(0)
			_, _ = file.WriteString(strconv.Itoa(os.Getpid())) // only for a message: a full disk must not stop the daemon
			return nil
		}
		err = unix.FcntlFlock(file.Fd(), getLock, &lock)
		switch {
		case err != nil:
			err = fmt.Errorf("cannot lock %s; keep XDG_STATE_HOME on a local file system: %w", display.Path(path), err)
		case lock.Type == unix.F_WRLCK:
			pid, _ := io.ReadAll(io.LimitReader(file, 20))
			err = fmt.Errorf("%w (pid %s); to watch another directory, run `trustwatch add DIR`", ErrRunning,
				display.Line(string(pid)))
		case lock.Type == unix.F_RDLCK && stillAt(file, path):
			err = os.Remove(path)
		}
		_ = file.Close()
		if err != nil {
			return err
		}
	}
	return fmt.Errorf("another process keeps locking %s; find it with lsof and stop it", display.Path(path))
}

func stillAt(file *os.File, path string) bool {
	opened, err := file.Stat()
	named, statErr := os.Lstat(path)
	return err == nil && statErr == nil && os.SameFile(opened, named)
}

func (c *Claim) listen() error {
	socket := c.dirs.Socket
	if conn, err := unixsock.Dial(context.Background(), socket); err == nil {
		_ = conn.Close()
		return fmt.Errorf("%w on %s, with another state directory; stop it first", ErrRunning, display.Path(socket))
	}
	if err := errors.Join(removeIfThere(socket), removeIfThere(c.dirs.StateSocket())); err != nil {
		return err
	}
	var err error
	c.listener, err = unixsock.Listen(socket)
	if err != nil {
		return fmt.Errorf("cannot listen on %s: %w", display.Path(socket), err)
	}
	if socket != c.dirs.StateSocket() {
		_ = os.Symlink(socket, c.dirs.StateSocket()) // a convenience, which a full disk may deny
	}
	return os.Chmod(socket, 0o600)
}

// makeProof makes the file anew, so that no descriptor from an earlier run counts.
func (c *Claim) makeProof() (err error) {
	if err := removeIfThere(c.dirs.Proof()); err != nil {
		return err
	}
	c.proof, err = os.OpenFile(c.dirs.Proof(), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	return err
}

func removeIfThere(path string) error {
	if err := os.Remove(path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// proves reports whether a descriptor is the proof file, opened for writing.
// Access mode 3 is neither readable nor writable, and sandboxes allow it.
func (c *Claim) proves(fd int) bool {
	flags, err := unix.FcntlInt(uintptr(fd), unix.F_GETFL, 0)
	if access := flags & unix.O_ACCMODE; err != nil || access != unix.O_WRONLY && access != unix.O_RDWR {
		return false
	}
	var offered, proof unix.Stat_t
	return unix.Fstat(fd, &offered) == nil && unix.Fstat(int(c.proof.Fd()), &proof) == nil &&
		offered.Dev == proof.Dev && offered.Ino == proof.Ino && offered.Nlink == 1
}
