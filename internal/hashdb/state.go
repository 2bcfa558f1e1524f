package hashdb

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"trustwatch/internal/model"

	"go.etcd.io/bbolt"
)

// State is everything but the ledger and the settled items.
type State struct {
	Roots     []Root
	Files     []File
	Pending   []Item
	Approvals []Approval
}

// AsBatch returns the changes that give an empty database this state.
func (s State) AsBatch() Batch {
	batch := Batch{Items: s.Pending, Approvals: s.Approvals}
	for _, root := range s.Roots {
		batch.Roots = append(batch.Roots, Put[Root]{Record: root})
	}
	for _, file := range s.Files {
		batch.Files = append(batch.Files, Put[File]{Record: file})
	}
	return batch
}

// Load reads the state.
func (db *DB) Load() (State, error) {
	var state State
	err := db.view(func(tx *bbolt.Tx) error {
		var pendingErr error
		state.Pending, pendingErr = pendingItems(tx)
		return errors.Join(
			pendingErr,
			each(tx, rootsBucket, func(root Root) { state.Roots = append(state.Roots, root) }),
			each(tx, filesBucket, func(file File) { state.Files = append(state.Files, file) }),
			each(tx, approvalsBucket, func(approval Approval) { state.Approvals = append(state.Approvals, approval) }),
		)
	})
	return state, err
}

type record interface{ Root | File | Item | Approval }

func decode[T record](data []byte) (T, error) {
	var value T
	if err := json.Unmarshal(data, &value); err != nil {
		return value, fmt.Errorf("%w: %w", ErrDamaged, err)
	}
	return value, nil
}

func each[T record](tx *bbolt.Tx, bucket []byte, use func(T)) error {
	return tx.Bucket(bucket).ForEach(func(_, data []byte) error {
		value, err := decode[T](data)
		if err == nil {
			use(value)
		}
		return err
	})
}

func put[T record](tx *bbolt.Tx, bucket, key []byte, value T, remove bool) error {
	if remove {
		return tx.Bucket(bucket).Delete(key)
	}
	data, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return tx.Bucket(bucket).Put(key, data)
}

// Commit applies a batch atomically, and gives its entries their seq and hash.
func (db *DB) Commit(batch Batch) error {
	return db.update(func(tx *bbolt.Tx) error {
		var errs []error
		for _, root := range batch.Roots {
			errs = append(errs, put(tx, rootsBucket, root.Record.bytes(), root.Record, root.Remove))
		}
		for _, file := range batch.Files {
			errs = append(errs, put(tx, filesBucket, file.Record.bytes(), file.Record, file.Remove))
		}
		for _, approval := range batch.Approvals {
			errs = append(errs, put(tx, approvalsBucket, []byte(string(approval.Path)+"\x00"+string(approval.Capability)), approval, false))
		}
		for _, item := range batch.Items {
			errs = append(errs, putItem(tx, item))
		}
		for _, value := range batch.Values {
			if key := valueKey(value.Space, value.Key); value.Data == nil {
				errs = append(errs, tx.Bucket(valuesBucket).Delete(key))
			} else {
				errs = append(errs, tx.Bucket(valuesBucket).Put(key, value.Data))
			}
		}
		return errors.Join(append(errs, appendEntries(tx, batch.Entries))...)
	})
}

func putItem(tx *bbolt.Tx, item Item) error {
	id := []byte(item.ID)
	if err := put(tx, itemsBucket, id, item, false); err != nil {
		return err
	}
	if item.State.Pending() {
		return tx.Bucket(pendingBucket).Put(id, []byte{1})
	}
	return tx.Bucket(pendingBucket).Delete(id)
}

func pendingItems(tx *bbolt.Tx) ([]Item, error) {
	var items []Item
	err := tx.Bucket(pendingBucket).ForEach(func(id, _ []byte) error {
		item, err := decode[Item](tx.Bucket(itemsBucket).Get(id))
		items = append(items, item)
		return err
	})
	return items, err
}

// Pending returns the items that wait for a decision.
func (db *DB) Pending() (items []Item, err error) {
	err = db.view(func(tx *bbolt.Tx) error {
		items, err = pendingItems(tx)
		return err
	})
	return items, err
}

// FindItems returns up to limit items, pending or settled, whose ID starts with prefix.
func (db *DB) FindItems(prefix model.ItemID, limit int) (items []Item, err error) {
	err = db.view(func(tx *bbolt.Tx) error {
		cursor := tx.Bucket(itemsBucket).Cursor()
		for id, data := cursor.Seek([]byte(prefix)); id != nil && bytes.HasPrefix(id, []byte(prefix)) && len(items) < limit; id, data = cursor.Next() {
			item, err := decode[Item](data)
			if err != nil {
				return err
			}
			items = append(items, item)
		}
		return nil
	})
	return items, err
}

func valueKey(space, key string) []byte { return []byte(space + "\x00" + key) }

// Values returns all that is kept under a name space, by key.
func (db *DB) Values(space string) (map[string][]byte, error) {
	values := map[string][]byte{}
	prefix := valueKey(space, "")
	err := db.view(func(tx *bbolt.Tx) error {
		cursor := tx.Bucket(valuesBucket).Cursor()
		for key, data := cursor.Seek(prefix); bytes.HasPrefix(key, prefix); key, data = cursor.Next() {
			values[string(key[len(prefix):])] = bytes.Clone(data)
		}
		return nil
	})
	return values, err
}

// ExpireItems removes the items that were settled before a time, and returns
// the digests of all content that the remaining records name.
func (db *DB) ExpireItems(before time.Time) (inUse map[model.Digest]bool, err error) {
	inUse = map[model.Digest]bool{}
	var expired []model.ItemID
	err = db.view(func(tx *bbolt.Tx) error {
		return errors.Join(
			each(tx, filesBucket, func(file File) {
				for _, version := range append(file.History, file.Placed, file.Accepted) {
					inUse[version.SHA256] = true
				}
			}),
			each(tx, itemsBucket, func(item Item) {
				if !item.State.Pending() && item.Settled.Before(before) {
					expired = append(expired, item.ID)
					return
				}
				inUse[item.Version.SHA256], inUse[item.Before.SHA256] = true, true
				for _, target := range item.Targets {
					inUse[target.Version.SHA256] = true
				}
			}),
		)
	})
	if err != nil || len(expired) == 0 {
		return inUse, err
	}
	return inUse, db.update(func(tx *bbolt.Tx) error {
		for _, id := range expired {
			if err := tx.Bucket(itemsBucket).Delete([]byte(id)); err != nil {
				return err
			}
		}
		return nil
	})
}
