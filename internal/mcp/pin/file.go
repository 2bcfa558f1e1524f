package pin

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"trustwatch/internal/model"
	"trustwatch/internal/sys/safefs"
)

// format is the version of both kinds of file, and of the canonical JSON in them.
const format = 1

const maxFileSize = 64 << 20

// sealed is a file's outer form. The digest finds damage, not forgery.
type sealed struct {
	Format  int             `json:"format"`
	SHA256  model.Digest    `json:"sha256"`
	Content json.RawMessage `json:"content"`
}

// ErrNewer marks a file that a later trustwatch wrote.
var ErrNewer = errors.New("it was written by a newer trustwatch")

func seal[T Pin | Change](content *T) ([]byte, error) {
	var encoded bytes.Buffer
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false) // canonical JSON has to stay byte for byte
	if err := encoder.Encode(content); err != nil {
		return nil, err
	}
	body := bytes.TrimSpace(encoded.Bytes())
	if len(body) > maxFileSize-1024 {
		return nil, fmt.Errorf("it would be larger than %d MiB", maxFileSize>>20)
	}
	return fmt.Appendf(nil, "{\"format\":%d,\"sha256\":%q,\"content\":%s}\n", format, model.DigestOf(body), body), nil
}

func unseal[T Pin | Change](data []byte) (*T, error) {
	var outer sealed
	err := json.Unmarshal(data, &outer)
	switch {
	case outer.Format > format:
		return nil, ErrNewer
	case err != nil || outer.Format != format:
		return nil, errors.New("it is not in the format of a pin")
	case model.DigestOf(outer.Content) != outer.SHA256:
		return nil, errors.New("its checksum does not match")
	}
	content := new(T)
	return content, json.Unmarshal(outer.Content, content)
}

// load does not wait for a FIFO, nor for a lease, which a sandbox can take on
// any file that it may read.
func load[T Pin | Change](path string) (*T, error) {
	file, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK|syscall.O_NOFOLLOW, 0)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	if info, err := file.Stat(); err != nil || !info.Mode().IsRegular() {
		return nil, errors.New("it is not a regular file")
	}
	data, err := io.ReadAll(io.LimitReader(file, maxFileSize))
	if err != nil {
		return nil, err
	}
	return unseal[T](data)
}

// create makes a file appear whole, unless one is there: then it fails with fs.ErrExist.
func create(path string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	temp, err := os.CreateTemp(filepath.Dir(path), ".new-*")
	if err != nil {
		return err
	}
	defer os.Remove(temp.Name())
	_, err = temp.Write(data)
	if err := errors.Join(err, temp.Sync(), temp.Close()); err != nil {
		return err
	}
	if err := os.Link(temp.Name(), path); err != nil {
		return err
	}
	return safefs.Sync(filepath.Dir(path))
}

func unlessMissing(err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}
