package tray

import (
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"trustwatch/internal/api"
	"trustwatch/internal/model"
	"trustwatch/internal/text/display"
)

const (
	pendingRows = 8
	recentRows  = 10
	problemRows = 3
	nameWidth   = 44
	labelWidth  = 100
)

// Look is which icon is shown.
type Look int

// The looks.
const (
	Guarding Look = iota
	Waiting       // something needs the user
	Paused        // running, but touching no file
	Down
)

// View is all that the tray shows. Its text is printable.
type View struct {
	Look     Look
	Headline string
	Problems []string
	Pending  []Row
	Recent   []string
}

// Row is a line of the menu that opens the review.
type Row struct {
	Label string
	Item  model.ItemID
}

var downView = View{
	Look:     Down,
	Headline: "Not guarding: trustwatchd is not running",
	Problems: []string{"Start it with `trustwatch service install`"},
}

func describe(status api.Status, pending []model.Item, recent []model.Entry, now time.Time) View {
	view := View{}
	view.Look, view.Headline = headline(status, len(pending), now)
	for _, problem := range status.Problems[:min(len(status.Problems), problemRows)] {
		view.Problems = append(view.Problems, display.Clip(display.Line(problem.Message), labelWidth))
	}
	for _, item := range slices.Backward(pending) {
		if len(view.Pending) == pendingRows-1 && len(pending) > pendingRows {
			view.Pending = append(view.Pending, Row{Label: fmt.Sprintf("And %d more", len(pending)-len(view.Pending))})
			break
		}
		label := fileName(item.Workspace, item.Exact()) + " would " + display.Summary(item.Capabilities)
		view.Pending = append(view.Pending, Row{display.Clip(label, labelWidth), item.ID})
	}
	for _, entry := range slices.Backward(recent) {
		if len(view.Recent) < recentRows && entry.Event == model.EventWrite {
			name := fileName(entry.Workspace, entry.Exact())
			view.Recent = append(view.Recent, fmt.Sprintf("%s   %s   %s", clock(entry.Time, now), name, fate(entry)))
		}
	}
	return view
}

func headline(status api.Status, pending int, now time.Time) (Look, string) {
	switch {
	case status.Exposed > 0:
		return Waiting, display.Count(status.Exposed, "file") + " could not be quarantined"
	case status.PausedUntil.After(now):
		return Paused, "Paused until " + clock(status.PausedUntil, now)
	case pending > 0:
		return Waiting, display.Count(pending, "file") + " waiting for you"
	case !status.Ready:
		return Paused, "Starting"
	case !status.Healthy():
		return Waiting, "Not fully guarding: run `trustwatch doctor`"
	case status.Mode == api.Observe:
		return Paused, "Only observing: no file is touched"
	}
	folders := 0
	for _, workspace := range status.Workspaces {
		if !workspace.Home {
			folders++
		}
	}
	if folders == 0 {
		return Paused, "No folder is guarded: run `trustwatch add DIR`"
	}
	return Guarding, "Guarding " + display.Count(folders, "folder")
}

func fileName(workspace, path string) string {
	name := display.ClipStart(display.Relative(workspace, path), nameWidth)
	if workspace == "" {
		return name
	}
	return display.Clip(filepath.Base(display.Path(workspace)), nameWidth/2) + "/" + name
}

func fate(entry model.Entry) string {
	if entry.State.Pending() {
		return string(entry.State)
	}
	return string(entry.Action) + "ed"
}

// clock gives a time rather than an age, which would need the menu redrawn.
func clock(t, now time.Time) string {
	t = t.In(now.Location())
	if t.Format(time.DateOnly) == now.Format(time.DateOnly) {
		return t.Format("15:04")
	}
	return t.Format("2 Jan 15:04")
}
