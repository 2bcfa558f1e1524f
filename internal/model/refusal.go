package model

import (
	"errors"
	"fmt"
)

// Refusal is a request that was understood and turned down. It makes a command
// exit with 1, where any other error gives 2.
type Refusal struct {
	Reason string // why, and how to proceed
}

func (r *Refusal) Error() string { return r.Reason }

// Refuse returns a Refusal as an error.
func Refuse(format string, args ...any) error {
	return &Refusal{Reason: fmt.Sprintf(format, args...)}
}

// IsRefusal reports whether err is, or wraps, a Refusal.
func IsRefusal(err error) bool {
	_, refused := errors.AsType[*Refusal](err)
	return refused
}
