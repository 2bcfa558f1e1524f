package hashdb

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"go.etcd.io/bbolt"

	"trustwatch/internal/model"
)

var epoch = time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// filled returns a database with 60 entries, an hour apart, of varied paths, actions and agents.
func filled(t *testing.T) (*DB, string) {
	path := filepath.Join(t.TempDir(), "db")
	db, err := Open(path)
	must(t, err)
	t.Cleanup(func() { _ = db.Close() })
	var batch Batch
	for i := range 60 {
		workspace := fmt.Sprint("/code/shop", i%3)
		batch.Entries = append(batch.Entries, model.Entry{
			Time: epoch.Add(time.Duration(i) * time.Hour), Workspace: workspace,
			Location: model.At(fmt.Sprint(workspace, "/file", i%4)),
			Action:   []model.Action{model.Record, model.Alert}[i%2],
			Writer:   model.Writer{Agent: []string{"", "codex", "claude"}[i%5%3]},
		})
	}
	must(t, db.Commit(batch))
	return db, path
}

func seqs(t *testing.T, db *DB, query model.LogQuery) (found []uint64) {
	filter, err := NewFilter(query)
	must(t, err)
	_, err = db.Log(filter, func(entry model.Entry) bool {
		found = append(found, entry.Seq)
		return true
	})
	must(t, err)
	return found
}

func TestIndexesAgreeWithAScan(t *testing.T) {
	db, _ := filled(t)
	_, err := db.TrimLedger(epoch.Add(10*time.Hour), 1<<30)
	must(t, err)
	for _, query := range []model.LogQuery{
		{}, {Path: "file1"}, {Path: "/code/shop2/*"}, {Workspace: "/code/shop1"}, {Workspace: "/code"},
		{Agent: "codex"},
		{Action: model.Alert}, {Action: model.Alert, Agent: "claude", Since: epoch.Add(30 * time.Hour)},
	} {
		all := seqs(t, db, query)
		query.Last = 7
		if got, want := seqs(t, db, query), all[max(len(all)-7, 0):]; len(want) == 0 || !slices.Equal(got, want) {
			t.Errorf("%+v gives %v, want %v", query, got, want)
		}
	}
}

func TestVerifyFindsTampering(t *testing.T) {
	edit := func(ledger *bbolt.Bucket) error {
		return ledger.Put(seqKey(20), bytes.Replace(ledger.Get(seqKey(20)), []byte("alert"), []byte("record"), 1))
	}
	for want, tamper := range map[string]func(*bbolt.Bucket) error{
		"20 it was edited":  edit,
		"1 it was removed":  func(ledger *bbolt.Bucket) error { return ledger.Delete(seqKey(1)) },
		"30 it was removed": func(ledger *bbolt.Bucket) error { return ledger.Delete(seqKey(30)) },
		"60 it was removed": func(ledger *bbolt.Bucket) error { return ledger.Delete(seqKey(60)) },
	} {
		db, _ := filled(t)
		must(t, db.update(func(tx *bbolt.Tx) error { return tamper(tx.Bucket(ledgerBucket)) }))
		_, err := db.TrimLedger(epoch.Add(100*time.Hour), 0) // it must not erase the evidence
		must(t, err)
		if result, _ := db.Verify(); result.Intact || fmt.Sprint(result.BrokenAt, " ", result.Reason) != want {
			t.Errorf("got %+v, want %s", result, want)
		}
	}
}

func TestRetentionBySizeKeepsTheChainAndTheNewest(t *testing.T) {
	db, _ := filled(t)
	_, err := db.TrimLedger(time.Time{}, 4096)
	must(t, err)
	left := seqs(t, db, model.LogQuery{})
	if result, _ := db.Verify(); !result.Intact || len(left) == 0 || len(left) > 20 || left[len(left)-1] != 60 {
		t.Errorf("%v are left, and verify says %+v", left, result)
	}
}

func TestANewerFormatIsRefusedAndLeftAlone(t *testing.T) {
	db, path := filled(t)
	must(t, db.update(func(tx *bbolt.Tx) error {
		return tx.Bucket(metaBucket).Put(formatKey, fmt.Append(nil, FormatVersion+1))
	}))
	must(t, db.Close())
	before, _ := os.ReadFile(path)
	for _, open := range []func(string) (*DB, error){Open, OpenReadOnly} {
		if _, err := open(path); !errors.Is(err, ErrNewer) {
			t.Errorf("opening it gives %v", err)
		}
	}
	if after, _ := os.ReadFile(path); !bytes.Equal(before, after) {
		t.Error("the file was changed")
	}
}
