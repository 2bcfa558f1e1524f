package hashdb

import (
	"encoding/json"
	"io/fs"
	"maps"
	"slices"
	"time"
	"unicode/utf8"

	"trustwatch/internal/model"
	"trustwatch/internal/sys/safefs"
)

// Text is a string that survives JSON even if it is not UTF-8, as a path need not be.
type Text string

type rawText struct {
	Bytes []byte `json:"base64"`
}

// MarshalJSON writes a plain string where it can.
func (t Text) MarshalJSON() ([]byte, error) {
	if utf8.ValidString(string(t)) {
		return json.Marshal(string(t))
	}
	return json.Marshal(rawText{[]byte(t)})
}

// UnmarshalJSON reads either form.
func (t *Text) UnmarshalJSON(data []byte) error {
	if data[0] != '{' {
		return json.Unmarshal(data, (*string)(t))
	}
	var raw rawText
	err := json.Unmarshal(data, &raw)
	*t = Text(raw.Bytes)
	return err
}

// Version is the stored form of a safefs.Version.
type Version struct {
	SHA256 model.Digest `json:"sha256"`
	Mode   fs.FileMode  `json:"mode"`
	Size   int64        `json:"size"`
	Link   Text         `json:"link,omitempty"`
}

// VersionOf converts a version for storing.
func VersionOf(v safefs.Version) Version {
	return Version{SHA256: v.Digest, Mode: v.Mode, Size: v.Size, Link: Text(v.Link)}
}

// Value converts a stored version back.
func (v Version) Value() safefs.Version {
	return safefs.Version{Digest: v.SHA256, Mode: v.Mode, Size: v.Size, Link: string(v.Link)}
}

// FileKey names a guarded file.
type FileKey struct {
	// Scope is empty for a file inside its watched directory. Otherwise it is
	// HomeScope, or the watched directory that refers to the file from outside.
	Scope Text `json:"scope,omitempty"`
	Path  Text `json:"path"`
}

// HomeScope marks the handoff files of the home directory.
const HomeScope Text = "home"

func (k FileKey) bytes() []byte { return []byte(k.Scope + "\x00" + k.Path) }

// File is the baseline of one guarded file, kept up to date.
type File struct {
	FileKey
	Time       time.Time            `json:"time"`
	Placed     Version              `json:"placed,omitzero"`   // last left in place
	Accepted   Version              `json:"accepted,omitzero"` // last left in place with nothing unreviewed
	History    []Version            `json:"history,omitempty"` // accepted versions, oldest first
	Unreviewed []model.CapabilityID `json:"unreviewed,omitempty"`
	AwaitsGit  bool                 `json:"awaits_git,omitempty"` // git was still busy, and did not yet track it
	References []Reference          `json:"references,omitempty"` // those in force
}

// Reference is a file or directory that is guarded because of another.
type Reference struct {
	Path   Text    `json:"path"`
	As     Text    `json:"as,omitempty"`
	Dir    bool    `json:"dir,omitempty"`
	Script *Script `json:"script,omitempty"`
}

// Script describes the command that executes a referenced script.
type Script struct {
	Host    string       `json:"host"`
	Trigger string       `json:"trigger"`
	Action  model.Action `json:"action"`
}

// ItemKind tells items that are not files from those that are, whose kind is empty.
type ItemKind string

// Item is a version that waits, or once waited, for a decision.
type Item struct {
	model.Item
	Kind    ItemKind `json:"kind,omitempty"`
	Scope   Text     `json:"scope,omitempty"` // as in FileKey
	Version Version  `json:"version"`
	Before  Version  `json:"before,omitzero"` // what it is shown against, and merged from
	Targets []Target `json:"targets,omitempty"`

	// Inert is where the displaced file stays, if the store cannot take it.
	Inert Text `json:"inert,omitempty"`

	Settled time.Time `json:"settled,omitzero"`
}

// UnmarshalJSON gives the capabilities their exact paths again. JSON replaces
// bytes that are not UTF-8, and an approval is bound to the path.
func (item *Item) UnmarshalJSON(data []byte) error {
	type stored Item
	if err := json.Unmarshal(data, (*stored)(item)); err != nil {
		return err
	}
	exact := []string{item.Exact()}
	for _, target := range item.Targets {
		exact = append(exact, string(target.Path))
	}
	for i, c := range item.Capabilities {
		if k := slices.IndexFunc(exact, func(path string) bool { return string([]rune(path)) == c.Path }); k >= 0 {
			item.Capabilities[i].Path = exact[k]
		}
	}
	return nil
}

// Target is a file that an item would activate, as it was when the item was made.
type Target struct {
	Path    Text    `json:"path"`
	Version Version `json:"version"`
}

// Approval is a decision on one capability at one path.
type Approval struct {
	Path       Text               `json:"path"` // in the main work tree; empty for every repository
	Capability model.CapabilityID `json:"capability"`
	Standing   string             `json:"standing"`
	Time       time.Time          `json:"time"`
}

// Root is a watched directory.
type Root struct {
	FileKey
	Added bool `json:"added,omitempty"` // by `trustwatch add`, so it is watched at every start

	// LinkedFrom is set for a linked worktree: the git directory that it belongs to.
	LinkedFrom Text `json:"linked_from,omitempty"`

	// Baselined is set once the first scan is complete. Coverage then names the
	// patterns that the last complete scan knew.
	Baselined bool   `json:"baselined,omitempty"`
	Coverage  string `json:"coverage,omitempty"`
}

// Value is a datum that a feature keeps under its own name space.
type Value struct {
	Space, Key string
	Data       []byte // nil removes it
}

// Batch is a set of changes that are committed together, each list in order.
type Batch struct {
	Files     []Put[File]
	Roots     []Put[Root]
	Items     []Item
	Approvals []Approval
	Values    []Value
	Entries   []model.Entry
}

// Put stores a record, or removes it.
type Put[T File | Root] struct {
	Record T
	Remove bool
}

// Append adds a later batch.
func (b *Batch) Append(later Batch) {
	b.Files = append(b.Files, later.Files...)
	b.Roots = append(b.Roots, later.Roots...)
	b.Items = append(b.Items, later.Items...)
	b.Approvals = append(b.Approvals, later.Approvals...)
	b.Values = append(b.Values, later.Values...)
	b.Entries = append(b.Entries, later.Entries...)
}

// Len is the number of changes.
func (b *Batch) Len() int {
	return len(b.Files) + len(b.Roots) + len(b.Items) + len(b.Approvals) + len(b.Values) + len(b.Entries)
}

// CompactFiles keeps only the last change to each file.
func (b *Batch) CompactFiles() {
	last := map[FileKey]Put[File]{}
	for _, put := range b.Files {
		last[put.Record.FileKey] = put
	}
	b.Files = slices.Collect(maps.Values(last))
}
