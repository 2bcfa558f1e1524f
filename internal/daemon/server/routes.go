package server

import (
	"context"
	"fmt"
	"path/filepath"
	"time"

	"trustwatch/internal/api"
	"trustwatch/internal/model"
	"trustwatch/internal/text/display"
)

// maxPause is the longest pause. Observe mode is the way to stop for longer.
const maxPause = 7 * 24 * time.Hour

// Guard is what the core's routes ask of the guard.
type Guard interface {
	Status() api.Status
	Pending() []model.Item
	Show(id model.ItemID) (model.Detail, error)
	Log(query model.LogQuery) ([]model.Entry, error)
	Verify() (model.Verification, error)
	Record(entry model.Entry)
	Versions(ctx context.Context, path string) ([]model.Content, error)
	Check(ctx context.Context, dir string) ([]model.Item, error)
	Allow(ctx context.Context, decision api.Decision) ([]api.Outcome, error)
	Reject(ctx context.Context, decision api.Decision) ([]api.Outcome, error)
	Install(ctx context.Context, edit api.Edit) (api.Outcome, error)
	Restore(ctx context.Context, restore api.Restore) (api.Outcome, error)
	Add(ctx context.Context, dir string) ([]model.Capability, error)
	Remove(ctx context.Context, dir string) error
	Pause(ctx context.Context, duration time.Duration) error
	Resume(ctx context.Context) error
}

func (s *Server) handleCore() {
	guard := s.guard
	Handle(s, api.StatusRoute, func(context.Context, api.None) (api.Status, error) { return guard.Status(), nil })
	Handle(s, api.PendingRoute, func(context.Context, api.None) ([]model.Item, error) { return guard.Pending(), nil })
	Handle(s, api.VerifyRoute, func(context.Context, api.None) (model.Verification, error) { return guard.Verify() })
	Handle(s, api.ShowRoute, func(_ context.Context, item api.Selection) (model.Detail, error) {
		return guard.Show(item.ID)
	})
	Handle(s, api.LogRoute, s.log)
	Handle(s, api.WaitRoute, s.revisions.wait)
	Handle(s, api.VersionsRoute, byPath(guard.Versions))
	Handle(s, api.CheckRoute, byPath(guard.Check))
	Handle(s, api.AllowRoute, guard.Allow)
	Handle(s, api.RejectRoute, guard.Reject)
	Handle(s, api.InstallRoute, guard.Install)
	Handle(s, api.RestoreRoute, guard.Restore)
	Handle(s, api.AddRoute, byPath(guard.Add))
	Handle(s, api.RemoveRoute, byPath(func(ctx context.Context, dir string) (api.None, error) {
		return api.None{}, guard.Remove(ctx, dir)
	}))
	Handle(s, api.PauseRoute, s.pause)
	Handle(s, api.ResumeRoute, func(ctx context.Context, _ api.None) (api.None, error) {
		defer s.Changed()
		return api.None{}, guard.Resume(ctx)
	})
}

// byPath refuses a relative path, which would mean the daemon's own directory.
func byPath[Out any](answer func(context.Context, string) (Out, error)) func(context.Context, model.Location) (Out, error) {
	return func(ctx context.Context, location model.Location) (Out, error) {
		if !filepath.IsAbs(location.Exact()) {
			var nothing Out
			return nothing, fmt.Errorf("the path `%s` is not absolute", display.Line(location.Exact()))
		}
		return answer(ctx, filepath.Clean(location.Exact()))
	}
}

func (s *Server) log(_ context.Context, query model.LogQuery) ([]model.Entry, error) {
	query.Last = min(query.Last, api.MaxLogPage)
	if query.Last <= 0 && (query.First <= 0 || query.First > api.MaxLogPage) {
		query.First = api.MaxLogPage
	}
	return s.guard.Log(query)
}

func (s *Server) pause(ctx context.Context, pause api.Pause) (api.None, error) {
	if pause.Seconds <= 0 || pause.Seconds > maxPause.Seconds() {
		return api.None{}, fmt.Errorf("a pause must be longer than zero and at most %d days; "+
			"for longer, set `mode: observe`", maxPause/(24*time.Hour))
	}
	defer s.Changed()
	return api.None{}, s.guard.Pause(ctx, time.Duration(pause.Seconds*float64(time.Second)))
}
