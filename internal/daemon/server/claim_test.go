package server

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/sys/unix"

	"trustwatch/internal/api"
	"trustwatch/internal/sys/unixsock"
	"trustwatch/internal/sys/userdirs"
)

func answers(t *testing.T, dirs userdirs.Dirs) {
	t.Helper()
	if err := api.NewClient(dirs).Resume(t.Context()); err != nil {
		t.Fatal(err)
	}
}

func TestASecondDaemonIsTurnedAway(t *testing.T) {
	dirs := privateDirs(t)
	serve(t, dirs)
	elsewhere := dirs
	elsewhere.State += "2"
	for _, second := range []userdirs.Dirs{dirs, elsewhere} {
		if _, err := Acquire(second); !errors.Is(err, ErrRunning) {
			t.Errorf("a second claim gave %v", err)
		}
	}
	answers(t, dirs)
}

func TestAReadLockDoesNotStopTheDaemon(t *testing.T) {
	dirs := privateDirs(t)
	must(Acquire(dirs)).Release()
	squatter := open(t, dirs.Lock(), unix.O_RDONLY)
	if err := unix.FcntlFlock(uintptr(squatter), setLock, &unix.Flock_t{Type: unix.F_RDLCK}); err != nil {
		t.Fatal(err)
	}
	answers(t, serve(t, dirs).dirs)
}

func TestAStaleSocketIsReplaced(t *testing.T) {
	dirs := privateDirs(t)
	must(Acquire(dirs)).Release()
	_ = must(unixsock.Listen(dirs.Socket)).Close()
	if _, err := api.NewClient(dirs).Status(t.Context()); !errors.Is(err, api.ErrNotRunning) {
		t.Errorf("a stale socket gave %v", err)
	}
	answers(t, serve(t, dirs).dirs)
}

func TestASocketPathOfAnyLength(t *testing.T) {
	dirs := privateDirs(t)
	dirs.Socket = filepath.Join(dirs.Home, strings.Repeat("long/", 60), "daemon.sock")
	answers(t, serve(t, dirs).dirs)
}

func TestClientAndDaemonMeetWithoutTheSameRuntimeDir(t *testing.T) {
	for _, daemonHasIt := range []bool{true, false} {
		daemon := privateDirs(t)
		client := daemon
		client.Socket = client.StateSocket()
		if !daemonHasIt {
			daemon, client = client, daemon
		}
		serve(t, daemon)
		answers(t, client)
	}
}

func TestFilesArePrivateEvenInAnOpenDirectory(t *testing.T) {
	dirs := privateDirs(t)
	_ = os.MkdirAll(dirs.State, 0o755)
	serve(t, dirs)
	for path, want := range map[string]fs.FileMode{
		dirs.State: 0o700, filepath.Dir(dirs.Socket): 0o700, dirs.Socket: 0o600, dirs.Proof(): 0o600, dirs.Lock(): 0o600,
	} {
		if got := must(os.Stat(path)).Mode().Perm(); got != want {
			t.Errorf("%s has mode %o", path, got)
		}
	}
}
