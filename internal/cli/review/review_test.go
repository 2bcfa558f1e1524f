package review

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"trustwatch/internal/api"
	"trustwatch/internal/model"
	"trustwatch/internal/text/display"
)

// sitting is a review of a daemon's items, with every command run at once.
type sitting struct {
	*screen
	waiting []model.Detail
	decided []string
	refusal string
	quit    bool
}

func (s *sitting) Pending(context.Context) (items []model.Item, _ error) {
	for _, detail := range s.waiting {
		items = append(items, detail.Item)
	}
	return items, nil
}

func (s *sitting) find(id model.ItemID) int {
	return slices.IndexFunc(s.waiting, func(detail model.Detail) bool { return detail.ID == id })
}

func (s *sitting) Show(_ context.Context, id model.ItemID) (model.Detail, error) {
	return s.waiting[s.find(id)], nil
}

func (s *sitting) Log(context.Context, model.LogQuery) ([]model.Entry, error) { return nil, nil }

func (s *sitting) Allow(_ context.Context, d api.Decision) ([]api.Outcome, error) {
	return s.decide("allow", d), nil
}

func (s *sitting) Reject(_ context.Context, d api.Decision) ([]api.Outcome, error) {
	return s.decide("reject", d), nil
}

func (s *sitting) decide(verb string, decision api.Decision) (outcomes []api.Outcome) {
	for _, id := range decision.IDs {
		at := s.find(id)
		outcomes = append(outcomes, api.Outcome{ID: id, Location: s.waiting[at].Location, Refused: s.refusal})
		if s.refusal == "" {
			s.decided = append(s.decided, verb+" "+string(id))
			s.waiting = slices.Delete(s.waiting, at, at+1)
		}
	}
	return outcomes
}

func (s *sitting) run(command tea.Cmd) {
	for command != nil {
		msg := command()
		_, s.quit = msg.(tea.QuitMsg)
		if s.quit {
			return
		}
		_, command = s.Update(msg)
	}
}

func (s *sitting) typeKeys(keys string) {
	for _, key := range keys {
		s.run(func() tea.Msg { return tea.KeyPressMsg{Code: key, Text: string(key)} })
	}
}

func (s *sitting) want(t *testing.T, onScreen string, decided ...string) {
	t.Helper()
	if screen := ansi.Strip(s.View().Content); !strings.Contains(screen, onScreen) || !slices.Equal(s.decided, decided) {
		t.Fatalf("decided %q, want %q and %q in:\n%s", s.decided, decided, onScreen, screen)
	}
}

func sit(t *testing.T, waiting ...model.Detail) *sitting {
	s := &sitting{waiting: waiting}
	s.screen = newScreen(t.Context(), Options{Daemon: s, Palette: display.Palette{Enabled: true}})
	s.run(s.list())
	return s
}

func version(id, burst model.ItemID, name, content string) model.Detail {
	return model.Detail{
		Item: model.Item{
			ID: id, Burst: burst, State: model.Quarantined, Workspace: "/shop", Location: model.At("/shop/" + name),
			Capabilities: []model.Capability{{Kind: model.Run, Value: "./" + string(id), Trigger: "on commit"}},
		},
		After: model.Content{Data: []byte(content)},
	}
}

func TestABurstIsOneDecision(t *testing.T) {
	s := sit(t, version("1", "1", "a", ""), version("2", "2", "b", ""), version("3", "1", "c", ""))
	s.want(t, "file 1 of 2 · burst 1 of 2")
	s.typeKeys("A")
	s.want(t, "c would run `./3` on commit")
	s.typeKeys("nAy")
	s.want(t, "Allowed 2 files", "allow 1", "allow 3")
	s.typeKeys("s")
	if !s.quit || s.summary.Allowed != 2 || len(s.items) != 1 {
		t.Errorf("quit %t, %+v, left %d", s.quit, s.summary, len(s.items))
	}
}

func TestWhatArrivesDuringTheQuestionIsNotAllowed(t *testing.T) {
	s := sit(t, version("1", "1", "a", ""), version("2", "1", "b", ""))
	s.typeKeys("A")
	s.waiting = append(s.waiting, version("3", "1", "c", ""))
	s.run(s.list())
	s.typeKeys("y")
	s.want(t, "./3", "allow 1", "allow 2")
}

func TestAKeyMeantForTheOldVersionDoesNotAllowTheNew(t *testing.T) {
	s := sit(t, version("1", "1", "a", "harmless"))
	s.waiting[0] = version("2", "2", "a", "swapped")
	s.run(s.list())
	s.want(t, "written again")
	s.typeKeys("a")
	s.want(t, "Allow this version?")
	s.typeKeys("y")
	s.want(t, "", "allow 2")
}

func TestACommandBelowTheScreenIsNotAllowedUnread(t *testing.T) {
	padded := version("1", "1", "a", "")
	padded.Capabilities[0].Value = strings.Repeat("true; ", 500) + "./last"
	s := sit(t, padded)
	s.typeKeys("a")
	s.want(t, "without reading the rest?")
	s.typeKeys("nG")
	s.want(t, "./last")
	s.typeKeys("a")
	s.want(t, "", "allow 1")
}

func TestARefusalIsShownAndTheItemStays(t *testing.T) {
	s := sit(t, version("1", "1", "a", ""))
	s.refusal = "the file has moved on"
	s.typeKeys("a")
	s.want(t, s.refusal)
	s.refusal = ""
	s.typeKeys("r")
	s.want(t, "", "reject 1")
}

func TestTheScreenFitsAndHidesNothing(t *testing.T) {
	detail := version("1", "1", "\x1b[2Jname", "\x1b]52;c;x\a\u202e\t世界"+strings.Repeat(" ", 200)+"§\n")
	detail.Referenced = []model.Content{{
		Location: model.At("/shop/run.sh"),
		Data:     []byte("#!/bin/sh\n\x00" + strings.Repeat("界", 90) + "¶"),
	}}
	for _, size := range [][2]int{{40, 12}, {79, 20}, {80, 24}, {200, 60}} {
		t.Run(fmt.Sprint(size), func(t *testing.T) {
			s := sit(t, detail)
			s.Update(tea.WindowSizeMsg{Width: size[0], Height: size[1]})
			var seen string
			for range len(s.body) {
				lines := strings.Split(s.View().Content, "\n")
				if len(lines) != size[1] ||
					slices.ContainsFunc(lines, func(line string) bool { return ansi.StringWidth(line) > size[0] }) {
					t.Fatalf("it does not fit:\n%s", s.View().Content)
				}
				seen += s.View().Content
				s.typeKeys("j")
			}
			if !strings.Contains(seen, "§") || !strings.Contains(seen, "¶") {
				t.Error("the end of a long line cannot be scrolled to")
			}
			if strings.Contains(seen, "\x1b[2J") || strings.ContainsAny(seen, "\a\x00\u202e") {
				t.Error("the file's control characters reached the terminal")
			}
		})
	}
}

func TestNothingIsDecidedInAWindowTooSmallToRead(t *testing.T) {
	s := sit(t, version("1", "1", "a", ""))
	s.Update(tea.WindowSizeMsg{Width: 39, Height: 5})
	s.typeKeys("ay")
	s.want(t, "larger")
}
