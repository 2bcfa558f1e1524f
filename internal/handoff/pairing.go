package handoff

import (
	"cmp"
	"slices"

	"trustwatch/internal/format/edit"
	"trustwatch/internal/format/tree"
)

// labelKeys name an item of a list, as a key names a member of an object.
var labelKeys = []string{"label", "taskName", "name", "id", "repo"}

// maxComparisons bounds the pairs of changed items that are weighed in one list.
const maxComparisons = 10_000

// pairing says which entry of one version of a file is which entry of another.
type pairing struct {
	ours     *tree.Node // the root of the version that is being changed
	partners map[*tree.Node]*tree.Node
	paired   map[*tree.Node]bool // the containers of ours whose children have been paired

	// mayBe reports whether two items that differ and share no label can be one.
	mayBe func(ours, theirs *tree.Node) bool
}

func newPairing(ours, theirs *tree.Node, mayBe func(ours, theirs *tree.Node) bool) *pairing {
	p := &pairing{ours: ours, partners: map[*tree.Node]*tree.Node{}, paired: map[*tree.Node]bool{}, mayBe: mayBe}
	if ours != nil && theirs != nil {
		p.join(ours, theirs)
	}
	return p
}

func always(_, _ *tree.Node) bool { return true }

func (p *pairing) join(ours, theirs *tree.Node) {
	p.partners[ours] = theirs
	p.partners[theirs] = ours
}

// match returns an entry's counterpart in the other version, or nil. It pairs
// only the containers on the way to it.
func (p *pairing) match(n *tree.Node) *tree.Node {
	if n.Parent == nil {
		return p.partners[n]
	}
	ours, theirs := n.Parent, p.match(n.Parent)
	if theirs.Type() != ours.Kind {
		return nil
	}
	if !p.ours.Contains(ours) {
		ours, theirs = theirs, ours
	}
	if !p.paired[ours] {
		p.paired[ours] = true
		others := byKey(theirs)
		for key, own := range byKey(ours) {
			p.pairUnderKey(own, others[key])
		}
	}
	return p.partners[n]
}

func byKey(container *tree.Node) map[string][]*tree.Node {
	groups := map[string][]*tree.Node{}
	for _, child := range container.Children {
		groups[child.Key] = append(groups[child.Key], child)
	}
	return groups
}

// pairUnderKey pairs the items of two lists, or the values of one key: first
// those that are the same, then those that are most alike.
func (p *pairing) pairUnderKey(ours, theirs []*tree.Node) {
	if len(ours) == 1 && len(theirs) == 1 && ours[0].Parent.IsObject() {
		p.join(ours[0], theirs[0])
		return
	}
	waiting := map[string][]*tree.Node{}
	for _, n := range theirs {
		outline := edit.Outline(n)
		waiting[outline] = append(waiting[outline], n)
	}
	for _, n := range ours {
		outline := edit.Outline(n)
		if same := waiting[outline]; len(same) > 0 {
			p.join(n, same[0])
			waiting[outline] = same[1:]
		}
	}
	p.pairChanged(p.unpaired(ours), p.unpaired(theirs))
}

// changedItem is an item that has no equal in the other version.
type changedItem struct {
	*tree.Node
	label  string
	gap    int             // how many unchanged items come before it
	leaves map[string]bool // its scalars but for the label, each with its key
}

func (p *pairing) unpaired(items []*tree.Node) []changedItem {
	var changed []changedItem
	for i, n := range items {
		if p.partners[n] != nil {
			continue
		}
		item := changedItem{Node: n, gap: i - len(changed), leaves: map[string]bool{}}
		label := labelOf(n)
		item.label = label.Value()
		n.Walk(func(below *tree.Node) {
			if below.IsScalar() && below != label {
				item.leaves[below.Key+"="+below.Text] = true
			}
		})
		changed = append(changed, item)
	}
	return changed
}

func labelOf(item *tree.Node) *tree.Node {
	for _, key := range labelKeys {
		if label := item.Get(key); label.Value() != "" {
			return label
		}
	}
	return nil
}

func (p *pairing) pairChanged(ours, theirs []changedItem) {
	if len(ours)*len(theirs) > maxComparisons {
		return
	}
	type candidate struct {
		ours, theirs *tree.Node
		shared       int
	}
	var candidates []candidate
	for _, a := range ours {
		for _, b := range theirs {
			if shared := sharedLeaves(a, b); p.canPair(a, b, shared) {
				candidates = append(candidates, candidate{a.Node, b.Node, shared})
			}
		}
	}
	slices.SortStableFunc(candidates, func(a, b candidate) int { return cmp.Compare(b.shared, a.shared) })
	for _, c := range candidates {
		if p.partners[c.ours] == nil && p.partners[c.theirs] == nil {
			p.join(c.ours, c.theirs)
		}
	}
}

func sharedLeaves(a, b changedItem) int {
	if len(a.leaves) > len(b.leaves) {
		a, b = b, a
	}
	shared := 0
	for leaf := range a.leaves {
		if b.leaves[leaf] {
			shared++
		}
	}
	return shared
}

func (p *pairing) canPair(ours, theirs changedItem, shared int) bool {
	switch {
	case ours.Parent.IsObject(), ours.label != "" && ours.label == theirs.label:
		return true
	case !p.mayBe(ours.Node, theirs.Node):
		return false
	case ours.label != theirs.label: // renamed, and otherwise the same
		return shared > 0 && shared == len(ours.leaves) && shared == len(theirs.leaves)
	}
	return ours.IsObject() && theirs.IsObject() || ours.gap == theirs.gap
}

// difference is an entry in two versions that do not agree on it. One may lack it.
type difference struct{ ours, theirs *tree.Node }

// differences returns the smallest entries in which two paired values differ.
func (p *pairing) differences(ours, theirs *tree.Node) []difference {
	if ours == nil || theirs == nil {
		return []difference{{ours, theirs}}
	}
	if sameValue(ours, theirs) {
		return nil
	}
	isWords := slices.ContainsFunc(ours.Elements(), (*tree.Node).IsScalar) // whose order matters
	if ours.IsScalar() || ours.Kind != theirs.Kind || isWords {
		return []difference{{ours, theirs}}
	}
	var found []difference
	for _, child := range ours.Children {
		found = append(found, p.differences(child, p.match(child))...)
	}
	for _, child := range theirs.Children {
		if p.match(child) == nil {
			found = append(found, difference{nil, child})
		}
	}
	return found
}

func sameValue(a, b *tree.Node) bool { return a.Kind == b.Kind && edit.Outline(a) == edit.Outline(b) }
