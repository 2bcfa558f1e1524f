package hashdb

import (
	"errors"
	"time"

	"go.etcd.io/bbolt"

	"trustwatch/internal/model"
)

// Digests is a set of content.
type Digests map[model.Digest]bool

func (d Digests) addFile(file File) {
	d[file.Placed.Digest] = true
	d[file.Accepted.Digest] = true
	for _, version := range file.History {
		d[version.Digest] = true
	}
}

func (d Digests) addRepository(repo Repository) {
	for _, file := range repo.Belongings.Files {
		d.addFile(file)
	}
	for _, item := range repo.Belongings.Items {
		d.AddItem(item)
	}
}

// AddItem adds all content that an item names.
func (d Digests) AddItem(item Item) {
	d[item.Version.Digest] = true
	d[item.Before.Digest] = true
	for _, target := range item.Targets {
		d[target.Version.Digest] = true
	}
}

// ExpireItems removes the items that were settled before a time, and returns
// the content that the remaining records name.
func (db *DB) ExpireItems(before time.Time) (Digests, error) {
	inUse := Digests{}
	var expired []model.ItemID
	sortItem := func(item Item) {
		if !item.State.Pending() && item.Settled.Before(before) {
			expired = append(expired, item.ID)
		} else {
			inUse.AddItem(item)
		}
	}
	err := db.view(func(tx *bbolt.Tx) error {
		return errors.Join(
			each(tx, filesBucket, inUse.addFile),
			each(tx, repositoriesBucket, inUse.addRepository),
			each(tx, itemsBucket, sortItem),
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
