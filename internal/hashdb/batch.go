package hashdb

import (
	"errors"
	"maps"
	"slices"

	"go.etcd.io/bbolt"

	"trustwatch/internal/model"
)

// Batch is a set of changes that are committed together, each list in order.
type Batch struct {
	Files        []Put[File]
	Roots        []Put[Root]
	Approvals    []Put[Approval]
	Repositories []Put[Repository]
	Mutes        []Put[Mute]
	Items        []Item
	Values       []Value
	Entries      []model.Entry
}

// Put stores a record, or removes it.
type Put[T record] struct {
	Record T
	Remove bool
}

// Append adds a later batch.
func (b *Batch) Append(later Batch) {
	b.Files = append(b.Files, later.Files...)
	b.Roots = append(b.Roots, later.Roots...)
	b.Approvals = append(b.Approvals, later.Approvals...)
	b.Repositories = append(b.Repositories, later.Repositories...)
	b.Mutes = append(b.Mutes, later.Mutes...)
	b.Items = append(b.Items, later.Items...)
	b.Values = append(b.Values, later.Values...)
	b.Entries = append(b.Entries, later.Entries...)
}

// Len is the number of changes.
func (b *Batch) Len() int {
	return len(b.Files) + len(b.Roots) + len(b.Approvals) + len(b.Repositories) + len(b.Mutes) +
		len(b.Items) + len(b.Values) + len(b.Entries)
}

// CompactFiles keeps only the last change to each file.
func (b *Batch) CompactFiles() {
	last := map[FileKey]Put[File]{}
	for _, put := range b.Files {
		last[put.Record.FileKey] = put
	}
	b.Files = slices.Collect(maps.Values(last))
}

// Commit applies a batch atomically, and gives its entries their seq and hash.
func (db *DB) Commit(batch Batch) error {
	return db.update(func(tx *bbolt.Tx) error {
		var errs []error
		for _, root := range batch.Roots {
			errs = append(errs, put(tx, rootsBucket, root.Record.bytes(), root))
		}
		for _, file := range batch.Files {
			errs = append(errs, put(tx, filesBucket, file.Record.bytes(), file))
		}
		for _, approval := range batch.Approvals {
			errs = append(errs, put(tx, approvalsBucket, approval.Record.key(), approval))
		}
		for _, repo := range batch.Repositories {
			errs = append(errs, put(tx, repositoriesBucket, repo.Record.key(), repo))
		}
		for _, mute := range batch.Mutes {
			errs = append(errs, put(tx, mutesBucket, mute.Record.key(), mute))
		}
		for _, item := range batch.Items {
			errs = append(errs, putItem(tx, item))
		}
		for _, value := range batch.Values {
			errs = append(errs, putValue(tx, value))
		}
		errs = append(errs, appendEntries(tx, batch.Entries))
		return errors.Join(errs...)
	})
}

func put[T record](tx *bbolt.Tx, bucket, key []byte, change Put[T]) error {
	if change.Remove {
		return tx.Bucket(bucket).Delete(key)
	}
	data, err := change.Record.MarshalJSON()
	if err != nil {
		return err
	}
	return tx.Bucket(bucket).Put(key, data)
}

func putItem(tx *bbolt.Tx, item Item) error {
	id := []byte(item.ID)
	if err := put(tx, itemsBucket, id, Put[Item]{Record: item}); err != nil {
		return err
	}
	if item.State.Pending() {
		return tx.Bucket(pendingBucket).Put(id, []byte{1})
	}
	return tx.Bucket(pendingBucket).Delete(id)
}

func putValue(tx *bbolt.Tx, value Value) error {
	key := valueKey(value.Space, value.Key)
	if value.Data == nil {
		return tx.Bucket(valuesBucket).Delete(key)
	}
	return tx.Bucket(valuesBucket).Put(key, value.Data)
}
