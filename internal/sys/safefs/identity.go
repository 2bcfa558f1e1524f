package safefs

import "time"

// Identity tells a directory from every other, under whatever name. An inode
// number is used again after a deletion, and a device number does not outlast a
// reboot, so it is the number with the time of birth.
type Identity struct {
	Inode uint64
	Born  int64 // nanoseconds since 1970; zero where the file system does not say
}

// BornAt is when the directory was made.
func (id Identity) BornAt() time.Time { return time.Unix(0, id.Born) }
