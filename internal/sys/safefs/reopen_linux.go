package safefs

import (
	"fmt"
	"strconv"

	"golang.org/x/sys/unix"
)

// Reopen reads the inode behind an O_PATH descriptor, whether or not it still has a name.
func Reopen(pathOnly int) Snapshot {
	var raw unix.Stat_t
	if err := unix.Fstat(pathOnly, &raw); err != nil {
		return unreadable(Stat{}, err.Error())
	}
	stat := statOf(&raw)
	switch {
	case !stat.Mode.IsRegular():
		return unreadable(stat, "it is not a regular file")
	case stat.Size > MaxHashed:
		return unreadable(stat, fmt.Sprintf("it is larger than %d MiB", MaxHashed>>20))
	}
	fd, err := unix.Open("/proc/self/fd/"+strconv.Itoa(pathOnly), unix.O_RDONLY|unix.O_NONBLOCK|unix.O_CLOEXEC, 0)
	if err != nil {
		return unreadable(stat, err.Error())
	}
	defer unix.Close(fd)
	snapshot, err := readOpen(fd, stat)
	if err != nil {
		return unreadable(stat, err.Error())
	}
	return snapshot
}
