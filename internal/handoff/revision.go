package handoff

import (
	"errors"
	"slices"

	"trustwatch/internal/format/edit"
	"trustwatch/internal/format/tree"
	"trustwatch/internal/handoff/document"
	"trustwatch/internal/model"
)

// errInDoubt stands for every reason to leave a file's entries alone. The
// answer is always the same: the file is handled whole.
var errInDoubt = errors.New("the entries cannot be told apart")

// The limits on what revising one file may cost, since a quarantine waits for it.
const (
	maxRevisionWork = 1 << 20 // bytes that are parsed again,
	minPasses       = 4       // or this many times the file, if that is more
	maxEntries      = 200     // that are changed, or tried as the cause of a capability
)

// revision is the work of changing the entries of one file.
type revision struct {
	catalogue *Catalogue
	file      File
	format    document.Format
	work      int
}

// version is one content of the file: what it gives, and its entries as they are written.
type version struct {
	*examination
	doc *edit.Document
}

// revise opens a file that has been examined.
func (c *Catalogue) revise(x *examination) (*revision, version, error) {
	if x.editAs == "" || x.exhausted() {
		return nil, version{}, errInDoubt
	}
	doc, err := document.Open(x.editAs, x.Data)
	return &revision{catalogue: c, file: x.File, format: x.editAs}, version{x, doc}, err
}

func (r *revision) spend(bytes int) error {
	r.work += bytes
	if r.work > max(maxRevisionWork, minPasses*len(r.file.Data)) {
		return errInDoubt
	}
	return nil
}

func (r *revision) open(data []byte) (version, error) {
	doc, err := document.Open(r.format, data)
	if err != nil {
		return version{}, err
	}
	return r.judge(doc)
}

func (r *revision) judge(doc *edit.Document) (version, error) {
	if err := r.spend(len(doc.Text)); err != nil {
		return version{}, err
	}
	return version{r.catalogue.examine(r.file.with(doc.Bytes())), doc}, nil
}

func (x *examination) gives(id model.CapabilityID) bool {
	_, given := x.position[id]
	return given || slices.ContainsFunc(x.result.Protections, func(c model.Capability) bool { return c.ID == id })
}

// given returns those of the capabilities that the file gives.
func (x *examination) given(ids []model.CapabilityID) []model.CapabilityID {
	return slices.DeleteFunc(slices.Clone(ids), func(id model.CapabilityID) bool { return !x.gives(id) })
}

// lacked returns those of the capabilities that the file does not give.
func (x *examination) lacked(ids []model.CapabilityID) []model.CapabilityID {
	return slices.DeleteFunc(slices.Clone(ids), x.gives)
}

// novel returns the capabilities that neither of two other versions gives.
func (v version) novel(one, other version) []model.CapabilityID {
	return other.lacked(one.lacked(model.IDs(v.result.Capabilities)))
}

// entries is a set of entries of one version.
type entries []*tree.Node

// cover reports whether n is one of the entries or lies inside one.
func (e entries) cover(n *tree.Node) bool {
	return slices.ContainsFunc(e, func(entry *tree.Node) bool { return entry.Contains(n) })
}

// inside returns the entries that are n or lie inside it.
func (e entries) inside(n *tree.Node) entries {
	var found entries
	for _, entry := range e {
		if n.Contains(entry) {
			found = append(found, entry)
		}
	}
	return found
}

func (e entries) touch(n *tree.Node) bool { return e.cover(n) || len(e.inside(n)) > 0 }

// essentialKeys are those without which the object around them means nothing to its host.
var essentialKeys = []string{"command", "run", "url"}

// units returns the entries that give the capabilities, each a whole that its
// host can do without. With an error, they are those that could be found.
func (v version) units(ids ...model.CapabilityID) (found entries, err error) {
	for _, id := range v.given(ids) {
		if len(v.sources[id]) == 0 {
			err = errInDoubt
		}
		for _, source := range v.sources[id] {
			if len(found) > maxEntries {
				return found, errInDoubt
			}
			written := v.written(v.outermost(source))
			if len(written) == 0 || slices.ContainsFunc(written, v.isAmbiguous) {
				err = errInDoubt
				continue
			}
			for _, n := range written {
				if slices.Contains(essentialKeys, n.Key) && n.Parent != v.doc.Root {
					n = n.Parent
				}
				found = append(found, n)
			}
		}
	}
	return found, err
}

// outermost returns the widest value around source that is a capability too.
// Taking only source out of it would make that a new one.
func (v version) outermost(source *tree.Node) *tree.Node {
	for above := source; above.Parent != nil; above = above.Parent {
		if _, taken := v.taken[above]; taken {
			source = above
		}
	}
	return source
}

// written returns the entries that a value of the analysis is made of.
func (v version) written(source *tree.Node) entries {
	for format, read := range v.documents {
		if format.Editable() && read.Root.Contains(source) {
			return document.Written(v.doc, source)
		}
	}
	return nil
}

// isAmbiguous reports whether n is the whole file, or under a key that hosts expect only once and find twice.
func (v version) isAmbiguous(n *tree.Node) bool {
	for above := n; above.Parent != nil && v.doc.Syntax != edit.Lines; above = above.Parent {
		if above.Parent.IsObject() && len(above.Parent.Under(above.Key)) > 1 {
			return true
		}
	}
	return n.Parent == nil
}

// change makes one entry of a version what it is in another.
type change struct {
	old *tree.Node // nil to insert
	new *tree.Node // in the other version; nil to remove

	parent, after *tree.Node // where to insert
	held          entries    // what a removed container was there for
	without       entries    // the parts of new that are not copied
}

// changeOf returns the change that turns old into its counterpart n. Either may be nil.
func (p *pairing) changeOf(old, n *tree.Node) change {
	if old != nil {
		return change{old: old, new: n, held: entries{old}}
	}
	c := change{new: n, parent: p.match(n.Parent)}
	for _, sibling := range n.Parent.Children[:n.Index()] {
		if partner := p.match(sibling); partner != nil {
			c.after = partner
		}
	}
	return c
}

// position orders changes as the entries are ordered. Even steps lie between entries.
func (c change) position() []int {
	n, steps := c.old, []int{}
	switch {
	case c.after != nil:
		n, steps = c.parent, append(steps, 2*c.after.Index()+2)
	case c.parent != nil:
		n, steps = c.parent, append(steps, 0)
	}
	for ; n.Parent != nil; n = n.Parent {
		steps = append(steps, 2*n.Index()+1)
	}
	slices.Reverse(steps)
	return steps
}

func removals(unwanted entries) []change {
	changes := make([]change, len(unwanted))
	for i, n := range unwanted {
		changes[i] = change{old: n, held: entries{n}}
	}
	return changes
}

// apply returns doc with the changes made, which take their new entries from another version.
func (r *revision) apply(doc, from *edit.Document, changes []change) (*edit.Document, error) {
	// From the end, so that each change finds its entry where it was.
	slices.SortStableFunc(changes, func(a, b change) int { return slices.Compare(a.position(), b.position()) })
	doc = doc.Copy()
	for _, c := range slices.Backward(changes) {
		if err := r.applyOne(doc, from, c); err != nil {
			return nil, err
		}
	}
	return doc, nil
}

func (r *revision) applyOne(doc, from *edit.Document, c change) error {
	if err := r.spend(len(doc.Text)); err != nil {
		return err
	}
	old, parent := doc.Root.Twin(c.old), doc.Root.Twin(c.parent)
	if old == nil && parent == nil {
		return errInDoubt
	}
	if c.new == nil {
		var held entries
		for _, n := range c.held {
			held = append(held, doc.Root.Twin(n))
		}
		if slices.Contains(held, nil) {
			return errInDoubt
		}
		return doc.RemoveHolder(old, held...)
	}
	from, err := r.apply(from, nil, removals(c.without))
	if err != nil {
		return err
	}
	switch n := from.Root.Twin(c.new); {
	case n == nil:
		return errInDoubt
	case old != nil:
		return doc.Replace(old, from, n)
	default:
		return doc.Insert(parent, doc.Root.Twin(c.after), from, n)
	}
}

// revised applies changes to a version, and judges the result.
func (r *revision) revised(v, from version, changes ...change) (version, error) {
	if len(changes) == 0 {
		return v, nil
	}
	doc, err := r.apply(v.doc, from.doc, changes)
	if err != nil {
		return version{}, err
	}
	return r.judge(doc)
}

// suspects returns the differences between two versions, if they are few enough to try one by one.
func (p *pairing) suspects(ours, theirs version) []difference {
	found := p.differences(ours.doc.Root, theirs.doc.Root)
	if len(found) > maxEntries || slices.Contains(found, difference{ours.doc.Root, theirs.doc.Root}) {
		return nil
	}
	return found
}

// costs reports whether a change would take one of the capabilities from a
// version. An identity can span entries: a hook's covers its repository's
// revision, and a task's the tasks that it starts. Trying finds them all.
func (r *revision) costs(v, from version, c change, ids []model.CapabilityID) bool {
	changed, err := r.revised(v, from, c)
	return err == nil && len(changed.lacked(ids)) > 0
}
