package guard

import (
	"cmp"
	"crypto/rand"
	"encoding/hex"
	"maps"
	"slices"
	"sync"
	"time"

	"trustwatch/internal/hashdb"
	"trustwatch/internal/model"
)

// burstGap is the longest silence within one burst of changes.
const burstGap = 2 * time.Second

// itemKey names a place on the board, which holds one item at most.
type itemKey struct {
	hashdb.FileKey
	kind hashdb.ItemKind
}

func keyOf(item hashdb.Item) itemKey {
	return itemKey{hashdb.FileKey{Scope: item.Scope, Path: hashdb.Text(item.Exact())}, item.Kind}
}

// board holds the pending items in memory, so that they do not depend on the
// database. Its methods add what they change to the work that they are given.
type board struct {
	mu     sync.Mutex
	items  map[itemKey]hashdb.Item
	keys   map[model.ItemID]itemKey
	latest map[string]model.Item // by workspace
}

func newBoard() *board {
	return &board{items: map[itemKey]hashdb.Item{}, keys: map[model.ItemID]itemKey{}, latest: map[string]model.Item{}}
}

func newItemID() model.ItemID {
	var id [8]byte
	_, _ = rand.Read(id[:]) // it never fails
	return model.ItemID(hex.EncodeToString(id[:]))
}

func (b *board) load(items []hashdb.Item) {
	for _, item := range items {
		b.items[keyOf(item)], b.keys[item.ID] = item, keyOf(item)
	}
}

func (b *board) at(key itemKey) (hashdb.Item, bool) {
	b.mu.Lock()
	defer b.mu.Unlock()
	item, pending := b.items[key]
	return item, pending
}

// all returns the items, oldest first.
func (b *board) all() []hashdb.Item {
	b.mu.Lock()
	defer b.mu.Unlock()
	return slices.SortedFunc(maps.Values(b.items), func(x, y hashdb.Item) int {
		return cmp.Or(x.Time.Compare(y.Time), cmp.Compare(x.ID, y.ID))
	})
}

// post puts an item up, in the place of any other at its path. One without an
// ID is new, and gets its ID, time and burst.
func (b *board) post(item hashdb.Item, into *work) hashdb.Item {
	b.mu.Lock()
	defer b.mu.Unlock()
	if item.ID == "" {
		item.ID, item.Time = newItemID(), time.Now()
		item.Burst = item.ID
		if last := b.latest[item.Workspace]; item.Time.Sub(last.Time) < burstGap {
			item.Burst = last.Burst
		}
		b.latest[item.Workspace] = model.Item{Time: item.Time, Burst: item.Burst}
	}
	key := keyOf(item)
	if older, pending := b.items[key]; pending && older.ID != item.ID {
		b.takeDown(older, model.Superseded, into)
	}
	b.items[key], b.keys[item.ID] = item, key
	into.Items = append(into.Items, item)
	return item
}

// settle ends an item's wait, or records a later decision on a settled one.
func (b *board) settle(item hashdb.Item, state model.State, into *work) hashdb.Item {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.takeDown(item, state, into)
}

func (b *board) takeDown(item hashdb.Item, state model.State, into *work) hashdb.Item {
	if key, pending := b.keys[item.ID]; pending {
		delete(b.items, key)
		delete(b.keys, item.ID)
	}
	item.State, item.Settled = state, time.Now()
	into.Items = append(into.Items, item)
	return item
}

func (b *board) setWriter(id model.ItemID, writer model.Writer) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if key, pending := b.keys[id]; pending {
		item := b.items[key]
		item.Writer = writer
		b.items[key] = item
	}
}
