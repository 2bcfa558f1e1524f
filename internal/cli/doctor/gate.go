package doctor

import (
	"context"
	"slices"
	"strings"

	"trustwatch/internal/api"
	"trustwatch/internal/model"
	"trustwatch/internal/text/display"
)

// Gate says whether the optional gate is on, where the system has one. installed says whether its unit is there.
func Gate(installed bool) Check {
	return Check{Name: "gate", Run: func(_ context.Context, env Env) []Finding { return checkGate(env, installed) }}
}

// checkGate leaves the gate's problems to the check that prints all of the daemon's.
func checkGate(env Env, installed bool) []Finding {
	if env.Status == nil {
		return nil
	}
	i := slices.IndexFunc(env.Status.Components, func(c model.Component) bool { return c.Name == api.GateComponent })
	if i < 0 {
		return nil
	}
	const race = ", so a program that starts within milliseconds of a write can read it first"
	switch state := env.Status.Components[i].State; {
	case strings.HasPrefix(state, api.GateOn):
		return []Finding{OK("the gate is " + display.Line(state))}
	case state == api.GateAbsent && !installed:
		return []Finding{Note("the optional gate is not installed"+race,
			"install the deb or the rpm, or follow docs/gate.md; or start tools through `trustwatch check -- CMD`")}
	case state == api.GateAbsent:
		return []Finding{Note("the optional gate is not running"+race, "run `sudo systemctl enable --now trustwatch-gate`")}
	case state == api.GateDisabled:
		return []Finding{Note("the gate is switched off"+race,
			"set gate.enabled to true in "+display.Path(env.Dirs.ConfigFile()))}
	case state == api.GateDown:
		return []Finding{Problem("the gate is down"+race, "see `journalctl -u trustwatch-gate`")}
	}
	return nil
}
