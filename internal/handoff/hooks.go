package handoff

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"trustwatch/internal/handoff/pathset"
	"trustwatch/internal/handoff/stub"
	"trustwatch/internal/model"
)

const preCommitConfig = ".pre-commit-config.yaml"

// hookName returns a file's name without the ending that sets a hook aside.
func hookName(name string) string {
	return strings.TrimSuffix(strings.TrimSuffix(pathset.Fold(name), ".legacy"), ".old")
}

// extractHook judges a file that git executes, which it does only once it may.
func extractHook(r *reading, f finding) {
	if r.Mode&0o111 != 0 {
		extractSourcedHook(r, f)
	}
}

// extractSourcedHook judges a hook that a shell is handed, whatever its mode.
func extractSourcedHook(r *reading, f finding) {
	f.identity = append(f.identity, hookName(r.name()))
	extractGenerated(r, f)
}

// extractGenerated judges a script that a tool may have written.
func extractGenerated(r *reading, f finding) {
	if !r.emitStub(f) && f.Value != "" {
		r.emit(f)
	}
}

// emitStub emits what a generated stub does, and reports whether the file is one.
func (r *reading) emitStub(f finding) bool {
	generated, ok := stub.Recognise(r.name(), r.Data)
	if !ok || (generated.Environment != "" && path.Clean(generated.Environment) != path.Dir(path.Dir(r.Path))) {
		return false
	}
	script := Script{Host: f.Host, Trigger: f.Trigger, Action: f.Action}
	whole := f
	whole.identity = []string{generated.Tool, generated.Digest}
	if generated.Known {
		whole.Rule, whole.Value, whole.Action = knownStubRule.ID, generated.Tool+"'s generated "+r.name(), model.Record
	} else {
		whole.Rule, whole.Shared, whole.commands = unknownStubRule.ID, true, nil
		whole.Key = fmt.Sprintf("%s (like %s's, but no known version)", r.name(), generated.Tool)
	}
	id := r.emit(whole)

	for _, loaded := range generated.Loads {
		file := path.Join(path.Dir(r.Path), loaded)
		if !r.guardedByName(file, f.Action) {
			r.refer(Reference{Path: file, Script: &script, From: id})
		} else if name, ok := r.nameOutsideThirdParty(file); ok {
			r.refer(Reference{Path: file, As: name, From: id})
		}
	}
	if config, ok := resolveLiteral(generated.Config, r.project); ok && config != path.Join(r.project, preCommitConfig) {
		r.refer(Reference{Path: config, As: path.Join(r.relative(r.project), preCommitConfig), From: id})
	}
	// Installers replace packages all the time, and must be left to.
	installed := Script{Host: f.Host, Trigger: f.Trigger, Action: weaker(f.Action, model.Alert)}
	if !r.emitPrograms(f, generated.Programs) {
		for _, fallback := range generated.Fallbacks {
			as := &script
			if strings.HasPrefix(fallback, "node_modules/") {
				as = &installed
			}
			r.refer(Reference{Path: path.Join(r.project, fallback), Script: as, From: id})
		}
	}
	return true
}

// emitPrograms emits each executed slot that an agent could write, and reports
// whether there was any.
func (r *reading) emitPrograms(f finding, programs []string) (some bool) {
	for _, program := range programs {
		file, ok := resolveLiteral(program, r.project)
		if ok && !r.writable(file) {
			continue
		}
		f.Rule, f.Value, f.identity, f.commands = stubProgramRule.ID, program, []string{program}, nil
		r.emit(f)
		some = true
	}
	return some
}

// guardedByName reports whether the catalogue already judges all of a file, at least so strongly.
func (r *reading) guardedByName(file string, action model.Action) bool {
	if !r.inside(file) {
		return false
	}
	return slices.ContainsFunc(r.catalogue.locate(r.Realm, r.relative(file)), func(l *location) bool {
		e := l.entry
		return e.Format.Whole() && !action.Stronger(e.strongest(r.Realm)) && e.bindings[0].Extractor != "hook-file"
	})
}
