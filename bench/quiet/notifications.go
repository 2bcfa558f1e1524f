package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"sync/atomic"

	"github.com/godbus/dbus/v5"
)

const (
	notificationsName = "org.freedesktop.Notifications"
	notificationsPath = "/org/freedesktop/Notifications"

	// On this bus nothing starts on demand.
	busSettings = `<busconfig>
  <type>session</type>
  <listen>%s</listen>
  <policy context="default"><allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy>
</busconfig>`
)

// notifications is a notification server that only counts.
type notifications struct{ shown atomic.Uint32 }

// startDesktop gives the user a session bus with a notification server on it.
func (u *user) startDesktop(ctx context.Context) (*notifications, error) {
	settings := filepath.Join(u.runtimeDir(), "bus.conf")
	if err := os.WriteFile(settings, fmt.Appendf(nil, busSettings, u.busAddress()), 0o600); err != nil {
		return nil, err
	}
	var conn *dbus.Conn
	err := u.background(ctx, u.command(ctx, "dbus-daemon", "--nofork", "--config-file", settings), func() bool {
		conn, _ = dbus.Connect(u.busAddress())
		return conn != nil
	})
	if err != nil {
		return nil, fmt.Errorf("counting notifications takes dbus-daemon; install it, or use -ways pull,hand: %w", err)
	}
	u.stops = append(u.stops, func() { _ = conn.Close() })
	server := &notifications{}
	if err := conn.Export(server, notificationsPath, notificationsName); err != nil {
		return nil, err
	}
	_, err = conn.RequestName(notificationsName, dbus.NameFlagDoNotQueue)
	return server, err
}

// Notify counts a notification, unless it rewords one that is on the screen.
func (n *notifications) Notify(
	_ string, replaces uint32, _, _, _ string, _ []string, _ map[string]dbus.Variant, _ int32,
) (uint32, *dbus.Error) {
	if replaces != 0 {
		return replaces, nil
	}
	return n.shown.Add(1), nil
}

// CloseNotification has nothing to close.
func (*notifications) CloseNotification(uint32) *dbus.Error { return nil }

// GetCapabilities names the one feature that every server has.
func (*notifications) GetCapabilities() ([]string, *dbus.Error) { return []string{"body"}, nil }

// GetServerInformation names the server.
func (*notifications) GetServerInformation() (name, vendor, version, specification string, err *dbus.Error) {
	return "quiet", "trustwatch", "1", "1.2", nil
}
