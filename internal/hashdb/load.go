package hashdb

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"

	"go.etcd.io/bbolt"

	"trustwatch/internal/model"
)

// Records is everything but the ledger, the values and the settled items.
type Records struct {
	Roots        []Root
	Files        []File
	Pending      []Item
	Approvals    []Approval
	Repositories []Repository
	Mutes        []Mute
}

// AsBatch returns the changes that give an empty database these records.
func (r Records) AsBatch() Batch {
	return Batch{
		Items: r.Pending, Roots: puts(r.Roots), Files: puts(r.Files), Approvals: puts(r.Approvals),
		Repositories: puts(r.Repositories), Mutes: puts(r.Mutes),
	}
}

func puts[T record](records []T) []Put[T] {
	return convert(records, func(record T) Put[T] { return Put[T]{Record: record} })
}

// Load reads the records.
func (db *DB) Load() (Records, error) {
	var r Records
	err := db.view(func(tx *bbolt.Tx) error {
		var pendingErr error
		r.Pending, pendingErr = pendingItems(tx)
		return errors.Join(
			pendingErr,
			each(tx, rootsBucket, func(root Root) { r.Roots = append(r.Roots, root) }),
			each(tx, filesBucket, func(file File) { r.Files = append(r.Files, file) }),
			each(tx, approvalsBucket, func(approval Approval) { r.Approvals = append(r.Approvals, approval) }),
			each(tx, repositoriesBucket, func(repo Repository) { r.Repositories = append(r.Repositories, repo) }),
			each(tx, mutesBucket, func(mute Mute) { r.Mutes = append(r.Mutes, mute) }),
		)
	})
	return r, err
}

type record interface {
	Root | File | Item | Approval | Repository | Mute
	json.Marshaler
}

func decode[T record](data []byte) (T, error) {
	var value T
	if err := json.Unmarshal(data, &value); err != nil {
		return value, fmt.Errorf("%w: %w", ErrDamaged, err)
	}
	return value, nil
}

func each[T record](tx *bbolt.Tx, bucket []byte, use func(T)) error {
	if tx.Bucket(bucket) == nil {
		return nil // an older format, opened only for reading
	}
	return tx.Bucket(bucket).ForEach(func(_, data []byte) error {
		value, err := decode[T](data)
		if err == nil {
			use(value)
		}
		return err
	})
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
		for id, data := cursor.Seek([]byte(prefix)); id != nil && len(items) < limit; id, data = cursor.Next() {
			if !bytes.HasPrefix(id, []byte(prefix)) {
				break
			}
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
