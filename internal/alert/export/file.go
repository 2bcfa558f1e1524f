package export

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
)

const (
	defaultMaxSize = 10 << 20
	defaultKeep    = 5
	largestKeep    = 1000
)

// fileSink appends JSON Lines. It opens the file for each batch, so that
// logrotate may move it too.
type fileSink struct {
	path    string
	maxSize int64
	keep    int
}

func newFileSink(s Settings) (sink, error) {
	switch {
	case !filepath.IsAbs(s.Path):
		return nil, errors.New("path must be absolute, or start with ~/")
	case s.MaxSize != 0 && s.MaxSize < maxEventSize:
		return nil, fmt.Errorf("max_size must be at least %dKiB, the size of the largest event", maxEventSize>>10)
	case s.Keep < 0 || s.Keep > largestKeep:
		return nil, fmt.Errorf("keep must be from 1 to %d", largestKeep)
	}
	return fileSink{s.Path, cmp.Or(s.MaxSize, defaultMaxSize), cmp.Or(s.Keep, defaultKeep)}, nil
}

func (f fileSink) send(_ context.Context, events []Event) error {
	for {
		written, err := f.fill(events)
		events = events[written:]
		if err != nil || len(events) == 0 {
			return err
		}
		if err := f.rotate(); err != nil {
			return err
		}
	}
}

// fill appends as many of the events as the file has room for.
func (f fileSink) fill(events []Event) (int, error) {
	if err := os.MkdirAll(filepath.Dir(f.path), 0o700); err != nil {
		return 0, err
	}
	file, err := os.OpenFile(f.path, os.O_RDWR|os.O_APPEND|os.O_CREATE|syscall.O_NOFOLLOW|syscall.O_NONBLOCK, 0o600)
	if errors.Is(err, syscall.ELOOP) {
		return 0, fmt.Errorf("%s is a link; name the file itself", f.path)
	} else if err != nil {
		return 0, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return 0, err
	}
	if !info.Mode().IsRegular() {
		return 0, fmt.Errorf("%s is not a regular file", f.path)
	}
	var lines []byte
	last := make([]byte, 1)
	if n, _ := file.ReadAt(last, info.Size()-1); n == 1 && last[0] != '\n' {
		lines = append(lines, '\n') // a crash or a full disk tore the line before
	}
	count := 0
	for _, event := range events {
		line := append(event.encode(maxEventSize), '\n')
		if used := info.Size() + int64(len(lines)); used > 0 && used+int64(len(line)) > f.maxSize {
			break
		}
		lines = append(lines, line...)
		count++
	}
	if _, err := file.Write(lines); err != nil {
		return 0, err
	}
	return count, file.Sync()
}

// rotate moves the file to .1, .1 to .2, and so on.
func (f fileSink) rotate() error {
	older := func(n int) string { return fmt.Sprintf("%s.%d", f.path, n) }
	for n := f.keep - 1; n >= 1; n-- {
		if err := os.Rename(older(n), older(n+1)); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return os.Rename(f.path, older(1))
}
