package seat

import (
	"testing"

	"trustwatch/e2e/harness"
	"trustwatch/e2e/testenv"
)

// Dunst is a real notification server with its stock mouse buttons.
type Dunst struct {
	Printed func() string // every notification that it was given

	t    *testing.T
	site *harness.Site
}

// StartDunst needs the site's bus and display.
func StartDunst(t *testing.T, site *harness.Site) Dunst {
	testenv.Program(t, "xdotool")
	site.Write("dunstrc", "[global]\nmarkup = full\n", 0o644)
	printed := Background(t, site.Command(testenv.Program(t, "dunst"), "-print", "-config", site.Path("dunstrc")))
	AwaitText(t, func() string {
		return site.Run("dbus-send", "--print-reply", "--dest=org.freedesktop.DBus", "/",
			"org.freedesktop.DBus.NameHasOwner", "string:org.freedesktop.Notifications")
	}, "true")
	return Dunst{Printed: printed, t: t, site: site}
}

// AwaitDisplayed waits until so many notifications are on the screen.
func (d Dunst) AwaitDisplayed(count string) {
	d.t.Helper()
	AwaitText(d.t, func() string { return "\n" + d.site.Run("dunstctl", "count", "displayed") }, "\n"+count+"\n")
}

// MiddleClick invokes the action of the notification on top.
func (d Dunst) MiddleClick() {
	d.site.Run("xdotool", "search", "--sync", "--onlyvisible", "--class", "Dunst", "mousemove", "--window", "%1", "40",
		"20", "click", "2")
}
