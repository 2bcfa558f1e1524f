package state

import (
	"trustwatch/internal/hashdb"
	"trustwatch/internal/model"
	"trustwatch/internal/sys/safefs"
)

// Tx is one Update. Each of its methods changes the state in memory and has the
// change stored; all of them are committed together.
type Tx struct {
	state *State
	batch hashdb.Batch

	originals []blob // exist nowhere else once the change is made
	copies    []blob // also exist in a workspace

	suspect Suspect
	byTool  bool
	after   []func(error)
}

// noticeKind is the kind of item that gives an ID to an alert about no version of a file.
const noticeKind hashdb.ItemKind = "notice"

// Record adds an entry to the ledger. Every alert gets an ID.
func (tx *Tx) Record(entry model.Entry) {
	if entry.Time.IsZero() {
		entry.Time = tx.state.now()
	}
	if tx.state.isInDrill(entry.Exact()) {
		entry.Quiet = true
		entry.Note = model.DrillNote
	}
	if entry.Action == model.Alert && entry.ID == "" {
		notice := hashdb.Item{Kind: noticeKind, Item: model.Item{
			Workspace: entry.Workspace, Location: entry.Location, Capabilities: Redacted(entry.Capabilities),
			Writer: entry.Writer, Note: entry.Note,
		}}
		entry.ID = tx.Settle(notice, model.Reported).ID
		entry.State = model.Reported
	}
	tx.batch.Entries = append(tx.batch.Entries, entry)
}

// SetValues stores values, or removes those without data.
func (tx *Tx) SetValues(values ...hashdb.Value) { tx.batch.Values = append(tx.batch.Values, values...) }

// KeepOriginal stores the only copy of some content, durably. A file too large
// to be in memory is read from source.
func (tx *Tx) KeepOriginal(content safefs.Content, source string) {
	if content.IsFile() {
		tx.originals = append(tx.originals, blob{content, source})
	}
}

// KeepCopy stores content that stays at source, if there is room.
func (tx *Tx) KeepCopy(snapshot safefs.Snapshot, source string) {
	if snapshot.IsFile() && snapshot.Unreadable == "" {
		tx.copies = append(tx.copies, blob{snapshot.Content, source})
	}
}

// AfterCommit has a function run on the journal's goroutine, with the commit's
// result. It must not wait for another commit.
func (tx *Tx) AfterCommit(then func(error)) { tx.after = append(tx.after, then) }

func (tx *Tx) isEmpty() bool {
	return tx.batch.Len()+len(tx.originals)+len(tx.copies)+len(tx.after) == 0
}

// blob is content on its way to the store.
type blob struct {
	safefs.Content
	source string
}

func (b blob) load() (safefs.Content, error) { return b.LoadedFrom(b.source) }
