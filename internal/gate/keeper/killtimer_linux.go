package keeper

import (
	"time"
	"unsafe"

	"golang.org/x/sys/unix"
)

// stallLimit is how long a stopped or stuck gate can hold anyone's open.
const stallLimit = 5 * time.Second

// killTimer is a kernel timer that kills this process unless it is postponed.
// The kernel waits for a permission answer for ever, and a stopped process can
// run no timer of its own.
type killTimer int32

func armKillTimer() (killTimer, error) {
	event := struct { // struct sigevent; a zero sigev_notify is SIGEV_SIGNAL
		_      uintptr
		signal int32
		_      [60]byte
	}{signal: int32(unix.SIGKILL)}
	var timer killTimer
	_, _, errno := unix.Syscall(unix.SYS_TIMER_CREATE, unix.CLOCK_MONOTONIC,
		uintptr(unsafe.Pointer(&event)), uintptr(unsafe.Pointer(&timer)))
	if errno != 0 {
		return 0, errno
	}
	return timer, timer.postpone()
}

func (timer killTimer) postpone() error {
	expiry := unix.ItimerSpec{Value: unix.NsecToTimespec(int64(stallLimit))}
	_, _, errno := unix.Syscall6(unix.SYS_TIMER_SETTIME, uintptr(timer), 0,
		uintptr(unsafe.Pointer(&expiry)), 0, 0, 0)
	if errno != 0 {
		return errno
	}
	return nil
}
