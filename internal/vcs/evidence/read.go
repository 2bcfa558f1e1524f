package evidence

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/sys/unix"

	"trustwatch/internal/sys/safefs"
)

const maxPointerSize = 16 << 10

var errNotRegular = errors.New("not a regular file")

// OpenRegular opens a file and returns its size, refusing FIFOs and devices.
func OpenRegular(path string) (*os.File, int64, error) {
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
		if opened, err := file.Stat(); err == nil && opened.Mode().IsRegular() {
			return file, opened.Size(), nil
		}
		file.Close()
	}
	return nil, 0, &fs.PathError{Op: "open", Path: path, Err: errNotRegular}
}

// ReadSmall reads a regular file, unless it is larger than limit.
func ReadSmall(path string, limit int64) ([]byte, error) {
	file, size, err := OpenRegular(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	if size > limit {
		return nil, fmt.Errorf("%s is larger than %d bytes", path, limit)
	}
	return io.ReadAll(io.LimitReader(file, size))
}

// ReadPointer reads a file that holds one path.
func ReadPointer(path string) (string, error) {
	data, err := ReadSmall(path, maxPointerSize)
	target, _, _ := strings.Cut(strings.TrimRight(string(data), "\r\n"), "\x00")
	return target, err
}

// ListDir returns up to limit names, in no order.
func ListDir(path string, limit int) []string {
	dir, err := os.OpenFile(path, os.O_RDONLY|unix.O_DIRECTORY|unix.O_NONBLOCK, 0)
	if err != nil {
		return nil
	}
	defer dir.Close()
	names, _ := dir.Readdirnames(limit)
	return names
}

// ResolveDir follows target from base as the kernel would. Cleaning the path
// first would be wrong, since ".." after a link leaves the link's target.
func ResolveDir(base, target string) (string, error) {
	if !filepath.IsAbs(target) {
		target = base + "/" + target
	}
	return filepath.EvalSymlinks(target + "/")
}

// ModifiedAt returns a path's modification time in nanoseconds since 1970, or 0 if it is missing.
func ModifiedAt(path string) int64 {
	stat, _ := safefs.Lstat(path)
	return stat.Modified
}
