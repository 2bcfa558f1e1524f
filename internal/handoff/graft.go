package handoff

import (
	"slices"
	"strings"

	"trustwatch/internal/format/edit"
	"trustwatch/internal/format/tree"
	"trustwatch/internal/model"
)

// Graft returns onto with the entries of from that give the capabilities, or
// nil if it cannot. Under one key, from wins. In a list of items without names,
// so does an item over one of the same rule that from lacks: it is the value
// that Strip brought back. A git config that git could not read stays unchanged.
func (c *Catalogue) Graft(onto []byte, from File, ids []model.CapabilityID) []byte {
	x := c.examine(from)
	if x.result.GitConfig {
		return graftGitConfig(onto, x, x.settings(ids))
	}
	g, err := c.beginGraft(onto, x, nil)
	if err != nil {
		return nil
	}
	grafted, err := g.carry(ids)
	if err != nil {
		return nil
	}
	return grafted.doc.Bytes()
}

// Combine returns later with the entries of earlier that give earlierIDs. Entries
// under different keys add up, and under one key those that give laterIDs win.
// If any other could not be carried over, ok is false and data is later's.
func (c *Catalogue) Combine(
	later File, laterIDs []model.CapabilityID, earlier File, earlierIDs []model.CapabilityID,
) (data []byte, ok bool) {
	x := c.examine(earlier)
	if len(x.given(earlierIDs)) == 0 {
		return later.Data, true
	}
	if x.result.GitConfig {
		return c.combineGitConfigs(c.examine(later), laterIDs, x, earlierIDs)
	}
	if len(later.Data) < int(later.Size) {
		return later.Data, false // too large to have been read
	}
	g, err := c.beginGraft(later.Data, x, laterIDs)
	if err != nil {
		return later.Data, false
	}
	combined, err := g.carry(earlierIDs)
	if err != nil || len(combined.lacked(g.onto.given(laterIDs))) > 0 {
		return later.Data, false
	}
	return combined.doc.Bytes(), true
}

// grafting carries entries from one version over to another.
type grafting struct {
	*revision
	onto, from version
	fixed      entries // of onto, which win
	wanted     entries // of from
	rivals     entries // of onto, which give capabilities of the same rules as the wanted ones
	guarded    entries // of from, which call for quarantine and so never come along unasked
}

func (c *Catalogue) beginGraft(onto []byte, from *examination, fixed []model.CapabilityID) (*grafting, error) {
	r, source, err := c.revise(from)
	if err != nil {
		return nil, err
	}
	target, err := r.open(onto)
	if err != nil {
		return nil, err
	}
	g := &grafting{revision: r, onto: target, from: source}
	g.fixed, err = target.units(fixed...)
	return g, err
}

// unitsWhere returns the units of the capabilities that pass a test.
func (v version) unitsWhere(test func(model.Capability) bool) (entries, error) {
	var ids []model.CapabilityID
	for _, c := range v.result.Capabilities {
		if test(c) {
			ids = append(ids, c.ID)
		}
	}
	return v.units(ids...)
}

func (g *grafting) carry(ids []model.CapabilityID) (version, error) {
	ids = g.onto.lacked(g.from.given(ids))
	if len(ids) == 0 {
		return g.onto, nil
	}
	if err := g.choose(ids); err != nil {
		return version{}, err
	}
	p := newPairing(g.onto.doc.Root, g.from.doc.Root, g.mayBe)
	ids = slices.DeleteFunc(ids, func(id model.CapabilityID) bool { return g.isSuperseded(p, id) })
	g.wanted, _ = g.from.units(ids...) // choose has found them

	var grafted version
	var err error
	if g.onto.doc.Root == nil || g.onto.doc.Text == "" {
		grafted, err = g.revised(g.from, g.from, removals(g.unasked(g.from.doc.Root))...)
	} else {
		grafted, err = g.revised(g.onto, g.from, g.plan(p, g.from.doc.Root)...)
	}
	if err == nil && len(grafted.lacked(ids)) > 0 {
		grafted, err = g.adoptCauses(grafted, grafted.lacked(ids))
	}
	if err != nil || len(grafted.lacked(ids)) > 0 || len(grafted.novel(g.onto, g.from)) > 0 {
		return version{}, errInDoubt
	}
	return grafted, nil
}

// choose finds the entries that carrying the capabilities concerns.
func (g *grafting) choose(ids []model.CapabilityID) (err error) {
	rules := map[string]bool{}
	for _, id := range ids {
		if i, isCapability := g.from.position[id]; isCapability {
			rules[g.from.result.Capabilities[i].Rule] = true
		}
	}
	// A rival that is missed only stays beside the new entry.
	g.rivals, _ = g.onto.unitsWhere(func(c model.Capability) bool { return rules[c.Rule] })
	g.guarded, err = g.from.unitsWhere(func(c model.Capability) bool { return c.Action == model.Quarantine })
	if err != nil {
		return err
	}
	g.wanted, err = g.from.units(ids...)
	return err
}

// mayBe keeps an item of from off one of onto that is no earlier form of it.
func (g *grafting) mayBe(ours, theirs *tree.Node) bool {
	sameHolder := ours.IsObject() && !g.wanted.cover(theirs) && !g.fixed.cover(ours) && sameScalars(ours, theirs)
	return sameHolder || g.rivals.touch(ours) && !g.fixed.touch(ours)
}

func sameScalars(a, b *tree.Node) bool {
	nested := func(n *tree.Node) bool { return !n.IsScalar() }
	return a.Canonical(nested) == b.Canonical(nested)
}

// isSuperseded reports whether onto has an entry that wins under the same key.
func (g *grafting) isSuperseded(p *pairing, id model.CapabilityID) bool {
	units, _ := g.from.units(id)
	return slices.ContainsFunc(units, func(unit *tree.Node) bool {
		for n := unit; n != nil; n = n.Parent {
			if partner := p.match(n); partner != nil {
				replaced := n == unit || partner.Kind != n.Kind
				return g.fixed.cover(partner) || replaced && g.fixed.touch(partner)
			}
		}
		return false
	})
}

// plan returns the changes that bring over the wanted entries at and below n.
func (g *grafting) plan(p *pairing, n *tree.Node) []change {
	held := g.wanted.inside(n)
	if len(held) == 0 {
		return nil
	}
	old := p.match(n)
	switch {
	case old != nil && sameValue(old, n):
		return nil
	case old == nil, old.Parent != nil && isPlaceholder(g.onto.doc, old):
		c := p.changeOf(old, n)
		c.without = g.unasked(n)
		return []change{c}
	case old.Kind != n.Kind, slices.Contains(held, n):
		return []change{p.changeOf(old, n)}
	}
	var changes []change
	for _, child := range n.Children {
		changes = append(changes, g.plan(p, child)...)
	}
	return changes
}

// isPlaceholder reports whether a value is null, or brackets with nothing in them, not even a comment.
func isPlaceholder(doc *edit.Document, n *tree.Node) bool {
	return n.Kind == tree.Null || n.Form == tree.Inline && strings.Trim(doc.Source(n), "[]{} \t\r\n") == ""
}

// unasked returns the parts of a container that are not needed to hold the wanted entries.
func (g *grafting) unasked(n *tree.Node) entries {
	if g.wanted.cover(n) {
		return nil
	}
	var found entries
	for _, child := range n.Children {
		describes := isRecord(n) || n.Parent == nil && isBoilerplate(child)
		switch {
		case g.wanted.touch(child):
			found = append(found, g.unasked(child)...)
		case !describes || g.guarded.touch(child):
			found = append(found, child)
		}
	}
	return found
}

// adoptCauses brings over the other entries that the capabilities' identities cover.
func (g *grafting) adoptCauses(v version, ids []model.CapabilityID) (version, error) {
	p := newPairing(v.doc.Root, g.from.doc.Root, func(_, theirs *tree.Node) bool { return g.wanted.touch(theirs) })
	var causes []change
	for _, d := range p.suspects(v, g.from) {
		if g.costs(g.from, v, p.changeOf(d.theirs, d.ours), ids) {
			causes = append(causes, p.changeOf(d.ours, d.theirs))
		}
	}
	return g.revised(v, g.from, causes...)
}
