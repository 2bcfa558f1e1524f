package handoff

import (
	"slices"
	"strings"
	"unicode"

	"trustwatch/internal/format/edit"
	"trustwatch/internal/format/tree"
	"trustwatch/internal/model"
)

// Strip returns a Mixed file without the entries that give the offending
// capabilities. A value that one of them replaced comes back from previous,
// the version last left in place. Every other byte stays.
//
// It returns nil when in doubt, and an empty slice if there is no previous
// version and nothing of substance would be left.
func (c *Catalogue) Strip(f File, offending []model.CapabilityID, previous []byte) []byte {
	x := c.examine(f)
	if x.result.GitConfig {
		return c.stripGitConfig(x, offending, previous)
	}
	r, saved, err := c.revise(x)
	if err != nil {
		return nil
	}
	before, err := r.open(previous)
	if err != nil {
		return nil
	}
	stripped, err := r.strip(saved, before, offending)
	switch {
	case err != nil:
		return nil
	case len(previous) == 0 && isBoilerplate(stripped.doc.Root):
		return []byte{}
	case differOnlyInSpace(stripped.doc, before.doc):
		return previous
	case len(stripped.doc.Bytes()) == 0:
		return []byte(saved.doc.Newline()) // the file stays, and an empty result would say otherwise
	}
	return stripped.doc.Bytes()
}

func (r *revision) strip(saved, before version, offending []model.CapabilityID) (version, error) {
	units, err := saved.units(offending...)
	if err != nil || len(units) == 0 {
		return version{}, errInDoubt
	}
	s := stripping{pairing: newPairing(saved.doc.Root, before.doc.Root, always), units: units}
	s.refused, _ = before.units(offending...) // one that is missed fails the check below
	changes, _ := s.plan(saved.doc.Root)
	stripped, err := r.revised(saved, before, changes...)
	if err != nil {
		return version{}, err
	}
	unwanted := func(v version) []model.CapabilityID { return append(v.given(offending), v.novel(saved, before)...) }
	if left := unwanted(stripped); len(left) > 0 {
		stripped, err = r.revertCauses(stripped, before, left)
	}
	if err != nil || len(unwanted(stripped)) > 0 {
		return version{}, errInDoubt
	}
	return stripped, nil
}

// revertCauses takes back the changes that make new capabilities of entries which are themselves as before.
func (r *revision) revertCauses(v, before version, ids []model.CapabilityID) (version, error) {
	p := newPairing(v.doc.Root, before.doc.Root, always)
	units, err := v.units(ids...)
	if err != nil {
		return version{}, err
	}
	var causes []change
	for _, d := range p.suspects(v, before) {
		if d.ours != nil && len(units.inside(d.ours)) > 0 {
			continue // not a cause elsewhere, and it may hold much that is harmless
		}
		if c := p.changeOf(d.ours, d.theirs); r.costs(v, before, c, ids) {
			causes = append(causes, c)
		}
	}
	return r.revised(v, before, causes...)
}

// stripping plans what goes from a save and what comes back from the version before.
type stripping struct {
	*pairing
	units   entries // of the save
	refused entries // of the version before, which offend as well
}

// requiredKeys must be at the top of their files, if only with an empty list.
var requiredKeys = []string{"repos"}

// plan returns the changes at and below n, or else that all of n goes.
func (s stripping) plan(n *tree.Node) (changes []change, goes bool) {
	held := s.units.inside(n)
	if len(held) == 0 {
		return nil, false
	}
	was := s.match(n)
	if slices.Contains(held, n) {
		switch {
		case was == nil || s.refused.touch(was):
			return nil, true
		case sameValue(n, was):
			return nil, false
		}
		return []change{s.changeOf(n, was)}, false
	}
	var left entries
	for _, child := range n.Children {
		below, childGoes := s.plan(child)
		changes = append(changes, below...)
		if childGoes {
			changes = append(changes, change{old: child, held: held.inside(child)})
		} else {
			left = append(left, child)
		}
	}
	switch {
	case n.Parent == nil, len(left) > 0 && !onlyDescribe(left, held):
	case was == nil && n.Parent.Parent == nil && slices.Contains(requiredKeys, n.Key):
	case was == nil:
		return nil, true
	case was.Kind != n.Kind:
		return []change{s.changeOf(n, was)}, false
	}
	return changes, false
}

// onlyDescribe reports whether what is left of a list's item only says what the
// rest was for: its name, or the matcher of a list of hooks.
func onlyDescribe(left, held entries) bool {
	item := left[0].Parent
	if !isRecord(item) || slices.ContainsFunc(left, held.touch) {
		return false
	}
	if len(left) == 1 && left[0] == labelOf(item) {
		return true
	}
	heldRecords := slices.ContainsFunc(held, isRecord)
	return heldRecords && !slices.ContainsFunc(left, func(n *tree.Node) bool {
		return n.IsObject() || slices.ContainsFunc(n.Elements(), isRecord)
	})
}

// isRecord reports whether n is an object in a list.
func isRecord(n *tree.Node) bool { return n.IsObject() && n.Parent.IsList() }

// boilerplateKeys say what kind of file it is, and nothing about the project.
var boilerplateKeys = []string{"version", "$schema"}

// isBoilerplate reports whether a value holds nothing that anyone would miss.
func isBoilerplate(n *tree.Node) bool {
	switch {
	case n == nil:
		return true
	case n.IsScalar():
		return n.Parent != nil && n.Parent.Parent == nil && slices.Contains(boilerplateKeys, n.Key)
	}
	return !slices.ContainsFunc(n.Children, func(child *tree.Node) bool { return !isBoilerplate(child) })
}

// HoldsOnly reports whether a file is plainly nothing but the entries that give
// some capabilities. It parses nothing, which spares the usual quarantine a Strip.
func (a Analysis) HoldsOnly(ids []model.CapabilityID) bool {
	var given entries
	for _, id := range ids {
		given = append(given, a.sources[id]...)
	}
	if len(given) == 0 || len(given) > maxEntries {
		return false
	}
	root := given[0]
	for root.Parent != nil {
		root = root.Parent
	}
	var isRest func(n *tree.Node) bool
	isRest = func(n *tree.Node) bool {
		return !slices.Contains(given, n) && !isBoilerplate(n) && (n.IsScalar() || slices.ContainsFunc(n.Children, isRest))
	}
	return !isRest(root)
}

// differOnlyInSpace reports whether all that sets a apart from b is what adding
// and removing an entry leaves behind: spaces, line breaks and commas.
func differOnlyInSpace(a, b *edit.Document) bool {
	squeeze := func(text string) string {
		return strings.Map(func(r rune) rune {
			if r == ',' || unicode.IsSpace(r) {
				return -1
			}
			return r
		}, text)
	}
	showsLayout := !b.Root.Empty() && strings.Contains(b.Text, "\n")
	if a.Encoding != b.Encoding || showsLayout && !a.Root.Empty() && a.Layout() != b.Layout() {
		return false
	}
	return squeeze(a.Text) == squeeze(b.Text) && edit.Outline(a.Root) == edit.Outline(b.Root)
}
