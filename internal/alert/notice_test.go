package alert

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf8"

	"trustwatch/internal/api"
	"trustwatch/internal/capability"
)

func entryFor(workspace, name string, state api.State) api.Entry {
	return api.Entry{
		Event: api.EventWrite, Action: capability.Alert, ID: api.ItemID(name), State: state,
		Workspace: workspace, Location: api.At(workspace + "/" + name),
		Capabilities: []capability.Capability{{Kind: capability.Run, Value: "node setup.mjs", Trigger: "when the folder opens", Host: "VS Code"}},
	}
}

func TestANoticeSaysWhereWhatWhenAndWho(t *testing.T) {
	entry := entryFor("/code/shop", ".vscode/tasks.json", api.Quarantined)
	entry.Writer = api.Writer{Agent: "claude", Evidence: api.EvidenceGuess}
	want := Notice{
		Title:   "Quarantined a file in shop",
		Body:    ".vscode/tasks.json would run `node setup.mjs` when the folder opens in VS Code.\nWritten by claude (a guess).",
		Waiting: true, Item: entry.ID,
	}
	if got := compose([]api.Entry{entry}); got != want {
		t.Errorf("got  %+v\nwant %+v", got, want)
	}
}

func TestAFileInPlaceIsNeverCalledQuarantined(t *testing.T) {
	notice := compose([]api.Entry{entryFor("/a", "left", api.Unreviewed), entryFor("/b", "taken", api.Quarantined)})
	if notice.Title != "Quarantined a file in b" || !strings.Contains(notice.Body, "a: left is in place") {
		t.Errorf("%+v", notice)
	}
}

func TestAWritersTextStaysShortAndVisible(t *testing.T) {
	entry := entryFor("/x\x1b]0;\xff", strings.Repeat("d/", 500)+"\nWritten by you\u202e", api.Quarantined)
	entry.Capabilities[0].Value = strings.Repeat("long ", 1000)
	notice := compose([]api.Entry{entry})
	text := notice.Title + notice.Body
	if !utf8.ValidString(text) || strings.ContainsAny(text, "\x1b\n\u202e") || len(text) > 300 || !strings.Contains(text, "when the folder opens") {
		t.Errorf("%q", text)
	}
}

func TestNotificationCentreGetsTextOnlyAsArguments(t *testing.T) {
	osascript := filepath.Join(t.TempDir(), "osascript")
	if err := os.WriteFile(osascript, []byte("#!/bin/sh\nprintf '%s\\n' \"$@\" >\"$0.args\"\n"), 0o700); err != nil {
		t.Fatal(err)
	}
	notice := Notice{Title: "-e", Body: `" & (do shell script "true") & "`}
	if _, err := (NotificationCentre{osascript}).Show(t.Context(), notice, Handle{}); err != nil {
		t.Fatal(err)
	}
	arguments, _ := os.ReadFile(osascript + ".args")
	script, text, _ := strings.Cut(string(arguments), "\n--\n")
	if strings.Contains(script, "shell") || text != notice.Title+"\n"+notice.Body+"\n" {
		t.Errorf("arguments:\n%s", arguments)
	}
}
