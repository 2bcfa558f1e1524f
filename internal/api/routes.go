package api

import (
	"net/http"
	"time"

	"trustwatch/internal/model"
)

// Level is what a caller must show to use a route.
type Level int

// The levels. Each includes the one before.
const (
	Read   Level = iota // the daemon's own uid
	Report              // and proof that it can write the state directory
	Decide              // and no sign that an agent started it
)

// None stands for a request or a reply that carries nothing.
type None struct{}

// Route is one request of the socket API. The client and the server both use
// this one value, so they cannot disagree about its types or its level.
type Route[In, Out any] struct {
	Method string
	Path   string
	Level  Level
}

// Get declares a route that takes nothing and changes nothing.
func Get[Out any](name string) Route[None, Out] {
	declareAct(name, Looks)
	return Route[None, Out]{Method: http.MethodGet, Path: "/v1/" + name, Level: Read}
}

// Post declares a route that takes a JSON body.
func Post[In, Out any](name string, level Level) Route[In, Out] {
	if level == Read {
		declareAct(name, Looks)
	}
	return Route[In, Out]{Method: http.MethodPost, Path: "/v1/" + name, Level: level}
}

// Deciding declares a route of the level Decide, and what its command does.
func Deciding[In, Out any](name string, act Act) Route[In, Out] {
	declareAct(name, act)
	return Post[In, Out](name, Decide)
}

// The core's routes. A feature declares its own in its own file.
var (
	StatusRoute   = Get[Status]("status")
	PendingRoute  = Get[[]model.Item]("pending")
	VerifyRoute   = Get[model.Verification]("verify")
	ShowRoute     = Post[Selection, model.Detail]("show", Read)
	LogRoute      = Post[model.LogQuery, []model.Entry]("log", Read)
	VersionsRoute = Post[model.Location, []model.Content]("versions", Read)
	CheckRoute    = Post[model.Location, []model.Item]("check", Read)
	WaitRoute     = Post[Revision, Revision]("wait", Read)
	AllowRoute    = Deciding[Decision, []Outcome]("allow", Decides)
	RejectRoute   = Deciding[Decision, []Outcome]("reject", Decides)
	InstallRoute  = Deciding[Edit, Outcome]("install", Decides)
	RestoreRoute  = Deciding[Restore, Outcome]("restore", Decides)
	AddRoute      = Deciding[model.Location, []model.Capability]("add", Reconfigures)
	RemoveRoute   = Deciding[model.Location, None]("remove", Reconfigures)
	PauseRoute    = Deciding[Pause, None]("pause", Stops)
	ResumeRoute   = Deciding[None, None]("resume", Reconfigures)
)

// MaxLogPage is the most entries that one reply of LogRoute holds.
const MaxLogPage = 5000

// MaxWait is the longest that WaitRoute holds a request.
const MaxWait = 30 * time.Second

// Selection names one item.
type Selection struct {
	ID model.ItemID `json:"id"`
}

// Pause asks the daemon to touch no file for a while.
type Pause struct {
	Seconds float64 `json:"seconds"`
}

// Revision differs whenever the ledger or the pending list has changed. The
// zero value is never current.
type Revision struct {
	Number int64 `json:"revision"`
}
