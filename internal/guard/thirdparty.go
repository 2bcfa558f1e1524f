package guard

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"trustwatch/internal/handoff"
	"trustwatch/internal/handoff/survey"
	"trustwatch/internal/model"
	"trustwatch/internal/state"
	"trustwatch/internal/sys/safefs"
	"trustwatch/internal/vcs/evidence"
	"trustwatch/internal/vcs/git"
)

// dormancy is what lies in a third-party or fixture tree, and does nothing until its own folder is opened.
type dormancy struct {
	folder       string
	capabilities []model.Capability // at their full strength
}

// soften has what is dormant only alert, so that vendored trees stay whole. It
// keeps no state, since a root also asks about the files of others.
func soften(layout *survey.Layout, finding survey.Finding) (survey.Finding, dormancy) {
	var d dormancy
	reachesOut := func(reading survey.Reading) bool { return !layout.Catalogue.InThirdPartyTree(path.Dir(reading.As)) }
	if layout.Realm == handoff.Home || len(finding.Readings) == 0 || slices.ContainsFunc(finding.Readings, reachesOut) {
		return finding, d
	}
	top := workspaceIn(layout, finding.Path)
	managers := hookManagers(layout.Catalogue, top)
	for i, c := range finding.Capabilities {
		folder, confined := confinement(layout, top, finding.Readings, c.Rule, managers)
		if !confined {
			continue
		}
		d.folder = folder
		if c.Action != model.Record {
			d.capabilities = append(d.capabilities, c)
			finding.Capabilities[i].Action = model.Alert
			finding.Capabilities[i].Tolerated = true
		}
		isIts := func(ref handoff.Reference) bool { return ref.From == c.ID }
		finding.References = slices.DeleteFunc(finding.References, isIts)
	}
	return finding, d
}

// confinement returns the folder that has to be opened before a rule's findings take effect, under every reading.
func confinement(
	layout *survey.Layout, top string, readings []survey.Reading, rule string, managers []string,
) (folder string, confined bool) {
	for _, reading := range readings {
		relative, inProject := model.Below(filepath.Join(layout.Root, reading.As), top)
		base, ok := layout.Catalogue.ThirdPartyFolder(relative, rule, managers...)
		if !inProject || !ok {
			return "", false
		}
		folder = filepath.Join(top, base)
	}
	return folder, true
}

// hookManagers returns those that a project's hooks start, and that look into its subfolders.
func hookManagers(catalogue *handoff.Catalogue, top string) (managers []string) {
	dirs := []string{filepath.Join(top, ".husky")}
	if repo, err := git.Open(top); err == nil {
		dirs = append(dirs, filepath.Join(repo.CommonDir, "hooks"))
	}
	for _, dir := range dirs {
		entries, _ := safefs.ReadDir(dir)
		for _, entry := range entries {
			if !strings.HasSuffix(entry.Name(), ".sample") {
				hook, _ := evidence.ReadSmall(filepath.Join(dir, entry.Name()), maxCached)
				managers = append(managers, catalogue.HookManagers(hook)...)
			}
		}
	}
	return managers
}

// wakeDormant has a project's dormant files judged again if a new hook starts a manager that may read them.
func (r *root) wakeDormant(hook *assessment) {
	isHook := func(c model.Capability) bool { return c.Host == "git" || strings.HasPrefix(c.Rule, "stub.") }
	if !slices.ContainsFunc(hook.Capabilities, isHook) || len(r.layout.Catalogue.HookManagers(hook.Snapshot.Data)) == 0 {
		return
	}
	for f := range r.files.beneath([]string{r.workspaceOf(hook.Path)}) {
		if f.dormantIn != "" {
			f.settledAs = nil
			r.dirty.Add(f.path, true)
		}
	}
}

// dormantAround returns what opening a directory would wake, and nobody has approved.
func (r *root) dormantAround(dir string) (items []model.Item) {
	for _, f := range r.files.byPath {
		if f.dormantIn == "" || !model.Within(dir, f.dormantIn) {
			continue
		}
		snapshot, _ := safefs.Read(f.path)
		a := r.assessVersion(f.path, snapshot)
		standing := r.judge.standings(a.place)
		a.Unaccepted = slices.DeleteFunc(a.dormant.capabilities, func(c model.Capability) bool {
			return standing(c) == model.StandingApproved || (c.Action != model.Quarantine && !c.RunsByItself())
		})
		if len(a.Unaccepted) == 0 {
			continue
		}
		r.guard.Update(func(tx *state.Tx) {
			item := r.describe(tx, a, safefs.Version{})
			item.Note = "it lies in a third-party tree, and runs when this folder is opened"
			items = append(items, state.Listed(r.report(tx, f, item)))
		})
	}
	return items
}
