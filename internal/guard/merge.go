package guard

import (
	"bytes"
	"slices"
	"unicode/utf8"

	"github.com/aymanbagabas/go-udiff"

	"trustwatch/internal/guard/quarantine"
	"trustwatch/internal/hashdb"
	"trustwatch/internal/model"
	"trustwatch/internal/sys/safefs"
	"trustwatch/internal/text/display"
)

// versionToInstall returns what allowing an item should leave at its path:
// exactly its version, or that merged with what has been written since.
func (r *root) versionToInstall(item hashdb.Item, current safefs.Snapshot) (safefs.Snapshot, string, error) {
	version, base := item.Version, item.Before
	if current.Version == version {
		return current, "", nil
	}
	wanted, err := r.heldVersion(item)
	if err != nil {
		return wanted, "", model.Refuse("it cannot be put back: %s", display.Line(err.Error()))
	}
	if current.Blank() || current.Digest == base.Digest || current.Digest == version.Digest {
		return wanted, "", nil
	}
	const merged = "merged with the changes made to the file since"
	if held := r.assessVersion(item.Exact(), wanted); held.Strippable && current.IsFile() {
		ids := slices.Concat(held.culprits, model.IDs(item.Capabilities))
		if data := r.layout.Catalogue.Graft(current.Data, held.Config, ids); data != nil {
			return safefs.Snapshot{Content: safefs.FileOf(data, current.Mode)}, merged, nil
		}
	}
	from, err := r.contentOf(r.fileAt(item.Exact()), base)
	if err != nil {
		return wanted, "", cannotMerge(item, "the two have no version in common")
	}
	data, ok := mergeText(from, current.Content, wanted.Content)
	if !ok {
		return wanted, "", cannotMerge(item, "the two cannot be merged")
	}
	return safefs.Snapshot{Content: safefs.FileOf(data, version.Mode)}, merged, nil
}

func (r *root) heldVersion(item hashdb.Item) (safefs.Snapshot, error) {
	if item.Inert != "" {
		if inert, _, err := quarantine.Reopen(item.Inert); err == nil && inert.Version == item.Version {
			return inert.Snapshot, nil
		}
	}
	content, err := r.contentOf(r.fileAt(item.Exact()), item.Version)
	return safefs.Snapshot{Content: content}, err
}

func cannotMerge(item hashdb.Item, why string) error {
	return model.Refuse("the file has changed since, and %s; `trustwatch show %s` has this version, "+
		"and `trustwatch edit %s` lets you combine them",
		why, item.ID.Short(), display.Path(item.Exact()))
}

// mergeText is a three-way merge by lines. It fails on a conflict, and on anything but text.
func mergeText(base, ours, theirs safefs.Content) (merged []byte, ok bool) {
	for _, side := range []safefs.Content{base, ours, theirs} {
		isText := utf8.Valid(side.Data) && bytes.IndexByte(side.Data, 0) < 0
		if !side.IsFile() || len(side.Data) == 0 || side.Size > safefs.MaxLoaded || !isText {
			return nil, false
		}
	}
	from := string(base.Data)
	edits, ok := udiff.Merge(udiff.Lines(from, string(ours.Data)), udiff.Lines(from, string(theirs.Data)))
	if !ok {
		return nil, false
	}
	text, err := udiff.Apply(from, edits)
	return []byte(text), err == nil
}
