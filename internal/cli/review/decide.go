package review

import (
	"slices"

	tea "charm.land/bubbletea/v2"

	"trustwatch/internal/api"
	"trustwatch/internal/model"
	"trustwatch/internal/text/display"
)

type verb string

const (
	allow  verb = "Allow"
	reject verb = "Reject"
)

// decision names the versions that were on screen when the key was pressed.
// What arrives later is never part of it.
type decision struct {
	verb  verb
	items []model.Item
}

type (
	decided struct {
		verb     verb
		outcomes []api.Outcome
		err      error
	}
	edited struct {
		id      model.ItemID
		changed bool
		rest    []model.ItemID // the others of the burst that are to be edited
		err     error
	}
)

func idsOf(items []model.Item) []model.ItemID {
	ids := make([]model.ItemID, len(items))
	for i, item := range items {
		ids[i] = item.ID
	}
	return ids
}

func (m *screen) propose(v verb, items []model.Item) tea.Cmd {
	if v == allow && m.detail == nil {
		return nil // nothing is allowed unseen
	}
	m.asking = &decision{v, slices.Clone(items)}
	if len(items) > 1 || m.unbidden || v == allow && m.unseenFacts() {
		return nil
	}
	return m.answer(true)
}

// unseenFacts reports whether some of what the file would do has not been on screen.
func (m *screen) unseenFacts() bool { return m.seenLines < m.factLines }

func (m *screen) answer(yes bool) tea.Cmd {
	asked := *m.asking
	m.asking, m.unbidden = nil, false
	if !yes {
		return nil
	}
	send := m.Daemon.Allow
	if asked.verb == reject {
		send = m.Daemon.Reject
	}
	m.busy = true
	return func() tea.Msg {
		outcomes, err := send(m.ctx, api.Decision{IDs: idsOf(asked.items)})
		return decided{asked.verb, outcomes, err}
	}
}

func (m *screen) takeOutcomes(msg decided) tea.Cmd {
	var done []model.ItemID
	var what, note, refusal string
	for _, outcome := range msg.outcomes {
		if outcome.Refused != "" {
			refusal = display.Path(outcome.Exact()) + ": " + display.Line(outcome.Refused)
			continue
		}
		done, what = append(done, outcome.ID), display.Path(outcome.Exact())
		if outcome.Note != "" {
			note = ": " + display.Line(outcome.Note)
		}
	}
	if len(done) > 1 {
		what = display.Count(len(done), "file")
	}
	if msg.verb == allow {
		m.summary.Allowed += len(done)
	} else {
		m.summary.Rejected += len(done)
	}
	switch {
	case msg.err != nil:
		m.message = m.Palette.Red(display.Line(msg.err.Error()))
	case refusal != "":
		m.message = m.Palette.Red(refusal)
	default:
		m.message = m.Palette.Green(string(msg.verb) + "ed " + what + note)
	}
	return m.settle(done...)
}

// settle takes decided items off the list and moves on.
func (m *screen) settle(ids ...model.ItemID) tea.Cmd {
	m.busy = false
	m.epoch++
	gone := func(item model.Item) bool { return slices.Contains(ids, item.ID) }
	before := slices.Clone(m.items[:max(m.indexOf(m.current), 0)])
	m.items = slices.DeleteFunc(m.items, gone)
	if m.indexOf(m.current) >= 0 {
		return nil
	}
	return m.advance(len(slices.DeleteFunc(before, gone)))
}

// edit opens the editor on each of the items in turn, or else on the current one.
func (m *screen) edit(ids []model.ItemID) tea.Cmd {
	if len(ids) == 0 {
		ids = []model.ItemID{m.current}
	}
	m.busy = true
	result := edited{id: ids[0], rest: ids[1:]}
	return tea.Exec(handOver(func() error {
		detail, err := m.Daemon.Show(m.ctx, result.id)
		if err == nil {
			result.changed, err = m.Edit(m.ctx, detail)
		}
		return err
	}), func(err error) tea.Msg {
		result.err = err
		return result
	})
}

func (m *screen) takeEdit(msg edited) tea.Cmd {
	var next tea.Cmd
	switch {
	case msg.err != nil:
		m.message = m.Palette.Red(display.Line(msg.err.Error()))
		return m.settle()
	case msg.changed:
		m.summary.Edited++
		m.message = m.Palette.Green("Installed your version, approved")
		next = m.settle(msg.id)
	default:
		m.message = "Nothing was changed, so it still waits."
		next = m.settle()
	}
	if len(msg.rest) > 0 {
		return m.edit(msg.rest)
	}
	return next
}
