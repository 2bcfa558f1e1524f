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

func (p panel) click(prefix string) {
	for label, id := range p.entries(0) {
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

func TestTheTrayFollowsTheDaemon(t *testing.T) {
	t.Parallel()
	site := newShop(t, harness.Options{})
	conn, opened := startBus(t, site).Connect(t), useRecordingTerminal(site)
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
