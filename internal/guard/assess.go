package guard

import (
	"fmt"
	"path"
	"slices"

	"trustwatch/internal/handoff"
	"trustwatch/internal/handoff/survey"
	"trustwatch/internal/handoff/verdict"
	"trustwatch/internal/model"
	"trustwatch/internal/sys/safefs"
)

// assessment is the verdict on one version of a file, with its grounds.
type assessment struct {
	survey.Finding
	verdict.Verdict

	all      []model.Capability   // its own, and those that its references would newly activate
	targets  []survey.Finding     // the files that hold the latter
	culprits []model.CapabilityID // its own capabilities that offend, or activate one that does
}

// showsOffence reports whether it offends by more than being unreadable so far.
func (a *assessment) showsOffence() bool {
	return slices.ContainsFunc(a.Unaccepted, func(c model.Capability) bool {
		return c.Kind != model.Opaque && slices.Contains(a.Offending, c.ID)
	})
}

// assess judges a version of a path. It changes nothing.
func (w *workspace) assess(path string, snapshot safefs.Snapshot, readings []survey.Reading, unreviewed []model.CapabilityID) *assessment {
	a := &assessment{Finding: survey.Finding{Path: path, Snapshot: snapshot, Readings: readings}}
	standing := w.standings()
	w.examine(a)
	if w.isAcceptedLink(path, snapshot) {
		// All that can be unreadable about a link is that it leads nowhere. Its
		// references stay, so whatever appears there is judged.
		a.all = slices.DeleteFunc(a.all, func(c model.Capability) bool { return c.Kind == model.Opaque && len(a.References) > 0 })
	}
	activators := w.activate(a, standing)
	a.Verdict = verdict.Judge(verdict.Change{Capabilities: a.all, Unreviewed: unreviewed, Standing: standing})
	for _, id := range a.Offending {
		if from, activated := activators[id]; activated {
			id = from
		}
		a.culprits = append(a.culprits, id)
	}
	return a
}

func (w *workspace) isAcceptedLink(path string, snapshot safefs.Snapshot) bool {
	f := w.files[path]
	return snapshot.IsLink() && f != nil && f.Placed.Value() == snapshot.Version && len(f.Unreviewed) == 0
}

// surviveParser makes a parser's bug cost one approval, not a daemon that dies at every start.
func (w *workspace) surviveParser(a *assessment) {
	if fault := recover(); fault != nil {
		a.all = append(a.all, w.unread(a, fmt.Sprintf("trustwatch failed to read it (%v)", fault)))
	}
}

// examine finds the file's own capabilities.
func (w *workspace) examine(a *assessment) {
	defer w.surviveParser(a)
	a.Finding = w.underPolicy(w.layout.Examine(a.Path, a.Snapshot, a.Readings))
	a.all = slices.Clone(a.Capabilities)
}

// activate adds what the file's references lead to, and returns which of its
// own capabilities activates each of those.
func (w *workspace) activate(a *assessment, standing func(model.Capability) verdict.Standing) (activators map[model.CapabilityID]model.CapabilityID) {
	if len(a.References) == 0 {
		return nil
	}
	defer w.surviveParser(a)
	activators = map[model.CapabilityID]model.CapabilityID{}
	trail := trail{workspace: w, origin: a.Path, follower: w.layout.Follower(), seen: map[string]bool{}}
	for _, ref := range a.References {
		for _, target := range trail.follow(ref) {
			a.targets = append(a.targets, target)
			for _, c := range target.Capabilities {
				a.all, activators[c.ID] = append(a.all, c), ref.From
				from := slices.IndexFunc(a.all, func(own model.Capability) bool { return own.ID == ref.From })
				if from >= 0 && c.Action.Stronger(a.all[from].Action) && !standing(c).Covers(c) {
					a.all[from].Action = c.Action
				}
			}
		}
	}
	if trail.follower.Exhausted() {
		a.all = append(a.all, w.unread(a, "it refers to more than can be read, or to a directory that cannot be listed"))
		for _, ref := range a.References {
			activators[a.all[len(a.all)-1].ID] = ref.From
		}
	}
	return activators
}

func (w *workspace) unread(a *assessment, why string) model.Capability {
	c := model.Capability{
		ID: model.CapabilityID("v1:" + string(model.DigestOf([]byte("unread "+a.Snapshot.Digest)))), Path: a.Path, Rule: "trustwatch.unread",
		Host: "its host", Kind: model.Opaque, Trigger: "whenever it is read", Automatic: true, Value: why,
		Action: survey.Strongest(a.Readings),
	}
	if w.isHome() {
		c.Action = model.Alert
	}
	c.Action = w.policy.Action(c)
	return c
}

func (w *workspace) applyPolicy(caps []model.Capability) {
	for i := range caps {
		caps[i].Action = w.policy.Action(caps[i])
	}
}

func isScriptOnly(readings []survey.Reading) bool {
	return len(readings) > 0 && !slices.ContainsFunc(readings, func(r survey.Reading) bool { return r.As != "" })
}

// underPolicy applies the user's overrides. A script follows the command that runs it.
func (w *workspace) underPolicy(finding survey.Finding) survey.Finding {
	alertOnly := isScriptOnly(finding.Readings) && w.isAlertOnly(finding.Path)
	for i, c := range finding.Capabilities {
		if alertOnly && c.Action == model.Quarantine {
			c.Action = model.Alert
		}
		action := w.policy.Action(c)
		for k, ref := range finding.References {
			if action != finding.Capabilities[i].Action && ref.From == c.ID && ref.Script != nil {
				script := *ref.Script
				script.Action = action
				finding.References[k].Script = &script
			}
		}
		finding.Capabilities[i].Action = action
	}
	w.applyPolicy(finding.Protections)
	return finding
}

// trail follows references to the files that are not guarded in their own right yet.
type trail struct {
	*workspace
	origin   string
	follower *survey.Follower
	seen     map[string]bool
}

func (t trail) follow(ref handoff.Reference) []survey.Finding {
	key := ref.Path + "\x00" + ref.As
	if t.seen[key] || t.layout.InForce(ref) {
		return nil
	}
	t.seen[key] = true
	var findings []survey.Finding
	for _, found := range t.follower.Follow(ref) {
		if found.Path == t.origin {
			continue
		}
		found = t.underPolicy(t.withoutGuarded(found))
		findings = append(findings, found)
		for _, next := range found.References {
			findings = append(findings, t.follow(next)...)
		}
	}
	return findings
}

// withoutGuarded leaves out what the file already answers for at its own path,
// as a main work tree's hooks do when a linked one points to them.
func (w *workspace) withoutGuarded(found survey.Finding) survey.Finding {
	owner := w.guard.workspaceOf(found.Path)
	if owner == nil {
		return found
	}
	readings := survey.Applicable(owner.layout.Readings(found.Path), found.Snapshot.Mode)
	guarded := map[model.CapabilityID]model.Action{}
	for _, c := range owner.layout.Examine(found.Path, found.Snapshot, readings).Capabilities {
		guarded[c.ID] = c.Action
	}
	found.Capabilities = slices.DeleteFunc(found.Capabilities, func(c model.Capability) bool {
		action, isGuarded := guarded[c.ID]
		return isGuarded && !c.Action.Stronger(action)
	})
	found.References = slices.DeleteFunc(found.References, func(ref handoff.Reference) bool {
		return !slices.ContainsFunc(found.Capabilities, func(c model.Capability) bool { return c.ID == ref.From }) && guarded[ref.From] != ""
	})
	return found
}

// guardedByAnother reports whether a file outside the root lies in another
// workspace, which reads it in the same ways.
func (w *workspace) guardedByAnother(file string, readings []survey.Reading) bool {
	if w.layout.Inside(file) {
		return false
	}
	owner := w.guard.workspaceOf(file)
	if owner == nil || owner == w || owner.isHome() != w.isHome() {
		return false
	}
	theirs := owner.layout.Readings(file)
	return !slices.ContainsFunc(readings, func(ours survey.Reading) bool {
		return !slices.ContainsFunc(theirs, func(r survey.Reading) bool {
			return path.Base(r.As) == path.Base(ours.As) && !ours.Strongest.Stronger(r.Strongest)
		})
	})
}

// offends reports whether a version would be quarantined if it were at path now.
func (w *workspace) offends(path string, snapshot safefs.Snapshot) bool {
	if snapshot.Blank() || w.mustLeave(path) != "" {
		return false
	}
	a := w.assessProposed(path, snapshot)
	return len(a.Offending) > 0 && w.gitExcuse(a) == ""
}

// assessProposed is assess for a version that need not be on the disk.
func (w *workspace) assessProposed(path string, snapshot safefs.Snapshot) *assessment {
	var unreviewed []model.CapabilityID
	if f := w.files[path]; f != nil {
		unreviewed = f.Unreviewed
	}
	return w.assess(path, snapshot, w.readingsFor(path, snapshot.Mode), unreviewed)
}
