package api

import "trustwatch/internal/model"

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

// The gate's problems.
const (
	ProblemGateDown    model.ProblemCode = "gate-down"
	ProblemGateRefused model.ProblemCode = "gate-refused" // it would not take one directory
)
