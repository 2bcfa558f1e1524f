package api

import "time"

// Mode says whether the daemon may touch files.
type Mode string

// The modes.
const (
	Enforce Mode = "enforce"
	Observe Mode = "observe"
)

// ProblemCode names one way in which protection is degraded.
type ProblemCode string

// Problem is a degraded state with its remedy.
type Problem struct {
	Code    ProblemCode `json:"code"`
	Path    string      `json:"path,omitempty"`
	Message string      `json:"message"`
	Fix     string      `json:"fix,omitempty"`

	// Failing is set when something is exposed or unwatched, which fails `status`.
	Failing bool `json:"failing"`
}

// WorkspaceStatus describes one watched directory.
type WorkspaceStatus struct {
	Path         string `json:"path"`
	Home         bool   `json:"home,omitempty"` // only the handoff files of the home directory
	Ready        bool   `json:"ready"`
	Directories  int    `json:"directories"` // seen so far
	Polled       int    `json:"polled"`      // of those, how many have no watch
	Repositories int    `json:"repositories"`
	Files        int    `json:"files"`
}

// Component is the state of an optional part, such as the gate or a sink.
type Component struct {
	Name  string `json:"name"`
	State string `json:"state"`
}

// Status is the daemon's state.
type Status struct {
	Version     string            `json:"version"`
	PID         int               `json:"pid"`
	Started     time.Time         `json:"started"`
	Mode        Mode              `json:"mode"`
	PausedUntil time.Time         `json:"paused_until,omitzero"`
	Ready       bool              `json:"ready"`
	Pending     int               `json:"pending"`
	Exposed     int               `json:"exposed"`
	Workspaces  []WorkspaceStatus `json:"workspaces"`
	Components  []Component       `json:"components"`
	Problems    []Problem         `json:"problems"`
}

// Healthy reports whether everything is reconciled, watched and contained.
func (s Status) Healthy() bool {
	for _, problem := range s.Problems {
		if problem.Failing {
			return false
		}
	}
	return s.Ready && s.Exposed == 0
}
