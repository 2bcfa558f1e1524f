package state

import (
	"context"
	"errors"
	"fmt"

	"trustwatch/internal/hashdb"
	"trustwatch/internal/model"
	"trustwatch/internal/sys/safefs"
)

// ErrStoreFull means that the content store has no room for a version.
var ErrStoreFull = errors.New("the content store is full; raise `store.quota` or lower `retention.age` in the config")

// Offer is something other than a file that waits for the user's decision.
type Offer struct {
	Kind          hashdb.ItemKind
	Path          string // names it; one item a path is pending
	Workspace     string
	Capabilities  []model.Capability
	Before, After []byte // text, shown as a diff
	Note          string
	Writer        model.Writer
}

// A Decider carries out the user's decision on an offer: state is model.Allowed
// or model.Rejected. If it fails or refuses, the item stays pending.
type Decider func(item model.Item, state model.State) error

// SetDecider says who carries out decisions on offers of a kind.
func (s *State) SetDecider(kind hashdb.ItemKind, decide Decider) { s.deciders.Store(kind, decide) }

func offerKey(kind hashdb.ItemKind, path string) itemKey {
	return itemKey{FileKey: hashdb.FileKey{Path: path}, kind: kind}
}

// Offer makes an item pending, unless the same content is so already. It
// returns after the commit.
func (s *State) Offer(ctx context.Context, offer Offer) (model.Item, error) {
	after := safefs.FileOf(append([]byte{}, offer.After...), 0o600)
	if item, pending := s.items.at(offerKey(offer.Kind, offer.Path)); pending && item.SHA256 == after.Digest {
		return Listed(item), nil
	}
	if !s.Store().HasRoom(after.Version) {
		return model.Item{}, ErrStoreFull
	}
	var before safefs.Content
	if offer.Before != nil {
		before = safefs.FileOf(offer.Before, 0o600)
	}
	item := hashdb.Item{
		Item: model.Item{
			State: model.Quarantined, Workspace: offer.Workspace, Location: model.At(offer.Path), SHA256: after.Digest,
			Capabilities: offer.Capabilities, Writer: offer.Writer, Note: offer.Note,
		},
		Kind: offer.Kind, Version: after.Version, Before: before.Version,
	}
	err := s.Commit(ctx, func(tx *Tx) {
		tx.KeepOriginal(after, "")
		tx.KeepOriginal(before, "")
		item = tx.Post(item)
		tx.Record(EntryFor(item, model.EventPin, model.Quarantine))
	})
	return Listed(item), err
}

// Offered returns the offer that is pending under a name.
func (s *State) Offered(kind hashdb.ItemKind, path string) (item hashdb.Item, pending bool) {
	return s.items.at(offerKey(kind, path))
}

// Withdraw clears an offer that no longer needs a decision.
func (s *State) Withdraw(kind hashdb.ItemKind, path string) {
	if item, pending := s.Offered(kind, path); pending {
		s.Update(func(tx *Tx) { tx.Settle(item, model.Cleared) })
	}
}

// DecideOffer passes the user's decision to the offer's Decider, and records it.
func (s *State) DecideOffer(item hashdb.Item, state model.State) error {
	decide, known := s.deciders.Load(item.Kind)
	if !known {
		return fmt.Errorf("this version of trustwatch cannot decide on an item of kind %q", item.Kind)
	}
	if err := decide.(Decider)(item.Item, state); err != nil {
		return err
	}
	s.Update(func(tx *Tx) { tx.Conclude(item, state, "") })
	return nil
}
