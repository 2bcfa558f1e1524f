package guard

import (
	"cmp"
	"context"
	"errors"
	"path"
	"path/filepath"
	"slices"
	"time"

	"trustwatch/internal/api"
	"trustwatch/internal/handoff"
	"trustwatch/internal/handoff/verdict"
	"trustwatch/internal/hashdb"
	"trustwatch/internal/model"
	"trustwatch/internal/state"
	"trustwatch/internal/sys/safefs"
	"trustwatch/internal/text/display"
)

// mutesInForce is empty while the system's configuration has a say.
func (g *Guard) mutesInForce() []hashdb.Mute {
	if g.settings.Load().NoMutes {
		return nil
	}
	return g.Mutes()
}

func (g *Guard) isMuted(file, rule string) bool {
	return slices.ContainsFunc(g.mutesInForce(), func(mute hashdb.Mute) bool {
		return model.Within(file, mute.Path) && (mute.Rule == "" || verdict.MatchesRule(mute.Rule, rule))
	})
}

func listMutes(mutes []hashdb.Mute) []model.Mute {
	listed := []model.Mute{}
	for _, mute := range mutes {
		listed = append(listed, model.Mute{
			Location: model.At(mute.Path), Rule: mute.Rule, Since: mute.Since, Until: mute.Until,
		})
	}
	return listed
}

func describeMute(verb string, mute hashdb.Mute) model.Entry {
	note := verb + " " + cmp.Or(display.Line(mute.Rule), "every rule")
	if verb == "muted" && !mute.Until.IsZero() {
		note += " until " + mute.Until.Format(time.RFC3339)
	}
	return state.Admin(mute.Path, note)
}

// Mute has what is written in a directory from now on only recorded. It returns after the commit.
func (g *Guard) Mute(ctx context.Context, request api.MuteRequest) (model.Mute, error) {
	dir, _ := safefs.Resolve(request.Exact())
	_, badRule := path.Match(request.Rule, "")
	switch {
	case !filepath.IsAbs(request.Exact()) || request.Seconds < 0 || badRule != nil:
		return model.Mute{}, errors.New("a mute needs an absolute path, a well-formed rule and no negative duration")
	case g.settings.Load().NoMutes:
		return model.Mute{}, model.Refuse("cannot mute: this machine's administrator has pinned the mode or the rules")
	case g.rootOf(dir) == nil && len(g.areaAround(dir).roots) == 0:
		return model.Mute{}, model.Refuse("%s is not watched; `trustwatch status` lists what is", display.Path(dir))
	}
	if _, err := g.Settle(ctx, dir); err != nil {
		return model.Mute{}, err
	}
	mute := hashdb.Mute{Path: dir, Rule: request.Rule, Since: g.now()}
	if request.Seconds > 0 {
		mute.Until = mute.Since.Round(0).Add(time.Duration(request.Seconds * float64(time.Second)))
	}
	return listMutes([]hashdb.Mute{mute})[0], g.Commit(ctx, func(tx *state.Tx) {
		tx.Mute(mute)
		tx.Record(describeMute("muted", mute))
	})
}

// Unmute lifts the mutes in a directory. What was written under them stays accepted.
func (g *Guard) Unmute(ctx context.Context, request api.MuteRequest) ([]model.Mute, error) {
	dir, _ := safefs.Resolve(request.Exact())
	if _, err := g.Settle(ctx, dir); err != nil {
		return nil, err
	}
	var lifted []hashdb.Mute
	err := g.Commit(ctx, func(tx *state.Tx) {
		lifted = tx.Unmute(func(mute hashdb.Mute) bool {
			return model.Within(mute.Path, dir) && (request.Rule == "" || request.Rule == mute.Rule)
		})
		for _, mute := range lifted {
			tx.Record(describeMute("unmuted", mute))
		}
	})
	return listMutes(lifted), err
}

// muteKey names what a mute let in. Unlike an approval, it holds in no other work tree.
func muteKey(c model.Capability) state.ApprovalKey {
	return state.ApprovalKey{Path: handoff.ApprovalPath(c.Path), Capability: c.ID}
}

// endMuteGrants forgets what a mute let in, once that has left its file.
func (r *root) endMuteGrants(tx *state.Tx, before, now []model.Capability) {
	stays := model.SetOf(model.IDs(now))
	for _, c := range before {
		if !stays[c.ID] && r.guard.Approval(muteKey(c)).Grounds == model.ByMute {
			tx.SetStanding(muteKey(c), model.StandingUnknown)
		}
	}
}
