package safefs

import (
	"bytes"
	"strings"

	"golang.org/x/sys/unix"
)

// maxAttributes bounds the extended attributes of one file, with their names.
const maxAttributes = 64 << 10

// Attributes are what a file has besides its content and mode.
type Attributes struct {
	Group    int
	Extended map[string][]byte // ACLs among them
}

// Attributes returns those of a regular file, or nil if it cannot be opened.
func (d *Dir) Attributes(name string) *Attributes {
	fd, stat, err := d.openRegular(name)
	if err != nil {
		return nil
	}
	defer unix.Close(fd)
	attributes := &Attributes{Group: stat.Group}
	if size, _ := unix.Flistxattr(fd, nil); size <= 0 {
		return attributes
	}
	room := make([]byte, maxAttributes)
	size, err := unix.Flistxattr(fd, room)
	if err != nil {
		return attributes
	}
	names := string(room[:size])
	room = room[size:]
	attributes.Extended = map[string][]byte{}
	for key := range strings.SplitSeq(strings.TrimSuffix(names, "\x00"), "\x00") {
		if size, err := unix.Fgetxattr(fd, key, room); err == nil && size <= len(room) {
			attributes.Extended[key] = bytes.Clone(room[:size])
			room = room[size:]
		}
	}
	return attributes
}

// giveTo sets as many of the attributes as this user may.
func (a *Attributes) giveTo(fd int) {
	if a == nil {
		return
	}
	_ = unix.Fchown(fd, -1, a.Group)
	for key, value := range a.Extended {
		_ = unix.Fsetxattr(fd, key, value, 0)
	}
}
