package review

import (
	"context"
	"slices"
	"time"

	tea "charm.land/bubbletea/v2"

	"trustwatch/internal/model"
	"trustwatch/internal/text/display"
)

const (
	refreshEvery     = time.Second
	lastLookPatience = 3 * time.Second
	recentAlerts     = 10

	// burstReach is how long before an item the ledger is searched for the rest of its burst.
	burstReach = 10 * time.Minute

	// An item appears only once no key has tried to decide for this long, so that
	// keys which were typed ahead, doubled or held down find nothing to decide on.
	quietAfterKeys = 250 * time.Millisecond
	quietAfterMove = 30 * time.Millisecond
)

type screen struct {
	ctx context.Context
	Options
	width, height int
	after         func(time.Duration, tea.Msg) tea.Cmd // a timer, which tests replace

	started  bool // the first listing has come
	fresh    bool // items are as the daemon gave them after the last decision
	scanning bool
	items    []model.Item
	alerts   []model.Entry
	skipped  map[model.ItemID]bool
	current  model.ItemID

	subject *subject      // of the current item, once it has arrived
	shown   bool          // the current item has appeared, and keys may decide on it
	quiet   time.Duration // how long it waits to appear
	waits   int           // counts those waits, so that only the last one ends

	body    []string // subject, laid out for this width
	scroll  int
	stacked bool
	helping bool

	factLines, seenLines int // of the body, counted from its top

	// unbidden is set while the item on screen is not the one that the user
	// went to: a key meant for the one before must not allow it.
	unbidden bool
	asking   *decision
	busy     bool
	epoch    int // counts decisions, so that a listing from before one is dropped

	message string // the result of the last key, ready to print
	trouble string // why the daemon cannot be asked
	summary Summary
}

type (
	tick   struct{}
	waited struct{ number int }
)

func newScreen(ctx context.Context, options Options) *screen {
	after := func(delay time.Duration, msg tea.Msg) tea.Cmd {
		return tea.Tick(delay, func(time.Time) tea.Msg { return msg })
	}
	return &screen{ctx: ctx, Options: options, width: 80, height: 24, after: after, skipped: map[model.ItemID]bool{}}
}

func (m *screen) Init() tea.Cmd {
	return tea.Batch(tea.RequestBackgroundColor, func() tea.Msg { return tick{} })
}

func (m *screen) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	var next tea.Cmd
	switch msg := msg.(type) {
	case tea.WindowSizeMsg:
		m.width, m.height = msg.Width, msg.Height
		m.layOut()
	case tea.BackgroundColorMsg:
		m.Palette.OnDark = msg.IsDark()
		m.layOut()
	case tea.KeyPressMsg:
		next = m.press(msg.String())
	case tick:
		next = tea.Batch(m.list(), m.after(refreshEvery, tick{}))
	case listing:
		next = m.takeListing(msg)
	case loaded:
		next = m.takeSubject(msg)
	case waited:
		m.endWait(msg)
	case decided:
		next = m.takeOutcomes(msg)
	case edited:
		next = m.takeEdit(msg)
	}
	m.scroll = max(0, min(m.scroll, len(m.body)-m.bodyHeight()))
	if m.showsBody() {
		m.seenLines = max(m.seenLines, min(len(m.body), m.scroll+m.bodyHeight()))
	}
	return m, next
}

func (m *screen) indexOf(id model.ItemID) int {
	return slices.IndexFunc(m.items, func(item model.Item) bool { return item.ID == id })
}

// item returns the current item, or the zero value.
func (m *screen) item() model.Item {
	if at := m.indexOf(m.current); at >= 0 {
		return m.items[at]
	}
	return model.Item{}
}

// burst returns the items that arrived with the current one.
func (m *screen) burst() []model.Item {
	current := m.item()
	return only(m.items, func(item model.Item) bool { return burstOf(item) == burstOf(current) })
}

// incident returns all that the current item's session wrote, or with none known all of its burst.
func (m *screen) incident() []model.Item {
	current := m.item()
	var alerts []model.Item
	if m.subject != nil {
		alerts = only(m.subject.alerts, func(alert model.Item) bool { return m.indexOf(alert.ID) < 0 })
	}
	// A later save by someone else takes over the item, with the session's commands still in it.
	inherits := func(item model.Item) bool {
		return display.Live(item.State) &&
			slices.ContainsFunc(alerts, func(alert model.Item) bool { return repeats(item, alert) })
	}
	waiting := only(m.items, func(item model.Item) bool { return belongsWith(current, item) || inherits(item) })
	return append(waiting, only(alerts, func(alert model.Item) bool {
		return !slices.ContainsFunc(waiting, func(item model.Item) bool {
			return display.Live(item.State) && repeats(alert, item)
		})
	})...)
}

// repeats reports whether item is a version of the same file as other, and would do nothing that other would not.
func repeats(item, other model.Item) bool {
	known := model.SetOf(model.IDs(other.Capabilities))
	return item.Exact() == other.Exact() && len(item.Capabilities) > 0 &&
		!slices.ContainsFunc(item.Capabilities, func(c model.Capability) bool { return !known[c.ID] })
}

func (m *screen) skip(items []model.Item) tea.Cmd {
	for _, item := range items {
		m.skipped[item.ID] = true
	}
	return m.advance(m.indexOf(m.current))
}

// advance goes to the first item that has not been skipped: a live one, or else from an index on.
func (m *screen) advance(from int) tea.Cmd {
	open := func(item model.Item) bool { return !m.skipped[item.ID] }
	if live := only(m.items, func(item model.Item) bool { return open(item) && display.Live(item.State) }); len(live) > 0 {
		return m.goTo(live[0].ID, quietAfterKeys)
	}
	for step := range m.items {
		if item := m.items[(from+step)%len(m.items)]; open(item) {
			return m.goTo(item.ID, quietAfterKeys)
		}
	}
	m.goTo("", 0)
	switch {
	case !m.fresh:
		return m.list() // a decision can uncover an earlier version
	case len(m.items) > 0 || !m.KeepOpen:
		return tea.Quit
	default:
		return nil
	}
}

func (m *screen) goTo(id model.ItemID, quiet time.Duration) tea.Cmd {
	m.current, m.subject = id, nil
	m.shown, m.unbidden = false, false
	m.quiet = quiet
	m.waits++
	m.scroll, m.seenLines = 0, 0
	m.layOut()
	return m.load()
}

func (m *screen) takeSubject(msg loaded) tea.Cmd {
	if msg.id != m.current || m.subject != nil {
		return nil
	}
	if msg.err != nil {
		m.message = m.Palette.Red(display.Line(msg.err.Error()))
		return m.wait() // it can still be rejected
	}
	m.subject = &msg.subject
	m.shown = false
	m.layOut()
	return m.wait()
}

// wait begins the quiet after which the current item appears.
func (m *screen) wait() tea.Cmd {
	m.waits++
	return m.after(m.quiet, waited{m.waits})
}

func (m *screen) endWait(msg waited) {
	if msg.number == m.waits && m.current != "" && !m.shown {
		m.shown = true
		m.scroll = 0
	}
}

func (m *screen) takeListing(msg listing) tea.Cmd {
	if msg.epoch != m.epoch || m.busy {
		return nil
	}
	m.trouble = ""
	if msg.err != nil {
		m.trouble = display.Line(msg.err.Error())
		return nil
	}
	first := !m.started
	at, was := m.indexOf(m.current), m.item()
	known := idsOf(m.items)
	m.started, m.fresh = true, true
	m.scanning = msg.scanning
	m.items, m.alerts = inOrder(msg.items), msg.alerts
	if start := slices.IndexFunc(m.items, m.isStart); first && m.Start != "" && start >= 0 {
		return m.goTo(m.items[start].ID, quietAfterKeys)
	}
	if first {
		return m.advance(0)
	}
	if m.indexOf(m.current) >= 0 && m.subject == nil {
		return m.load()
	}
	if m.indexOf(m.current) >= 0 {
		m.layOut() // the list of its session's files may have grown
		return nil
	}
	m.asking = nil
	next := m.replaceCurrent(was, at, known)
	m.unbidden = true
	return next
}

// replaceCurrent moves on from an item that was at an index of the known ones, if there was one.
func (m *screen) replaceCurrent(was model.Item, at int, known []model.ItemID) tea.Cmd {
	if at < 0 {
		return m.advance(0)
	}
	succeeds := func(item model.Item) bool { return item.Exact() == was.Exact() && !slices.Contains(known, item.ID) }
	if newer := slices.IndexFunc(m.items, succeeds); newer >= 0 {
		m.message = m.Palette.Yellow("The file was written again. This is its new version.")
		return m.goTo(m.items[newer].ID, quietAfterKeys)
	}
	m.message = m.Palette.Yellow(display.Path(was.Exact()) + " no longer waits.")
	return m.advance(at)
}
