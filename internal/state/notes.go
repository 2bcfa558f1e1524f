package state

import (
	"encoding/json"
	"strings"

	"trustwatch/internal/hashdb"
	"trustwatch/internal/model"
	"trustwatch/internal/state/store"
)

// Notes in the store repeat the little that must outlive the database: what is
// in quarantine, and which roots have had their baseline.
const (
	itemNote = "item-"
	rootNote = "root-"
)

func writeNotes(notes *store.Store, batch hashdb.Batch) {
	for _, item := range batch.Items {
		setNote(notes, itemNote+string(item.ID), item, item.State == model.Quarantined)
	}
	for _, root := range batch.Roots {
		name := model.DigestOf([]byte(root.Record.Owner + root.Record.Path))
		setNote(notes, rootNote+string(name), root.Record, !root.Remove)
	}
}

func setNote(notes *store.Store, name string, record json.Marshaler, present bool) {
	var text []byte
	if present {
		text, _ = record.MarshalJSON()
	}
	_ = notes.SetNote(name, text) // the database is the record; a note is only its spare
}

func readNotes[T hashdb.Item | hashdb.Root](notes *store.Store, prefix string) []T {
	var records []T
	for name, text := range notes.Notes() {
		if !strings.HasPrefix(name, prefix) {
			continue
		}
		var record T
		if err := json.Unmarshal(text, &record); err == nil {
			records = append(records, record)
		}
	}
	return records
}
