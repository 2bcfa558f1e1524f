package alert

import (
	"context"
	"fmt"
	"os/exec"
	"runtime"
	"strings"

	"trustwatch/internal/text/display"
)

const wayThrough = "Run `trustwatch review` to allow or reject."

// NewDesktop returns this system's way to show notifications.
func NewDesktop(clicked func(Notice)) Desktop {
	if runtime.GOOS == "darwin" {
		return NotificationCentre{Osascript: "/usr/bin/osascript"}
	}
	return NewFreedesktop(clicked)
}

// NotificationCentre shows notifications on macOS. Those of a program without
// an app bundle cannot be changed, withdrawn or clicked through.
type NotificationCentre struct{ Osascript string }

// Probe implements Desktop.
func (c NotificationCentre) Probe(context.Context) (string, error) {
	if _, err := exec.LookPath(c.Osascript); err != nil {
		return "", err
	}
	return "Notification Centre", nil
}

// Show implements Desktop. The script is constant: text reaches it as arguments.
func (c NotificationCentre) Show(ctx context.Context, notice Notice, _ Handle) (Handle, error) {
	script := `display notification (item 2 of argv) with title "trustwatch" subtitle (item 1 of argv)`
	if notice.Urgent {
		script += ` sound name "Basso"`
	}
	body := notice.Body
	if notice.Waiting {
		body += "\n" + wayThrough
	}
	command := exec.CommandContext(ctx, c.Osascript,
		"-e", "on run argv", "-e", script, "-e", "end run", "--", notice.Title, body)
	command.Dir = "/"
	if output, err := command.CombinedOutput(); err != nil {
		return Handle{}, fmt.Errorf("osascript: %w: %s", err, display.Line(strings.TrimSpace(string(output))))
	}
	return Handle{}, nil
}

// Open implements Desktop.
func (NotificationCentre) Open(Handle) bool { return false }

// Withdraw implements Desktop.
func (NotificationCentre) Withdraw(context.Context, Handle) {}

// Close implements Desktop.
func (NotificationCentre) Close() {}
