package guard

import (
	"context"
	"fmt"

	"trustwatch/internal/hashdb"
	"trustwatch/internal/model"
	"trustwatch/internal/sys/safefs"
)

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
// or model.Rejected. If it fails or refuses, the item stays pending. It may call
// the guard, except to decide.
type Decider func(item model.Item, state model.State) error

// SetDecider says who carries out decisions on offers of a kind.
func (g *Guard) SetDecider(kind hashdb.ItemKind, decide Decider) { g.deciders.Store(kind, decide) }

func offerKey(kind hashdb.ItemKind, path string) itemKey {
	return itemKey{hashdb.FileKey{Path: hashdb.Text(path)}, kind}
}

// Offer makes an item pending, unless the same content is so already. It
// returns after the commit.
func (g *Guard) Offer(ctx context.Context, offer Offer) (model.Item, error) {
	after := safefs.FileOf(append([]byte{}, offer.After...), 0o600)
	if item, pending := g.records.board.at(offerKey(offer.Kind, offer.Path)); pending && item.SHA256 == after.Digest {
		return listed(item), nil
	}
	if !g.records.store.HasRoom(after.Version) {
		return model.Item{}, errStoreFull
	}
	var step work
	item := hashdb.Item{
		Item: model.Item{
			State: model.Quarantined, Workspace: offer.Workspace, Location: model.At(offer.Path), SHA256: after.Digest,
			Capabilities: offer.Capabilities, Writer: offer.Writer, Note: offer.Note,
		},
		Kind: offer.Kind, Version: hashdb.VersionOf(after.Version),
	}
	step.keepOriginal(after, "")
	if offer.Before != nil {
		before := safefs.FileOf(offer.Before, 0o600)
		item.Before = hashdb.VersionOf(before.Version)
		step.keepOriginal(before, "")
	}
	item = g.records.board.post(item, &step)
	step.Entries = []model.Entry{entryFor(item, model.EventPin, model.Quarantine)}
	return listed(item), g.journal.commit(ctx, step)
}

// Withdraw clears an offer that no longer needs a decision.
func (g *Guard) Withdraw(kind hashdb.ItemKind, path string) {
	if item, pending := g.records.board.at(offerKey(kind, path)); pending {
		var step work
		g.records.board.settle(item, model.Cleared, &step)
		g.journal.submit(step)
	}
}

func (g *Guard) decideOffer(item hashdb.Item, state model.State) error {
	decide, known := g.deciders.Load(item.Kind)
	if !known {
		return fmt.Errorf("this version of trustwatch cannot decide on an item of kind %q", item.Kind)
	}
	if err := decide.(Decider)(item.Item, state); err != nil {
		return err
	}
	var step work
	g.conclude(item, state, "", &step)
	g.journal.submit(step)
	return nil
}
