package cli

import (
	"strings"
	"testing"

	"trustwatch/internal/api"
	"trustwatch/internal/model"
	"trustwatch/internal/text/display"
	"trustwatch/internal/text/redact"
)

func itemThatRuns(name string, state model.State, commands ...string) model.Item {
	item := model.Item{ID: "0123456789ab", State: state, Location: model.At("/shop/" + name)}
	for _, command := range commands {
		item.Capabilities = append(item.Capabilities, model.Capability{Kind: model.Run, Value: command, Trigger: "soon"})
	}
	return item
}

func noticeInShop(earlier int, items ...model.Item) notice {
	return noticeOf(api.ShellNews{Repository: model.At("/shop"), Waiting: items, Earlier: earlier}, display.Palette{})
}

func TestANoticePutsFirstWhatIsStillInPlace(t *testing.T) {
	n := noticeInShop(0, itemThatRuns("a", model.Quarantined, "x"), itemThatRuns("b\n", model.Unreviewed, "x"))
	const want = `trustwatch: still in place, not reviewed: b\n; took out a change to a`
	if len(n.lines) != 2 || n.lines[0] != want || n.shown != "" {
		t.Errorf("got %+v", n)
	}
}

func TestOnlyAVersionOfWhichNothingIsLeftOutCountsAsShown(t *testing.T) {
	whole := itemThatRuns("a", model.Quarantined, "make lint")
	if n := noticeInShop(0, whole); n.shown != whole.ID {
		t.Errorf("got %+v", n)
	}
	lacking := whole
	lacking.Lacks = []model.ItemID{"earlier"}
	for _, item := range []model.Item{
		lacking,
		itemThatRuns("a", model.Quarantined),
		itemThatRuns("a", model.Quarantined, "make lint", "make more"),
		itemThatRuns("a", model.Quarantined, strings.Repeat("make lint; ", 20)),
		itemThatRuns("a", model.Quarantined, "TOKEN="+redact.Mask+" make"),
	} {
		if n := noticeInShop(1, item); n.shown != "" || strings.Contains(n.lines[1], item.ID.Short()) {
			t.Errorf("it could be allowed unseen: %+v", n)
		}
	}
}

func TestANoticeNamesTheIDWhenMoreWaits(t *testing.T) {
	n := noticeInShop(1, itemThatRuns("a", model.Quarantined, "make"))
	if !strings.Contains(n.lines[1], "trustwatch allow 01234567 ") {
		t.Errorf("got %+v", n)
	}
}

func TestOnlyTheVariablesThatALineNeedsAreSent(t *testing.T) {
	t.Setenv("EDITOR", "vim")
	t.Setenv("API_TOKEN", "secret")
	typed := readTypedCommand(strings.NewReader("e .envrc\x00alias e='${EDITOR}'"))
	if string(typed.Line) != "e .envrc" || typed.Vars["EDITOR"] != "vim" || typed.Vars["API_TOKEN"] != "" {
		t.Errorf("got %+v", typed)
	}
}
