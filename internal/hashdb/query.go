package hashdb

import (
	"iter"
	"slices"
	"strings"

	"go.etcd.io/bbolt"

	"trustwatch/internal/model"
	"trustwatch/internal/text/pathglob"
)

// Filter is a compiled model.LogQuery.
type Filter struct {
	model.LogQuery
	glob *pathglob.Glob
}

// NewFilter fails on a bad glob.
func NewFilter(query model.LogQuery) (Filter, error) {
	if query.Path == "" {
		return Filter{LogQuery: query}, nil
	}
	glob, err := pathglob.Compile(query.Path)
	return Filter{LogQuery: query, glob: &glob}, err
}

// Match reports whether the query selects an entry, leaving its counts aside.
func (f Filter) Match(entry model.Entry) bool {
	inWorkspace := model.Within(entry.Exact(), f.Workspace) || model.Within(entry.Workspace, f.Workspace)
	return entry.Seq > f.AfterSeq && !entry.Time.Before(f.Since) &&
		(f.glob == nil || f.glob.Match(entry.Exact())) &&
		(f.Workspace == "" || inWorkspace) &&
		(f.Action == "" || entry.Action == f.Action) &&
		(f.Agent == "" || entry.Writer.Agent == f.Agent) &&
		strings.HasPrefix(entry.Writer.Session, f.Session)
}

// candidates yields, newest first, a superset of the matches from the most
// selective index, or nil if none applies.
func (f Filter) candidates(tx *bbolt.Tx) iter.Seq[uint64] {
	switch {
	case f.glob != nil:
		return seqsOf(tx, pathTerm+f.glob.Prefix(), f.glob.Match)
	case f.Agent != "":
		return seqsOf(tx, agentTerm+f.Agent, func(agent string) bool { return agent == f.Agent })
	case f.Workspace != "":
		return seqsOf(tx, workspaceTerm, func(dir string) bool {
			return dir != "" && (model.Within(dir, f.Workspace) || model.Within(f.Workspace, dir))
		})
	case f.Action != "":
		return seqsOf(tx, actionTerm+string(f.Action), func(string) bool { return true })
	}
	return nil
}

// Log passes the entries that a filter selects to use, oldest first, until use
// returns false. It returns the seq of the newest entry in the ledger.
func (db *DB) Log(filter Filter, use func(model.Entry) bool) (head uint64, err error) {
	err = db.view(func(tx *bbolt.Tx) error {
		head = readLink(tx, headKey).seq
		if filter.Last > 0 {
			return newest(tx, filter, use)
		}
		return oldest(tx, filter, use)
	})
	return head, err
}

func newest(tx *bbolt.Tx, filter Filter, use func(model.Entry) bool) error {
	ledger := tx.Bucket(ledgerBucket)
	seqs := filter.candidates(tx)
	if seqs == nil {
		seqs = func(yield func(uint64) bool) {
			cursor := ledger.Cursor()
			for key, _ := cursor.Last(); key != nil; key, _ = cursor.Prev() {
				if !yield(number(key)) {
					return
				}
			}
		}
	}
	var found []model.Entry
	for seq := range seqs {
		value := ledger.Get(seqKey(seq))
		if value == nil {
			continue
		}
		entry, err := decodeEntry(value)
		if err != nil {
			return err
		}
		if filter.Match(entry) {
			found = append(found, entry)
		}
		if len(found) == filter.Last || seq <= filter.AfterSeq || entry.Time.Before(filter.Since) {
			break
		}
	}
	for _, entry := range slices.Backward(found) {
		if !use(entry) {
			break
		}
	}
	return nil
}

func oldest(tx *bbolt.Tx, filter Filter, use func(model.Entry) bool) error {
	cursor, count := tx.Bucket(ledgerBucket).Cursor(), 0
	for key, value := cursor.Seek(seqKey(filter.AfterSeq + 1)); key != nil; key, value = cursor.Next() {
		entry, err := decodeEntry(value)
		if err != nil {
			return err
		}
		if !filter.Match(entry) {
			continue
		}
		count++
		if !use(entry) || count == filter.First {
			break
		}
	}
	return nil
}
