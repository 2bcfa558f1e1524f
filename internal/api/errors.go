package api

import (
	"errors"
)

// ErrNotRunning means that no daemon listens on the socket.
var ErrNotRunning = errors.New("the daemon is not running")

// Failure is the body of every reply whose status is not 200.
type Failure struct {
	Error string `json:"error"`
}
