package ordinary

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"

	"trustwatch/internal/api"
	"trustwatch/internal/model"
)

// The commands here say what the user heard since the last of them. Each first
// has the daemon reconcile, so that a late objection counts.

func list[T model.Entry | model.Item](ts *testscript.TestScript, args ...string) (values []T) {
	ts.Check(ts.Exec("trustwatch", append(args, "--json")...))
	for line := range strings.Lines(ts.ReadFile("stdout")) {
		var value T
		ts.Check(json.Unmarshal([]byte(line), &value))
		values = append(values, value)
	}
	return values
}

// news holds the paths of the new ledger entries, by what the user was told.
type news map[model.Action][]string

func readNews(ts *testscript.TestScript) news {
	ts.Check(ts.Exec("sh", "-c", `trustwatch check "$WORK/code"; test $? -le 1`))
	read, paths := stateOf(ts), news{}
	for _, entry := range list[model.Entry](ts, "log", "-n", "10000") {
		if entry.Seq <= read.seq {
			continue
		}
		read.seq = entry.Seq
		action := entry.Action
		switch {
		case entry.Event == model.EventGap || entry.Event == model.EventContested || entry.Event == model.EventDenied:
			ts.Fatalf("ordinary work caused an entry %q: %s %s", entry.Event, entry.Path, entry.Note)
		case entry.Event != model.EventWrite && entry.Event != model.EventDelete:
			continue
		case entry.Quiet && action == model.Alert:
			action = model.Record
		}
		paths[action] = append(paths[action], entry.Path)
	}
	return paths
}

// expect checks that an action befell exactly these files.
func (n news) expect(ts *testscript.TestScript, action model.Action, files []string) {
	var want []string
	for _, file := range files {
		want = append(want, ts.MkAbs(file))
	}
	slices.Sort(want)
	got := slices.Sorted(slices.Values(n[action]))
	if action != model.Quarantine { // git may pass through several versions
		got = slices.Compact(got)
	}
	if !slices.Equal(got, want) {
		ts.Fatalf("%s: got %q, want %q", action, got, want)
	}
}

// baseline follows `daemon start`, and waits for the gate if there is one.
func baseline(ts *testscript.TestScript, _ bool, _ []string) {
	if withGate {
		shell(ts, false, []string{`for try in $(seq 600); do
			trustwatch status --json | grep -q '"state":"` + api.GateOn + `,' && exit
			sleep 0.05
		done; exit 1`})
	}
	quiet(ts, false, nil)
}

// quiet [FILE...] checks that the user heard nothing, though the daemon saw these files change.
func quiet(ts *testscript.TestScript, _ bool, files []string) {
	heard := readNews(ts)
	heard.expect(ts, model.Quarantine, nil)
	heard.expect(ts, model.Alert, nil)
	for _, file := range files {
		if !slices.Contains(heard[model.Record], ts.MkAbs(file)) {
			ts.Fatalf("the change to %s is not in the ledger", file)
		}
	}
}

// alerted FILE... checks that the user was told of these files, and that nothing was taken out.
func alerted(ts *testscript.TestScript, _ bool, files []string) {
	heard := readNews(ts)
	heard.expect(ts, model.Quarantine, nil)
	heard.expect(ts, model.Alert, files)
}

// untouched checks that nothing was taken out, where an alert depends on what the daemon catches in passing.
func untouched(ts *testscript.TestScript, _ bool, _ []string) {
	readNews(ts).expect(ts, model.Quarantine, nil)
}

// held FILE... checks that these files were quarantined, once each, as one decision. It sets $ID.
func held(ts *testscript.TestScript, _ bool, files []string) {
	readNews(ts).expect(ts, model.Quarantine, files)
	pending := list[model.Item](ts, "pending")
	pending = slices.DeleteFunc(pending, func(item model.Item) bool { return item.State == model.Unreviewed })
	if len(pending) != len(files) {
		ts.Fatalf("%d items wait, for %d files", len(pending), len(files))
	}
	for _, item := range pending {
		if item.State != model.Quarantined || item.Burst != pending[0].Burst {
			ts.Fatalf("%s is %s, in the burst %s", item.Path, item.State, item.Burst)
		}
		ts.Setenv("ID", string(item.ID))
	}
}

// allow approves all that is pending with one command, after which all must be quiet.
func allowAll(ts *testscript.TestScript, _ bool, _ []string) {
	args := []string{"allow"}
	for _, item := range list[model.Item](ts, "pending") {
		args = append(args, string(item.ID))
	}
	ts.Check(ts.Exec("trustwatch", args...))
	quiet(ts, false, nil)
	ts.Check(ts.Exec("trustwatch", "check", ts.Getenv("WORK")+"/code"))
}
