//go:build !linux && !cgo

package tray

import (
	"context"
	"errors"
)

// Run explains that this build cannot show a tray.
func Run(context.Context, Daemon, Terminal) error {
	return errors.New("the macOS tray needs cgo; build it on a Mac with `CGO_ENABLED=1 go install ./cmd/trustwatch-tray`")
}
