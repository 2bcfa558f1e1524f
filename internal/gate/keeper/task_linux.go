package keeper

import (
	"errors"
	"runtime"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sys/unix"
)

// task is what /proc says of a thread.
type task struct {
	process, parent int32
	uids            string // real, effective, saved and file-system
}

func procPath(id int32, name string) string { return "/proc/" + strconv.Itoa(int(id)) + "/" + name }

// readProc returns the start of a file of /proc, or nothing if the thread is gone.
func readProc(id int32, name string) string {
	fd, err := unix.Open(procPath(id, name), unix.O_RDONLY|unix.O_CLOEXEC, 0)
	if err != nil {
		return ""
	}
	defer unix.Close(fd)
	var buffer [512]byte
	size, _ := unix.Read(fd, buffer[:])
	return string(buffer[:max(size, 0)])
}

func inspect(id int32) (t task, alive bool) {
	status := readProc(id, "status")
	// The kernel escapes newlines in the one field that a process chooses, its name.
	field := func(name string) string {
		_, rest, _ := strings.Cut(status, "\n"+name+":\t")
		value, _, _ := strings.Cut(rest, "\n")
		return value
	}
	process, _ := strconv.ParseInt(field("Tgid"), 10, 32)
	parent, _ := strconv.ParseInt(field("PPid"), 10, 32)
	return task{process: int32(process), parent: int32(parent), uids: field("Uid")}, process != 0
}

// isThreadOf sends no signal. Being refused shows as well as success that the thread is there.
func isThreadOf(process, thread int32) bool {
	err := unix.Tgkill(int(process), int(thread), 0)
	return err == nil || errors.Is(err, unix.EPERM)
}

// runsAs wants all four ids to match, so that a user cannot hold up sudo.
func (t task) runsAs(uid uint32) bool {
	id := strconv.FormatUint(uint64(uid), 10)
	return t.uids == strings.Repeat(id+"\t", 3)+id
}

// onlyWrites reports whether a blocked thread's open cannot read the present
// content. The event does not say, but the system call's arguments do. In
// doubt, the thread is a reader.
func onlyWrites(thread int32) bool {
	call := readProc(thread, "syscall")
	// The event can reach us before its thread has gone to sleep.
	for pause := 10 * time.Microsecond; call == "running\n" && pause < time.Second/2; pause *= 2 {
		_ = unix.Nanosleep(new(unix.NsecToTimespec(int64(pause))), nil) // time.Sleep rounds up to a millisecond
		call = readProc(thread, "syscall")
	}
	flags := openFlags(call)
	const fresh = unix.O_CREAT | unix.O_EXCL
	return flags&unix.O_ACCMODE == unix.O_WRONLY || flags&unix.O_TRUNC != 0 || flags&fresh == fresh
}

// openFlags reads "number argument...". It is O_RDONLY for any other call.
func openFlags(call string) uint64 {
	const amd64Open, amd64Creat = "2", "85"
	words := strings.Fields(call)
	var flags uint64
	switch {
	case len(words) < 4:
	case words[0] == strconv.Itoa(unix.SYS_OPENAT):
		flags, _ = strconv.ParseUint(words[3], 0, 64)
	case words[0] == amd64Open && runtime.GOARCH == "amd64":
		flags, _ = strconv.ParseUint(words[2], 0, 64)
	case words[0] == amd64Creat && runtime.GOARCH == "amd64":
		flags = unix.O_WRONLY
	}
	return flags
}
