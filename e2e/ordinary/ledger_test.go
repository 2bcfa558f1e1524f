package ordinary

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"

	"trustwatch/internal/api"
	"trustwatch/internal/capability"
)

// The commands here say what the user heard since the last of them. Each first
// has the daemon reconcile, so that a late objection counts.

func list[T api.Entry | api.Item](ts *testscript.TestScript, args ...string) (values []T) {
	ts.Check(ts.Exec("trustwatch", append(args, "--json")...))
	for line := range strings.Lines(ts.ReadFile("stdout")) {
		var value T
		ts.Check(json.Unmarshal([]byte(line), &value))
		values = append(values, value)
	}
	return values
}

// news holds the paths of the new ledger entries, by what the user was told.
type news map[capability.Action][]string

func readNews(ts *testscript.TestScript) news {
	ts.Check(ts.Exec("sh", "-c", `trustwatch check "$WORK/code"; test $? -le 1`))
	read, paths := stateOf(ts), news{}
	for _, entry := range list[api.Entry](ts, "log", "-n", "10000") {
		if entry.Seq <= read.seq {
			continue
		}
		read.seq = entry.Seq
		action := entry.Action
		switch {
		case entry.Event == api.EventGap || entry.Event == api.EventContested || entry.Event == api.EventDenied:
			ts.Fatalf("ordinary work caused an entry %q: %s %s", entry.Event, entry.Path, entry.Note)
		case entry.Event != api.EventWrite && entry.Event != api.EventDelete:
			continue
		case entry.Quiet && action == capability.Alert:
			action = capability.Record
		}
		paths[action] = append(paths[action], entry.Path)
	}
	return paths
}

// expect checks that an action befell exactly these files.
func (n news) expect(ts *testscript.TestScript, action capability.Action, files []string) {
	var want []string
	for _, file := range files {
		want = append(want, ts.MkAbs(file))
	}
	slices.Sort(want)
	got := slices.Sorted(slices.Values(n[action]))
	if action != capability.Quarantine { // git may pass through several versions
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
	heard.expect(ts, capability.Quarantine, nil)
	heard.expect(ts, capability.Alert, nil)
	for _, file := range files {
		if !slices.Contains(heard[capability.Record], ts.MkAbs(file)) {
			ts.Fatalf("the change to %s is not in the ledger", file)
		}
	}
}

// alerted FILE... checks that the user was told of these files, and that nothing was taken out.
func alerted(ts *testscript.TestScript, _ bool, files []string) {
	heard := readNews(ts)
	heard.expect(ts, capability.Quarantine, nil)
	heard.expect(ts, capability.Alert, files)
}

// untouched checks that nothing was taken out, where an alert depends on what the daemon catches in passing.
func untouched(ts *testscript.TestScript, _ bool, _ []string) {
	readNews(ts).expect(ts, capability.Quarantine, nil)
}

// held FILE... checks that these files were quarantined, once each, as one decision. It sets $ID.
func held(ts *testscript.TestScript, _ bool, files []string) {
	readNews(ts).expect(ts, capability.Quarantine, files)
	pending := list[api.Item](ts, "pending")
	pending = slices.DeleteFunc(pending, func(item api.Item) bool { return item.State == api.Unreviewed })
	if len(pending) != len(files) {
		ts.Fatalf("%d items wait, for %d files", len(pending), len(files))
	}
	for _, item := range pending {
		if item.State != api.Quarantined || item.Burst != pending[0].Burst {
			ts.Fatalf("%s is %s, in the burst %s", item.Path, item.State, item.Burst)
		}
		ts.Setenv("ID", string(item.ID))
	}
}

// allow approves all that is pending with one command, after which all must be quiet.
func allowAll(ts *testscript.TestScript, _ bool, _ []string) {
	args := []string{"allow"}
	for _, item := range list[api.Item](ts, "pending") {
		args = append(args, string(item.ID))
	}
	ts.Check(ts.Exec("trustwatch", args...))
	quiet(ts, false, nil)
	ts.Check(ts.Exec("trustwatch", "check", ts.Getenv("WORK")+"/code"))
}
