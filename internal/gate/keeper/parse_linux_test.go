package keeper

import (
	"encoding/binary"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"golang.org/x/sys/unix"

	"trustwatch/internal/gate/wire"
)

// kernelEvent lays out an event as the kernel does, with a directory and name if given.
func kernelEvent(t testing.TB, fd, pid int32, handle []byte, name string) []byte {
	t.Helper()
	var info []byte
	if handle != nil {
		info = make([]byte, 20)
		info[0] = unix.FAN_EVENT_INFO_TYPE_DFID_NAME
		binary.NativeEndian.PutUint32(info[12:], uint32(len(handle)))
		info = slices.Concat(info, handle, []byte(name+"\x00\x00"))
	}
	metadata := unix.FanotifyEventMetadata{Event_len: uint32(unix.FAN_EVENT_METADATA_LEN + len(info)), Fd: fd, Pid: pid}
	batch, err := binary.Append(nil, binary.NativeEndian, metadata)
	if err != nil {
		t.Fatal(err)
	}
	return append(batch, info...)
}

func TestParseEvents(t *testing.T) {
	batch := slices.Concat(kernelEvent(t, 5, 100, nil, ""), kernelEvent(t, -1, 101, []byte{1, 2}, "pre-commit"))
	var got []event
	parseEvents(batch, func(e event) { got = append(got, e) })
	want := []event{{fd: 5, pid: 100}, {fd: -1, pid: 101, dir: wire.KeyOf([]byte{1, 2}), name: "pre-commit"}}
	if !slices.Equal(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestOpenFlags(t *testing.T) {
	for call, want := range map[string]uint64{
		fmt.Sprintf("%d 0xffffff9c 0x55d0 0x241 0x1b6 0x0 0x0 0x7ffd 0x7f12\n", unix.SYS_OPENAT):   0x241,
		fmt.Sprintf("%d 0x55d0 0x55d1 0x55d1 0x0 0x0 0x0 0x7ffd 0x7f12\n", unix.SYS_EXECVE):        unix.O_RDONLY,
		fmt.Sprintf("%d 0xffffff9c 0x55d0 0x7ffd1 0x18 0x0 0x0 0x7ffd 0x7f12\n", unix.SYS_OPENAT2): unix.O_RDONLY,
		"running\n":          unix.O_RDONLY,
		"-1 0x7ffd 0x7f12\n": unix.O_RDONLY,
		"":                   unix.O_RDONLY,
	} {
		if got := openFlags(call); got != want {
			t.Errorf("%q: got %#x, want %#x", call, got, want)
		}
	}
}

func TestInspectKnowsThisProcess(t *testing.T) {
	self, alive := inspect(int32(unix.Gettid()))
	uid := uint32(os.Getuid())
	if !alive || int(self.process) != os.Getpid() || int(self.parent) != os.Getppid() ||
		!self.runsAs(uid) || self.runsAs(uid+1) {
		t.Errorf("got %+v, alive: %t", self, alive)
	}
}

func TestASetuidProcessIsNobodysToHold(t *testing.T) {
	if sudo := (task{uids: "1000\t0\t0\t0"}); sudo.runsAs(1000) || sudo.runsAs(0) {
		t.Error("a process with mixed ids was taken for one user's")
	}
}

func FuzzKernelInput(f *testing.F) {
	f.Add(kernelEvent(f, -1, 101, []byte{1, 2}, "pre-commit"))
	f.Add([]byte("257 0xffffff9c 0x55d0 0x241 0x1b6"))
	f.Fuzz(func(t *testing.T, input []byte) {
		openFlags(string(input))
		parseEvents(input, func(e event) {
			if strings.ContainsRune(e.name+string(e.dir), 0) {
				t.Errorf("%+v has a NUL, which the wire cannot carry", e)
			}
		})
	})
}
