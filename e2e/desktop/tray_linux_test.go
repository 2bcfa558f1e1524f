package desktop

import (
	"crypto/sha256"
	"fmt"
	"strings"
	"testing"

	"github.com/godbus/dbus/v5"

	"trustwatch/e2e/harness"
	"trustwatch/e2e/testenv"
)

// panel reads a tray icon as a desktop's panel does.
type panel struct {
	t          *testing.T
	item, menu dbus.BusObject
}

type menuEntry struct {
	ID         int32
	Properties map[string]dbus.Variant
	Children   []dbus.Variant
}

// entries returns the visible entries under one, by label.
func (p panel) entries(parent int32) map[string]int32 {
	var revision uint32
	var root menuEntry
	_ = p.menu.Call("com.canonical.dbusmenu.GetLayout", 0, parent, int32(1), []string{}).Store(&revision, &root)
	visible := map[string]int32{}
	for _, child := range root.Children {
		var entry menuEntry
		if child.Store(&entry) != nil || entry.Properties["visible"].Value() == false {
			continue
		}
		if label, labelled := entry.Properties["label"].Value().(string); labelled {
			visible[label] = entry.ID
		}
	}
	return visible
}

func (p panel) labels() string {
	top := p.entries(0)
	return fmt.Sprint(top, p.entries(top["Recent writes"]))
}

func (p panel) click(prefix string) { p.clickUnder(0, prefix) }

func (p panel) clickUnder(parent int32, prefix string) {
	for label, id := range p.entries(parent) {
		if strings.HasPrefix(label, prefix) {
			p.menu.Call("com.canonical.dbusmenu.Event", 0, id, "clicked", dbus.MakeVariant(""), uint32(0))
		}
	}
}

// iconWith waits for texts in the menu, and returns a digest of the icon that goes with them.
func (p panel) iconWith(texts ...string) [sha256.Size]byte {
	p.t.Helper()
	awaitText(p.t, p.labels, texts...)
	var pixmaps []struct {
		Width, Height int32
		Pixels        []byte
	}
	if err := p.item.StoreProperty("org.kde.StatusNotifierItem.IconPixmap", &pixmaps); err != nil || len(pixmaps) == 0 {
		p.t.Fatalf("no icon: %v", err)
	}
	return sha256.Sum256(pixmaps[0].Pixels)
}

func startTray(t *testing.T, site *harness.Site) panel {
	conn := startBus(t, site).Connect(t)
	tray := site.Command("trustwatch-tray")
	background(t, tray)
	name := fmt.Sprintf("org.kde.StatusNotifierItem-%d-1", tray.Process.Pid)
	p := panel{t: t, item: conn.Object(name, "/StatusNotifierItem")}
	testenv.Eventually(t, "the icon names its menu", func() bool {
		var menu dbus.ObjectPath
		err := p.item.StoreProperty("org.kde.StatusNotifierItem.Menu", &menu)
		p.menu = conn.Object(name, menu)
		return err == nil
	})
	return p
}

func TestTheTrayFollowsTheDaemon(t *testing.T) {
	t.Parallel()
	site := newShop(t, harness.Options{})
	opened := useRecordingTerminal(site)
	p := startTray(t, site)
	down := p.iconWith("trustwatchd is not running")
	daemon := site.StartDaemon(site.Path("shop"))
	guarding := p.iconWith("Guarding 1 folder")
	item := plantTask(site, "make my_target")
	waiting := p.iconWith("1 file waiting", "shop/.vscode/tasks.json would run `make my__target`",
		"tasks.json   quarantined")
	p.click("shop/")
	awaitText(t, opened, "review --keep-open "+string(item.ID))
	site.Run("trustwatch", "pause", "1h")
	paused := p.iconWith("Paused until")
	if icons := map[[sha256.Size]byte]bool{down: true, guarding: true, waiting: true, paused: true}; len(icons) != 4 {
		t.Errorf("four states share %d icons", len(icons))
	}

	site.Run("trustwatch", "resume")
	daemon.Kill()
	p.iconWith("trustwatchd is not running")
	site.StartDaemon(site.Path("shop"))
	if p.iconWith("1 file waiting") != waiting {
		t.Error("the icon did not come back with the daemon")
	}
}

func TestTheTrayIsNotGreenWhileAFileIsLive(t *testing.T) {
	t.Parallel()
	site := newShop(t, harness.Options{})
	p := startTray(t, site)
	site.StartDaemon(site.Path("shop"))
	guarding := p.iconWith("Guarding 1 folder")
	site.Write("shop/.envrc", "./unwanted\n", 0o644)
	task := plantTask(site, "make")
	p.iconWith("1 file is live; 1 quarantined", "Live: shop/.envrc would run `./unwanted`")
	site.Run("trustwatch", "reject", task.ID.Short())
	if p.iconWith("1 file is live, and waiting") == guarding {
		t.Error("the icon is green")
	}
}

func TestTheTrayPausesOnlyOnAYesInTheTerminal(t *testing.T) {
	t.Parallel()
	site := newShop(t, harness.Options{})
	// This terminal types what the file "answer" holds, and keeps what it was shown.
	site.Write("terminal", "#!/bin/sh\nshift\n\"$@\" <\"$HOME/answer\" >>\"$HOME/shown\" 2>&1\n"+
		"echo closed >>\"$HOME/shown\"\n", 0o755)
	site.Write(configFile, "terminal: ["+site.Path("terminal")+", --]\n", 0o644)
	site.Write("answer", "\n", 0o644)
	shown := func() string { return contentOf(site, "shown") }
	p := startTray(t, site)
	p.iconWith("Start the daemon…")
	p.click("Start")
	awaitText(t, shown, "Start trustwatchd, now and at each login? [y/N] closed")

	site.StartDaemon(site.Path("shop"))
	p.iconWith("Guarding 1 folder")
	p.clickUnder(p.entries(0)["Pause"], "For an hour")
	awaitText(t, shown, "meanwhile? [y/N] closed")
	if !site.Status().PausedUntil.IsZero() {
		t.Fatal("a click alone paused the daemon")
	}
	site.Write("answer", "y\n", 0o644)
	p.clickUnder(p.entries(0)["Pause"], "For an hour")
	p.iconWith("Paused until", "Resume")
	p.click("Resume")
	p.iconWith("Guarding 1 folder")
}
