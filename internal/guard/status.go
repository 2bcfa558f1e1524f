package guard

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"slices"
	"sync"

	"trustwatch/internal/api"
	"trustwatch/internal/model"
	"trustwatch/internal/sys/safefs"
	"trustwatch/internal/text/display"
)

// The problems that the guard itself reports.
const (
	problemDatabase         model.ProblemCode = "database"
	problemDatabaseReplaced model.ProblemCode = "database-replaced"
	problemStore            model.ProblemCode = "store"
	problemExposed          model.ProblemCode = "exposed"
	problemMissing          model.ProblemCode = "missing"
	problemUnlisted         model.ProblemCode = "unlisted"
	problemWatchLimit       model.ProblemCode = "watch-limit"
	problemPolling          model.ProblemCode = "polling"
	problemMissedEvents     model.ProblemCode = "missed-events"
	problemContested        model.ProblemCode = "contested"
)

type problemKey struct {
	code model.ProblemCode
	path string
}

// health holds the problems and components that are reported rather than derived.
type health struct {
	mu         sync.Mutex
	problems   map[problemKey]model.Problem
	components map[string]model.Component
}

func newHealth() *health {
	return &health{problems: map[problemKey]model.Problem{}, components: map[string]model.Component{}}
}

func (h *health) set(problem model.Problem) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.problems[problemKey{problem.Code, problem.Path}] = problem
}

func (h *health) clear(code model.ProblemCode, path string) {
	h.mu.Lock()
	defer h.mu.Unlock()
	delete(h.problems, problemKey{code, path})
}

func (h *health) addTo(status *api.Status) {
	h.mu.Lock()
	defer h.mu.Unlock()
	status.Problems = slices.AppendSeq(status.Problems, maps.Values(h.problems))
	for _, name := range slices.Sorted(maps.Keys(h.components)) {
		status.Components = append(status.Components, h.components[name])
	}
}

// SetProblem shows a problem in the status, in place of any with its code and path.
func (g *Guard) SetProblem(problem model.Problem) { g.health.set(problem) }

// ClearProblem withdraws a problem.
func (g *Guard) ClearProblem(code model.ProblemCode, path string) { g.health.clear(code, path) }

// SetComponent shows an optional part in the status. An empty state withdraws it.
func (g *Guard) SetComponent(component model.Component) {
	g.health.mu.Lock()
	defer g.health.mu.Unlock()
	if g.health.components[component.Name] = component; component.State == "" {
		delete(g.health.components, component.Name)
	}
}

// Status returns the guard's state without waiting for any of its goroutines.
func (g *Guard) Status() api.Status {
	status := api.Status{
		Version: g.options.Version, PID: os.Getpid(), Started: g.started,
		Mode: g.settings.Load().Mode, PausedUntil: g.pause.until(), Ready: true,
		Workspaces: []api.WorkspaceStatus{}, Components: []model.Component{}, Problems: []model.Problem{},
	}
	// In this order: a scan asks for its worktrees before it is ready itself.
	workspaces := g.running()
	for _, w := range workspaces {
		w.addTo(&status)
	}
	status.Ready = status.Ready && g.arrangementDue.Load() == 0 && slices.Equal(workspaces, g.running())
	for _, item := range g.records.board.all() {
		if status.Pending++; item.State == model.Exposed {
			status.Exposed++
			status.Problems = append(status.Problems, model.Problem{
				Code: problemExposed, Path: item.Path, Failing: true, Message: item.Note,
				Fix: fmt.Sprintf("look at it with `trustwatch show %s`; the daemon keeps trying", item.ID.Short()),
			})
		}
	}
	g.health.addTo(&status)
	slices.SortFunc(status.Problems, func(a, b model.Problem) int {
		return cmp.Or(cmp.Compare(a.Code, b.Code), cmp.Compare(a.Path, b.Path))
	})
	return status
}

func (w *workspace) addTo(status *api.Status) {
	ready, coverage := w.isReady(), w.tree.Reach()
	status.Ready = status.Ready && ready
	status.Workspaces = append(status.Workspaces, api.WorkspaceStatus{
		Path: w.root, Home: w.isHome(), Ready: ready, Directories: coverage.Directories, Polled: coverage.Polled,
		Repositories: w.layout.Repositories(), Files: int(w.fileCount.Load()),
	})
	status.Problems = append(status.Problems, w.blindSpots()...)
	status.Problems = append(status.Problems, w.slowSpots(coverage)...)
}

func databaseProblem(err error) model.Problem {
	return model.Problem{
		Code: problemDatabase, Message: "the database cannot be written (" + safefs.Cause(err) + "); protection goes on",
		Fix: "free some disk space or fix the state folder's permissions before the daemon stops; it retries by itself",
	}
}

func storeProblem(err error) model.Problem {
	return model.Problem{
		Code:    problemStore,
		Message: "the content store cannot be written (" + display.Line(safefs.Cause(err)) + "), so quarantined files stay in their folders under inert names",
		Fix:     "free some disk space; the daemon retries by itself",
	}
}
