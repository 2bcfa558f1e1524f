package api

// GateComponent is the name of the gate in Status.Components.
const GateComponent = "gate"

// The states of that component.
const (
	GateOn       = "on" // followed by what it holds
	GateStarting = "starting"
	GateAbsent   = "off (optional, and not running)"
	GateDisabled = "off (gate.enabled is false)"
	GateDown     = "down"
)

// EventDenied records that the gate kept a process from reading unapproved content.
const EventDenied Event = "denied"

// The gate's problems.
const (
	ProblemGateDown    ProblemCode = "gate-down"
	ProblemGateRefused ProblemCode = "gate-refused" // it would not take one directory
)
