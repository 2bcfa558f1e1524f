// Package unixsock dials and listens on Unix sockets whatever the length of their path.
package unixsock

import (
	"context"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"runtime"
)

// maxPath is the longest address that fits sockaddr_un on Linux and macOS alike.
const maxPath = 103

// Dial connects to the socket at path.
func Dial(ctx context.Context, path string) (*net.UnixConn, error) {
	return byShortName(path, func(name string) (*net.UnixConn, error) {
		return new(net.Dialer).DialUnix(ctx, "unix", nil, &net.UnixAddr{Name: name, Net: "unix"})
	})
}

// Listen makes a socket at path. Closing the listener leaves the file in place.
func Listen(path string) (*net.UnixListener, error) {
	listener, err := byShortName(path, func(name string) (*net.UnixListener, error) {
		return net.ListenUnix("unix", &net.UnixAddr{Name: name, Net: "unix"})
	})
	if err == nil {
		listener.SetUnlinkOnClose(false)
	}
	return listener, err
}

// byShortName calls use with a name for path that is valid until use returns.
func byShortName[T any](path string, use func(name string) (*T, error)) (*T, error) {
	if len(path) <= maxPath {
		return use(path)
	}
	if runtime.GOOS == "linux" {
		dir, err := os.Open(filepath.Dir(path))
		if err != nil {
			return nil, err
		}
		defer dir.Close()
		return use(fmt.Sprintf("/proc/self/fd/%d/%s", dir.Fd(), filepath.Base(path)))
	}
	scratch, err := os.MkdirTemp("/tmp", "trustwatch")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(scratch)
	link := filepath.Join(scratch, "dir")
	if err := os.Symlink(filepath.Dir(path), link); err != nil {
		return nil, err
	}
	return use(filepath.Join(link, filepath.Base(path)))
}
