package model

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

// Component is the state of an optional part, such as the gate or a sink.
type Component struct {
	Name  string `json:"name"`
	State string `json:"state"`
}
