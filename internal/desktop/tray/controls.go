//go:build linux || cgo

package tray

import (
	"context"
	"fmt"
	"strings"

	"trustwatch/internal/model"
)

// pauseLength is a duration as `trustwatch pause` takes it, and as the menu says it.
type pauseLength struct{ argument, words string }

var pauseLengths = []pauseLength{{"10m", "10 minutes"}, {"1h", "an hour"}, {"8h", "8 hours"}}

// controls are what the menu's clicks do. An error says what to type instead.
type controls struct {
	ctx      context.Context
	daemon   Daemon
	terminal Terminal
}

func (c controls) review(item model.ItemID) error {
	return orType(c.terminal.Review(item), "review")
}

func (c controls) pause(length pauseLength) error {
	return c.confirm("Pause trustwatch for "+length.words+", and take no file out meanwhile?", "pause", length.argument)
}

// resume weakens nothing, so it needs a terminal only if the daemon will not take the tray's word.
func (c controls) resume() error {
	ctx, cancel := context.WithTimeout(c.ctx, answerWithin)
	defer cancel()
	if c.daemon.Resume(ctx) == nil {
		return nil
	}
	return c.confirm("End the pause?", "resume")
}

func (c controls) start() error {
	return c.confirm("Start trustwatchd, now and at each login?", "service", "install")
}

func (c controls) confirm(question string, args ...string) error {
	return orType(c.terminal.Confirm(question, args...), args...)
}

func orType(err error, args ...string) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("run `trustwatch %s` yourself: %w", strings.Join(args, " "), err)
}
