package server

import "golang.org/x/sys/unix"

// These locks belong to the open file. A process's lock would be lost when the
// daemon closed another descriptor of the file, such as one that a peer sent.
const (
	setLock = unix.F_OFD_SETLK
	getLock = unix.F_OFD_GETLK
)
