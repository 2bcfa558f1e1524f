package model

// Standing is what has been decided about a capability at its path.
type Standing string

// The standings.
const (
	StandingUnknown  Standing = ""
	StandingReported Standing = "reported" // the user was told of it, which is no approval
	StandingApproved Standing = "approved" // by the user, or by being in the baseline
	StandingRejected Standing = "rejected"
)

// Covers reports whether a capability with this standing needs no further attention.
func (s Standing) Covers(c Capability) bool {
	return c.Action == Record || s == StandingApproved ||
		(s == StandingReported && c.Action == Alert && !c.RunsByItself())
}
