package hashdb

import (
	"bytes"
	"container/heap"
	"crypto/sha256"
	"errors"
	"iter"

	"trustwatch/internal/model"

	"go.etcd.io/bbolt"
)

// A term is a field's letter followed by its value.
const (
	pathTerm      = "p"
	workspaceTerm = "w"
	actionTerm    = "a"
	agentTerm     = "g"
)

func termsOf(entry model.Entry) []string {
	terms := []string{pathTerm + entry.Exact(), workspaceTerm + entry.Workspace, actionTerm + string(entry.Action)}
	if entry.Writer.Agent != "" {
		terms = append(terms, agentTerm+entry.Writer.Agent)
	}
	for i, term := range terms {
		terms[i] = term[:min(len(term), bbolt.MaxKeySize)]
	}
	return terms
}

const termHashSize = 8 // a collision only adds candidates, which the filter drops

func termHash(term []byte) []byte {
	sum := sha256.Sum256(term)
	return sum[:termHashSize:termHashSize]
}

func posting(hash []byte, seq uint64) []byte { return append(hash, seqKey(seq)...) }

func index(tx *bbolt.Tx, entry model.Entry) error {
	var errs []error
	for _, term := range termsOf(entry) {
		errs = append(errs,
			tx.Bucket(termsBucket).Put([]byte(term), seqKey(entry.Seq)),
			tx.Bucket(postingsBucket).Put(posting(termHash([]byte(term)), entry.Seq), nil))
	}
	return errors.Join(errs...)
}

func unindex(tx *bbolt.Tx, entry model.Entry) error {
	var errs []error
	for _, term := range termsOf(entry) {
		errs = append(errs, tx.Bucket(postingsBucket).Delete(posting(termHash([]byte(term)), entry.Seq)))
		if number(tx.Bucket(termsBucket).Get([]byte(term))) == entry.Seq {
			errs = append(errs, tx.Bucket(termsBucket).Delete([]byte(term)))
		}
	}
	return errors.Join(errs...)
}

// termCursor is the newest unread posting of one term.
type termCursor struct {
	term []byte
	seq  uint64
}

type newestFirst []termCursor

func (h newestFirst) Len() int           { return len(h) }
func (h newestFirst) Less(i, j int) bool { return h[i].seq > h[j].seq }
func (h newestFirst) Swap(i, j int)      { h[i], h[j] = h[j], h[i] }

// Push and Pop complete heap.Interface; only Init and Fix are used.
func (newestFirst) Push(any) {}
func (newestFirst) Pop() any { return nil }

// seqsOf yields, newest first, the entries that have a term which starts with
// prefix and whose value is accepted.
func seqsOf(tx *bbolt.Tx, prefix string, accept func(value string) bool) iter.Seq[uint64] {
	return func(yield func(uint64) bool) {
		var cursors newestFirst
		terms := tx.Bucket(termsBucket).Cursor()
		start := []byte(prefix)
		for term, newest := terms.Seek(start); bytes.HasPrefix(term, start); term, newest = terms.Next() {
			if accept(string(term[1:])) {
				cursors = append(cursors, termCursor{term, number(newest)})
			}
		}
		heap.Init(&cursors)
		postings := tx.Bucket(postingsBucket).Cursor()
		for len(cursors) > 0 && cursors[0].seq > 0 && yield(cursors[0].seq) {
			hash := termHash(cursors[0].term)
			postings.Seek(posting(hash, cursors[0].seq))
			cursors[0].seq = 0
			if key, _ := postings.Prev(); bytes.HasPrefix(key, hash) {
				cursors[0].seq = number(key[termHashSize:])
			}
			heap.Fix(&cursors, 0)
		}
	}
}
