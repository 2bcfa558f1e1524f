package review

import (
	"io"

	tea "charm.land/bubbletea/v2"

	"trustwatch/internal/model"
	"trustwatch/internal/text/display"
)

type edited struct {
	id      model.ItemID
	changed bool
	rest    []model.ItemID // the others of the burst that are to be edited
	err     error
}

// edit opens the editor on each of the items in turn.
func (m *screen) edit(ids []model.ItemID) tea.Cmd {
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

// handOver runs a function while the screen has let go of the terminal.
type handOver func() error

func (h handOver) Run() error        { return h() }
func (handOver) SetStdin(io.Reader)  {}
func (handOver) SetStdout(io.Writer) {}
func (handOver) SetStderr(io.Writer) {}
