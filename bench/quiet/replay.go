package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"trustwatch/internal/handoff"
	"trustwatch/internal/model"
)

// way is how a history reaches the user's disk.
type way string

const (
	cloned way = "clone"
	pulled way = "pull"
	byHand way = "hand"
)

// replay is one history arriving in one way.
type replay struct {
	*user
	history   history
	catalogue *handoff.Catalogue
}

func measure(ctx context.Context, o options, h history, scratch string) (result, error) {
	catalogue, err := handoff.Load()
	if err != nil {
		return result{}, err
	}
	measured := result{Repository: h.name, Head: h.commits[len(h.commits)-1].original}
	for _, w := range o.ways {
		u, err := newUser(o.bin, scratch)
		if err != nil {
			return result{}, err
		}
		r := replay{user: u, history: h, catalogue: catalogue}
		switch w {
		case cloned:
			measured.Clone, err = r.clone(ctx, o.linger)
		case pulled:
			measured.Pulls, err = r.pull(ctx, o.pull)
		case byHand:
			measured.Hand, err = r.writeByHand(ctx)
		}
		u.leave()
		if err != nil {
			return result{}, fmt.Errorf("%s: %w", w, err)
		}
	}
	return measured, nil
}

// clone brings the newest commit into a folder that is being watched.
func (r replay) clone(ctx context.Context, linger time.Duration) (*cloneCost, error) {
	desktop, err := r.startDesktop(ctx)
	if err == nil {
		err = r.startDaemon(ctx)
	}
	if err == nil {
		_, err = git(ctx, r.code(), "clone", "--template=", r.history.upstream, r.project())
	}
	if err != nil {
		return nil, err
	}
	told, pending, err := r.look(ctx)
	if err != nil {
		return nil, err
	}
	within(ctx, patience, func() bool { return len(told) == 0 || desktop.shown.Load() > 0 })
	time.Sleep(linger) // nothing signals that no more will come
	cost := &cloneCost{Notifications: int(desktop.shown.Load()), Items: len(pending)}
	bursts := map[model.ItemID]bool{}
	for _, item := range pending {
		bursts[item.Burst] = true
		if r.isFixture(item) {
			cost.Fixtures++
		}
	}
	cost.Decisions = len(bursts)
	for _, entry := range told {
		cost.Alerts = append(cost.Alerts, r.interruption(entry, r.history.commits[len(r.history.commits)-1]))
	}
	return cost, nil
}

// isFixture goes by the folder's name alone, and so counts what the catalogue says reaches out of it too.
func (r replay) isFixture(item model.Item) bool {
	folder, _ := model.Below(item.Exact(), r.project())
	_, listed := r.catalogue.ThirdPartyFolder(folder+"/.vscode/tasks.json", "")
	return listed
}

// pull starts at the oldest commit, and moves forward by some at a time.
func (r replay) pull(ctx context.Context, size int) (*series, error) {
	_, errClone := git(ctx, r.code(), "clone", "--template=", "--no-checkout", r.history.upstream, r.project())
	_, errReset := git(ctx, r.project(), "reset", "--hard", r.history.commits[0].id)
	if err := errors.Join(errClone, errReset); err != nil {
		return nil, err
	}
	if err := r.startDaemon(ctx); err != nil {
		return nil, err
	}
	pulls := &series{}
	for brought := range slices.Chunk(r.history.commits[1:], size) {
		tip := brought[len(brought)-1]
		if _, err := git(ctx, r.project(), "merge", "--ff-only", "--quiet", tip.id); err != nil {
			return nil, err
		}
		told, err := r.respond(ctx)
		if err != nil {
			return nil, fmt.Errorf("at %s: %w", tip.original, err)
		}
		pulls.Steps++
		for _, entry := range told {
			pulls.Interruptions = append(pulls.Interruptions, r.interruption(entry, tip))
		}
	}
	return pulls, nil
}

// writeByHand saves each commit's files as an editor would, in a repository that has never held them.
func (r replay) writeByHand(ctx context.Context) (*series, error) {
	tree, err := newWorkTree(ctx, r.project(), r.history.upstream)
	if err != nil {
		return nil, err
	}
	defer tree.close()
	if err := errors.Join(tree.apply(r.history.commits[0]), tree.commit(ctx)); err != nil {
		return nil, err
	}
	if err := r.startDaemon(ctx); err != nil {
		return nil, err
	}
	commits := r.history.commits[1:]
	edits := &series{Steps: len(commits)}
	unseen := 0 // the first commit that no look has followed
	for i, c := range commits {
		if err := tree.apply(c); err != nil {
			return nil, fmt.Errorf("at %s: %w", c.original, err)
		}
		if i < len(commits)-1 && !slices.ContainsFunc(c.changes, r.mayInterrupt) {
			continue // should it interrupt after all, the next look finds that
		}
		told, err := r.respond(ctx)
		if err == nil {
			err = tree.commit(ctx)
		}
		if err != nil {
			return nil, fmt.Errorf("at %s: %w", c.original, err)
		}
		for _, entry := range told {
			cause := r.authorOf(entry, commits[unseen:i+1])
			edits.Interruptions = append(edits.Interruptions, r.interruption(entry, cause))
		}
		unseen = i + 1
	}
	return edits, nil
}

// mayInterrupt reports whether a change is worth waiting for the daemon's verdict.
func (r replay) mayInterrupt(c change) bool {
	if strongest, known := r.catalogue.Match(handoff.Workspace, c.path); known {
		return strongest != model.Record
	}
	return r.guarded[r.project()+"/"+c.path] || c.mode == modeLink
}

// authorOf returns the commit that an entry is about: the last of these to write its
// file, or else the newest, which has made an older file matter.
func (r replay) authorOf(entry model.Entry, commits []commit) commit {
	file, _ := model.Below(entry.Exact(), r.project())
	for _, c := range slices.Backward(commits) {
		if slices.ContainsFunc(c.changes, func(written change) bool { return written.path == file }) {
			return c
		}
	}
	return commits[len(commits)-1]
}

func (r replay) interruption(entry model.Entry, cause commit) interruption {
	i := interruption{
		Commit: cause.original, Path: strings.TrimPrefix(entry.Path, r.project()+"/"),
		State: entry.State, Rule: string(entry.Event), Note: entry.Note,
	}
	if len(entry.Capabilities) > 0 {
		i.Rule, i.Value = entry.Capabilities[0].Rule, entry.Capabilities[0].Value
	}
	return i
}
