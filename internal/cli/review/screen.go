package review

import (
	"context"
	"slices"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"

	"trustwatch/internal/model"
	"trustwatch/internal/text/display"
)

const (
	refreshEvery = time.Second
	recentAlerts = 10
)

type screen struct {
	ctx context.Context
	Options
	width, height int

	listed  bool
	items   []model.Item
	alerts  []model.Entry
	skipped map[model.ItemID]bool
	current model.ItemID

	detail  *model.Detail // of the current item, once it has arrived
	body    []string      // detail, laid out for this width
	scroll  int
	stacked bool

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
	tick    struct{}
	listing struct {
		epoch  int
		items  []model.Item
		alerts []model.Entry
		err    error
	}
	loaded struct {
		id     model.ItemID
		detail model.Detail
		err    error
	}
)

func newScreen(ctx context.Context, options Options) *screen {
	return &screen{ctx: ctx, Options: options, width: 80, height: 24, skipped: map[model.ItemID]bool{}}
}

func (m *screen) Init() tea.Cmd { return func() tea.Msg { return tick{} } }

func (m *screen) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	var next tea.Cmd
	switch msg := msg.(type) {
	case tea.WindowSizeMsg:
		m.width, m.height = msg.Width, msg.Height
		m.layOut()
	case tea.KeyPressMsg:
		next = m.press(msg.String())
	case tick:
		next = tea.Batch(m.list(), tea.Tick(refreshEvery, func(time.Time) tea.Msg { return tick{} }))
	case listing:
		next = m.takeListing(msg)
	case loaded:
		m.takeDetail(msg)
	case decided:
		next = m.takeOutcomes(msg)
	case edited:
		next = m.takeEdit(msg)
	}
	m.scroll = max(0, min(m.scroll, len(m.body)-m.bodyHeight()))
	m.seenLines = max(m.seenLines, min(len(m.body), m.scroll+m.bodyHeight()))
	return m, next
}

func (m *screen) press(key string) tea.Cmd {
	if key == "ctrl+c" {
		return tea.Quit
	}
	if m.busy {
		return nil
	}
	m.message = ""
	if m.width < narrowest || m.height < shortest {
		if key == "q" {
			return tea.Quit
		}
		return nil // nothing is on screen to decide on
	}
	if m.asking != nil {
		return m.answer(key == "y" || key == "Y")
	}
	switch key {
	case "q", "esc":
		return tea.Quit
	case "down", "j", "enter":
		m.scroll++
	case "up", "k":
		m.scroll--
	case "pgdown", "space":
		m.scroll += m.bodyHeight() - 1
	case "pgup", "b":
		m.scroll -= m.bodyHeight() - 1
	case "home", "g":
		m.scroll = 0
	case "end", "G":
		m.scroll = len(m.body)
	case "v":
		m.stacked = !m.stacked
		m.layOut()
	default:
		return m.pressOnItem(key)
	}
	return nil
}

func (m *screen) pressOnItem(key string) tea.Cmd {
	at := m.indexOf(m.current)
	if at < 0 {
		return nil
	}
	one := m.items[at : at+1]
	switch key {
	case "right", "tab", "l", "n":
		return m.goTo(m.items[(at+1)%len(m.items)].ID)
	case "left", "shift+tab", "h", "p":
		return m.goTo(m.items[(at+len(m.items)-1)%len(m.items)].ID)
	case "a":
		return m.propose(allow, one)
	case "A":
		return m.propose(allow, m.burst())
	case "r":
		return m.propose(reject, one)
	case "R":
		return m.propose(reject, m.burst())
	case "s":
		return m.skip(one)
	case "S":
		return m.skip(m.burst())
	case "e":
		return m.edit(nil)
	case "E":
		return m.edit(idsOf(m.burst()))
	}
	return nil
}

func (m *screen) indexOf(id model.ItemID) int {
	return slices.IndexFunc(m.items, func(item model.Item) bool { return item.ID == id })
}

// burst returns the items that arrived with the current one.
func (m *screen) burst() []model.Item {
	at := m.indexOf(m.current)
	if at < 0 {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(m.items), func(item model.Item) bool {
		return burstOf(item) != burstOf(m.items[at])
	})
}

func (m *screen) skip(items []model.Item) tea.Cmd {
	for _, item := range items {
		m.skipped[item.ID] = true
	}
	return m.advance(m.indexOf(m.current))
}

// advance goes to the first item from an index on that has not been skipped.
func (m *screen) advance(from int) tea.Cmd {
	for step := range m.items {
		if item := m.items[(from+step)%len(m.items)]; !m.skipped[item.ID] {
			return m.goTo(item.ID)
		}
	}
	if len(m.items) > 0 || !m.KeepOpen {
		return tea.Quit
	}
	return m.goTo("")
}

func (m *screen) goTo(id model.ItemID) tea.Cmd {
	m.current, m.detail, m.unbidden = id, nil, false
	m.scroll, m.seenLines = 0, 0
	m.layOut()
	return m.load()
}

func (m *screen) load() tea.Cmd {
	id := m.current
	if id == "" {
		return nil
	}
	return func() tea.Msg {
		detail, err := m.Daemon.Show(m.ctx, id)
		return loaded{id, detail, err}
	}
}

func (m *screen) takeDetail(msg loaded) {
	switch {
	case msg.id != m.current:
	case msg.err != nil:
		m.message = m.Palette.Red(display.Line(msg.err.Error()))
	default:
		m.detail = &msg.detail
		m.layOut()
	}
}

func (m *screen) list() tea.Cmd {
	epoch := m.epoch
	return func() tea.Msg {
		result := listing{epoch: epoch}
		result.items, result.err = m.Daemon.Pending(m.ctx)
		if result.err == nil && len(result.items) == 0 && m.KeepOpen {
			result.alerts, result.err = m.Daemon.Log(m.ctx, model.LogQuery{Last: recentAlerts, Action: model.Alert})
		}
		return result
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
	first, at := !m.listed, m.indexOf(m.current)
	var path string
	if at >= 0 {
		path = m.items[at].Exact()
	}
	m.listed, m.items, m.alerts = true, inBursts(msg.items), msg.alerts
	if first {
		return m.advance(max(0, slices.IndexFunc(m.items, func(item model.Item) bool {
			return strings.HasPrefix(string(item.ID), string(m.Start))
		})))
	}
	if m.indexOf(m.current) >= 0 {
		if m.detail == nil {
			return m.load()
		}
		return nil
	}

	if newer := slices.IndexFunc(m.items, func(item model.Item) bool { return item.Exact() == path }); newer >= 0 {
		at, m.message = newer, m.Palette.Yellow("The file was written again. This is its new version.")
	} else if at >= 0 {
		m.message = m.Palette.Yellow(display.Path(path) + " no longer waits.")
	}
	m.asking = nil
	next := m.advance(max(at, 0))
	m.unbidden = true
	return next
}
