package hashdb

import (
	"encoding/json"
	"slices"
	"time"

	"trustwatch/internal/model"
	"trustwatch/internal/sys/safefs"
)

// The stored forms of model's types, whose own JSON is the public one.

type storedLocation struct {
	Path  string `json:"path"`
	Bytes []byte `json:"path_base64,omitempty"`
}

func storeLocation(l model.Location) storedLocation {
	return storedLocation{Path: l.Path, Bytes: l.PathBytes}
}

func (l storedLocation) load() model.Location {
	return model.Location{Path: l.Path, PathBytes: l.Bytes}
}

type storedCapability struct {
	ID        model.CapabilityID `json:"id"`
	Path      string             `json:"path"`
	Line      int                `json:"line,omitempty"`
	Rule      string             `json:"rule"`
	Host      string             `json:"host"`
	Kind      model.Kind         `json:"kind"`
	Trigger   string             `json:"trigger"`
	Automatic bool               `json:"automatic"`
	Key       string             `json:"key"`
	Value     string             `json:"value"`
	Action    model.Action       `json:"action"`
	Shared    bool               `json:"shared,omitempty"`
	Remote    bool               `json:"remote,omitempty"`
}

func storeCapability(c model.Capability) storedCapability {
	return storedCapability{
		ID: c.ID, Path: c.Path, Line: c.Line, Rule: c.Rule, Host: c.Host, Kind: c.Kind, Trigger: c.Trigger,
		Automatic: c.Automatic, Key: c.Key, Value: c.Value, Action: c.Action, Shared: c.Shared, Remote: c.Remote,
	}
}

func (c storedCapability) load() model.Capability {
	return model.Capability{
		ID: c.ID, Path: c.Path, Line: c.Line, Rule: c.Rule, Host: c.Host, Kind: c.Kind, Trigger: c.Trigger,
		Automatic: c.Automatic, Key: c.Key, Value: c.Value, Action: c.Action, Shared: c.Shared, Remote: c.Remote,
	}
}

type storedWriter struct {
	Agent       string         `json:"agent,omitempty"`
	Session     string         `json:"session,omitempty"`
	Tool        string         `json:"tool,omitempty"`
	Command     string         `json:"command,omitempty"`
	PID         int            `json:"pid,omitempty"`
	Exe         string         `json:"exe,omitempty"`
	Ancestry    []string       `json:"ancestry,omitempty"`
	Evidence    model.Evidence `json:"evidence"`
	Overlapping []storedWriter `json:"overlapping,omitempty"`
}

func storeWriter(w model.Writer) storedWriter {
	return storedWriter{
		Agent: w.Agent, Session: w.Session, Tool: w.Tool, Command: w.Command, PID: w.PID, Exe: w.Exe,
		Ancestry: w.Ancestry, Evidence: w.Evidence, Overlapping: convert(w.Overlapping, storeWriter),
	}
}

func (w storedWriter) load() model.Writer {
	return model.Writer{
		Agent: w.Agent, Session: w.Session, Tool: w.Tool, Command: w.Command, PID: w.PID, Exe: w.Exe,
		Ancestry: w.Ancestry, Evidence: w.Evidence, Overlapping: convert(w.Overlapping, storedWriter.load),
	}
}

type storedEntry struct {
	Seq       uint64      `json:"seq"`
	Time      time.Time   `json:"time"`
	Event     model.Event `json:"event"`
	Workspace string      `json:"workspace"`
	storedLocation
	SHA256       model.Digest       `json:"sha256"`
	Action       model.Action       `json:"action"`
	Capabilities []storedCapability `json:"capabilities"`
	Writer       storedWriter       `json:"writer"`
	ID           model.ItemID       `json:"id,omitempty"`
	State        model.State        `json:"state,omitempty"`
	Note         string             `json:"note,omitempty"`
	Quiet        bool               `json:"quiet,omitempty"`
	Written      time.Time          `json:"written,omitzero"`
	TakenOut     time.Time          `json:"taken_out,omitzero"`
}

func storeEntry(e model.Entry) storedEntry {
	return storedEntry{
		Seq: e.Seq, Time: e.Time, Event: e.Event, Workspace: e.Workspace, storedLocation: storeLocation(e.Location),
		SHA256: e.SHA256, Action: e.Action, Capabilities: convert(e.Capabilities, storeCapability),
		Writer: storeWriter(e.Writer), ID: e.ID, State: e.State, Note: e.Note, Quiet: e.Quiet,
		Written: e.Written, TakenOut: e.TakenOut,
	}
}

func (e storedEntry) load() model.Entry {
	return model.Entry{
		Seq: e.Seq, Time: e.Time, Event: e.Event, Workspace: e.Workspace, Location: e.storedLocation.load(),
		SHA256: e.SHA256, Action: e.Action, Capabilities: convert(e.Capabilities, storedCapability.load),
		Writer: e.Writer.load(), ID: e.ID, State: e.State, Note: e.Note, Quiet: e.Quiet,
		Written: e.Written, TakenOut: e.TakenOut,
	}
}

type storedTarget struct {
	Path    text          `json:"path"`
	Version storedVersion `json:"version"`
}

func storeTarget(t Target) storedTarget {
	return storedTarget{Path: text(t.Path), Version: storeVersion(t.Version)}
}

func (t storedTarget) load() Target { return Target{Path: string(t.Path), Version: t.Version.load()} }

type storedAttributes struct {
	Group    int               `json:"group"`
	Extended map[string][]byte `json:"extended,omitempty"`
}

type storedItem struct {
	ID        model.ItemID `json:"id"`
	State     model.State  `json:"state"`
	Time      time.Time    `json:"time"`
	Workspace string       `json:"workspace"`
	storedLocation
	SHA256       model.Digest       `json:"sha256"`
	Capabilities []storedCapability `json:"capabilities"`
	Writer       storedWriter       `json:"writer"`
	Burst        model.ItemID       `json:"burst"`
	Note         string             `json:"note,omitempty"`
	Tracked      bool               `json:"tracked,omitempty"`
	Kind         ItemKind           `json:"kind,omitempty"`
	Owner        text               `json:"scope,omitempty"`
	Version      storedVersion      `json:"version"`
	Before       storedVersion      `json:"before,omitzero"`
	Targets      []storedTarget     `json:"targets,omitempty"`
	Inert        text               `json:"inert,omitempty"`
	Settled      time.Time          `json:"settled,omitzero"`
	Lacks        []model.ItemID     `json:"lacks,omitempty"`
	Attributes   *storedAttributes  `json:"attributes,omitempty"`
	Unwritten    bool               `json:"unwritten,omitempty"`
}

// MarshalJSON writes the stored form.
func (item Item) MarshalJSON() ([]byte, error) {
	return json.Marshal(storedItem{
		ID:             item.ID,
		State:          item.State,
		Time:           item.Time,
		Workspace:      item.Workspace,
		storedLocation: storeLocation(item.Location),
		SHA256:         item.SHA256,
		Capabilities:   convert(item.Capabilities, storeCapability),
		Writer:         storeWriter(item.Writer),
		Burst:          item.Burst,
		Note:           item.Note,
		Tracked:        item.Tracked,
		Kind:           item.Kind,
		Owner:          text(item.Owner),
		Version:        storeVersion(item.Version),
		Before:         storeVersion(item.Before),
		Targets:        convert(item.Targets, storeTarget),
		Inert:          text(item.Inert),
		Settled:        item.Settled,
		Lacks:          item.Lacks,
		Attributes:     (*storedAttributes)(item.Attributes),
		Unwritten:      item.Unwritten,
	})
}

// UnmarshalJSON reads the stored form.
func (item *Item) UnmarshalJSON(data []byte) error {
	var s storedItem
	err := json.Unmarshal(data, &s)
	*item = Item{
		Item: model.Item{
			ID:           s.ID,
			State:        s.State,
			Time:         s.Time,
			Workspace:    s.Workspace,
			Location:     s.load(),
			SHA256:       s.SHA256,
			Capabilities: convert(s.Capabilities, storedCapability.load),
			Writer:       s.Writer.load(),
			Burst:        s.Burst,
			Note:         s.Note,
			Tracked:      s.Tracked,
			Lacks:        s.Lacks,
		},
		Kind:       s.Kind,
		Owner:      string(s.Owner),
		Version:    s.Version.load(),
		Before:     s.Before.load(),
		Targets:    convert(s.Targets, storedTarget.load),
		Inert:      string(s.Inert),
		Settled:    s.Settled,
		Attributes: (*safefs.Attributes)(s.Attributes),
		Unwritten:  s.Unwritten,
	}
	item.mendCapabilityPaths()
	return err
}

// mendCapabilityPaths gives the capabilities their exact paths again. JSON
// replaces bytes that are not UTF-8, and an approval is bound to the path.
func (item *Item) mendCapabilityPaths() {
	exact := []string{item.Exact()}
	for _, target := range item.Targets {
		exact = append(exact, target.Path)
	}
	for i, c := range item.Capabilities {
		k := slices.IndexFunc(exact, func(path string) bool { return string([]rune(path)) == c.Path })
		if k >= 0 {
			item.Capabilities[i].Path = exact[k]
		}
	}
}
