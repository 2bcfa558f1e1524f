package git

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"golang.org/x/sys/unix"
)

const maxPointerSize = 16 << 10

var errNotRegular = errors.New("not a regular file")

// openRegular opens a file and returns its size, refusing FIFOs and devices.
func openRegular(path string) (*os.File, int64, error) {
	// Look first, because merely opening some devices has an effect.
	info, err := os.Stat(path)
	if err != nil {
		return nil, 0, err
	}
	if info.Mode().IsRegular() {
		file, err := os.OpenFile(path, os.O_RDONLY|unix.O_NONBLOCK|unix.O_NOCTTY, 0)
		if err != nil {
			return nil, 0, err
		}
		if info, err = file.Stat(); err == nil && info.Mode().IsRegular() {
			return file, info.Size(), nil
		}
		file.Close()
	}
	return nil, 0, &fs.PathError{Op: "open", Path: path, Err: errNotRegular}
}

func readSmall(path string, limit int64) ([]byte, error) {
	file, size, err := openRegular(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	if size > limit {
		return nil, fmt.Errorf("%s is larger than %d bytes", path, limit)
	}
	return io.ReadAll(io.LimitReader(file, size))
}

// readPointer reads a file that holds one path.
func readPointer(path string) (string, error) {
	data, err := readSmall(path, maxPointerSize)
	target, _, _ := strings.Cut(strings.TrimRight(string(data), "\r\n"), "\x00")
	return target, err
}

// listDir returns up to limit names, in no order.
func listDir(path string, limit int) []string {
	dir, err := os.OpenFile(path, os.O_RDONLY|unix.O_DIRECTORY|unix.O_NONBLOCK, 0)
	if err != nil {
		return nil
	}
	defer dir.Close()
	names, _ := dir.Readdirnames(limit)
	return names
}

// resolveDir follows target from base as the kernel would. Cleaning the path
// first would be wrong, since ".." after a link leaves the link's target.
func resolveDir(base, target string) (string, error) {
	if !filepath.IsAbs(target) {
		target = base + "/" + target
	}
	return filepath.EvalSymlinks(target + "/")
}

// stamp identifies one version of a file or of a directory's listing.
type stamp struct {
	inode   uint64
	size    int64
	changed unix.Timespec
}

// settled reports whether any later change must give another stamp. File times
// advance in ticks, so two changes close together can share one.
func (s stamp) settled() bool {
	tick := 25 * time.Millisecond
	if s.changed.Nsec == 0 {
		tick = 2 * time.Second // a filesystem that keeps only seconds
	}
	return time.Since(time.Unix(s.changed.Unix())) > tick
}

// cached holds what was read from a path for as long as its stamp stays the same.
type cached[T any] struct {
	mu    sync.Mutex
	valid bool
	stamp stamp
	value T
}

func (c *cached[T]) get(path string, load func(path string) (T, error)) (T, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	var st unix.Stat_t
	if err := unix.Stat(path, &st); err != nil {
		var none T
		c.valid, c.value = false, none
		return none, &fs.PathError{Op: "stat", Path: path, Err: err}
	}
	now := stamp{inode: st.Ino, size: st.Size, changed: st.Ctim}
	if c.valid && c.stamp == now {
		return c.value, nil
	}
	settled := now.settled()
	value, err := load(path)
	c.valid, c.stamp, c.value = settled && err == nil, now, value
	return value, err
}

func (c *cached[T]) forget() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.valid = false
}
