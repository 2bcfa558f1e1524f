package config

import (
	"fmt"
	"slices"

	"trustwatch/internal/handoff"
)

// Audit is what is wrong with one file, including what does not stop the daemon.
type Audit struct {
	Refused   Mistakes // the file does not load
	Idle      Mistakes // an entry applies to nothing
	Overruled Mistakes // a later entry, or the system's file, wins
}

// AuditFile examines the text of a configuration file.
func AuditFile(path string, text []byte) (audit Audit) {
	file, mistakes := parse(path, text)
	if len(mistakes) > 0 {
		return Audit{Refused: mistakes}
	}
	at := func(key, message string) Mistake {
		return Mistake{Source: path, Line: file.lines[key], Key: key, Message: message}
	}
	catalogue, err := handoff.Load(file.values.Rules...)
	if err != nil {
		return Audit{Refused: Mistakes{at("rules", err.Error())}}
	}
	for i, dir := range file.values.Watch {
		if err := dir.CheckDir(); err != nil {
			audit.Idle = append(audit.Idle, at(fmt.Sprintf("watch[%d]", i), err.Error()))
		}
	}
	for i, o := range file.values.Overrides {
		key := fmt.Sprintf("overrides[%d]", i)
		for _, idle := range (Config{Overrides: []Override{o}}).IdleOverrides(catalogue) {
			audit.Idle = append(audit.Idle, at(key, idle))
		}
		if slices.ContainsFunc(file.values.Overrides[i+1:], o.isCoveredBy) {
			audit.Overruled = append(audit.Overruled, at(key, "a later override matches all that this one does"))
		}
	}
	if system, err := readLayer(SystemFile(), ownedByRoot); err == nil && path != system.path {
		combined, _ := combine(Sources{}, file, system)
		for _, overruled := range combined.Origin.Overruled {
			audit.Overruled = append(audit.Overruled, at("", overruled))
		}
	}
	return audit
}

func (o Override) isCoveredBy(later Override) bool {
	return (later.Rule == "" || later.Rule == "*" || later.Rule == o.Rule) &&
		(later.Path == "" || later.Path == o.Path) && (later.Workspace == "" || later.Workspace == o.Workspace)
}
