package hashdb

import (
	"encoding/binary"
	"time"

	"trustwatch/internal/model"
	"trustwatch/internal/sys/safefs"
)

// Repository is a project folder under version control, known by the folder's identity.
type Repository struct {
	ID   safefs.Identity
	Path string // where it is, or last was

	MovedFrom string // where it was before that

	Systems  []string // of version control, whose writes are believed here
	Declined []string // those that appeared later, and that the user turned down

	Appeared time.Time       // zero if it was there at the baseline
	Lineage  model.Digest    // of something that only its copies share with it
	Original safefs.Identity // of the repository that it is a copy of
	GitDir   safefs.Identity // if that lies elsewhere and outlives the folder, as a submodule's does

	Left       time.Time // when it was found to be gone
	Belongings Belongings
}

// HasLeft reports whether the repository is no longer at its Path.
func (r Repository) HasLeft() bool { return !r.Left.IsZero() }

func (r Repository) key() []byte {
	return binary.BigEndian.AppendUint64(binary.BigEndian.AppendUint64(nil, r.ID.Inode), uint64(r.ID.Born))
}

// Belongings are the records that a repository took with it when it left.
type Belongings struct {
	Files     []File     `json:"files,omitempty"`
	Items     []Item     `json:"items,omitempty"`
	Approvals []Approval `json:"approvals,omitempty"`
	Mutes     []Mute     `json:"mutes,omitempty"`
}

// Moved returns the records with every path beneath from put beneath to.
func (b Belongings) Moved(from, to string) Belongings {
	move := func(path string) string {
		if !model.Within(path, from) {
			return path
		}
		return to + path[len(from):]
	}
	return Belongings{
		Files: convert(b.Files, func(f File) File { return f.moved(move) }),
		Items: convert(b.Items, func(item Item) Item { return item.moved(move) }),
		Approvals: convert(b.Approvals, func(a Approval) Approval {
			a.Path = move(a.Path)
			return a
		}),
		Mutes: convert(b.Mutes, func(m Mute) Mute {
			m.Path = move(m.Path)
			return m
		}),
	}
}

func (f File) moved(move func(string) string) File {
	f.Path = move(f.Path)
	f.References = convert(f.References, func(ref Reference) Reference {
		ref.Path = move(ref.Path)
		return ref
	})
	return f
}

func (item Item) moved(move func(string) string) Item {
	item.Location = model.At(move(item.Exact()))
	item.Workspace = move(item.Workspace)
	item.Inert = move(item.Inert)
	item.Capabilities = convert(item.Capabilities, func(c model.Capability) model.Capability {
		c.Path = move(c.Path)
		return c
	})
	item.Targets = convert(item.Targets, func(t Target) Target {
		t.Path = move(t.Path)
		return t
	})
	return item
}
