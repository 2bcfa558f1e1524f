//go:build linux || cgo

package tray

import (
	"context"
	"fmt"
	"runtime"
	"strings"
	"sync/atomic"

	"trustwatch/internal/model"

	"fyne.io/systray"
	"github.com/godbus/dbus/v5"
)

// Run shows the tray until ctx ends or the user quits it. It must be called
// from the main goroutine. review opens the review, at an item if one is given.
func Run(ctx context.Context, daemon Daemon, review func(model.ItemID) error) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	if runtime.GOOS != "darwin" {
		// The library would start a bus of its own that no panel listens to.
		bus, err := dbus.SessionBusPrivateNoAutoStartup()
		if err != nil {
			return fmt.Errorf("there is no session bus, so no panel can show the icon; "+
				"start the tray from your desktop (%w)", err)
		}
		_ = bus.Close()
		systray.SetTitle("trustwatch") // on macOS a title takes room in the menu bar
	}
	context.AfterFunc(ctx, systray.Quit)
	systray.Run(func() { go Watch(ctx, daemon, newMenu(review).show) }, nil)
	return nil
}

// menu has a fixed set of items that are shown and hidden: panels close or
// misdraw a menu that is rebuilt while it is open.
type menu struct {
	headline, failure, recentMenu *systray.MenuItem
	problems, pending, recent     []*systray.MenuItem
	view                          atomic.Pointer[View]
}

func newMenu(review func(model.ItemID) error) *menu {
	m := &menu{headline: label(systray.AddMenuItem("trustwatch", ""))}
	m.view.Store(&View{})
	for range problemRows {
		m.problems = append(m.problems, label(systray.AddMenuItem("", "")))
	}
	m.failure = label(systray.AddMenuItem("", ""))
	m.failure.Hide()
	failures := make(chan error)
	go func() {
		for err := range failures {
			m.showFailure(err)
		}
	}()
	open := func(item model.ItemID) { go func() { failures <- review(item) }() }

	for row := range pendingRows {
		m.pending = append(m.pending, onClick(systray.AddMenuItem("", ""), func() {
			if rows := m.view.Load().Pending; row < len(rows) {
				open(rows[row].Item)
			}
		}))
	}
	systray.AddSeparator()
	onClick(systray.AddMenuItem("Review…", ""), func() { open("") })
	m.recentMenu = systray.AddMenuItem("Recent writes", "")
	for range recentRows {
		m.recent = append(m.recent, label(m.recentMenu.AddSubMenuItem("", "")))
	}
	systray.AddSeparator()
	onClick(systray.AddMenuItem("Quit the icon", "trustwatch keeps guarding"), systray.Quit)
	return m
}

func label(item *systray.MenuItem) *systray.MenuItem {
	item.Disable()
	return item
}

func onClick(item *systray.MenuItem, act func()) *systray.MenuItem {
	go func() {
		for range item.ClickedCh {
			act()
		}
	}()
	return item
}

func (m *menu) show(view View) {
	m.view.Store(&view)
	systray.SetTemplateIcon(icon(view.Look, true), icon(view.Look, false))
	var pending []string
	for _, row := range view.Pending {
		pending = append(pending, row.Label)
	}
	fill(m.problems, view.Problems)
	fill(m.pending, pending)
	fill(m.recent, view.Recent)
	if len(view.Recent) == 0 {
		m.recentMenu.Disable()
	} else {
		m.recentMenu.Enable()
	}
	systray.SetTooltip("trustwatch: " + view.Headline)
	m.headline.SetTitle(view.Headline)
}

func (m *menu) showFailure(err error) {
	var labels []string
	if err != nil {
		labels = []string{fmt.Sprintf("Run `trustwatch review` yourself: %v", err)}
	}
	fill([]*systray.MenuItem{m.failure}, labels)
}

func fill(items []*systray.MenuItem, labels []string) {
	for i, item := range items {
		if i >= len(labels) {
			item.Hide()
			continue
		}
		text := labels[i]
		if runtime.GOOS != "darwin" {
			text = strings.ReplaceAll(text, "_", "__") // a single one marks an access key
		}
		item.SetTitle(text)
		item.Show()
	}
}
