package display

import (
	"cmp"
	"slices"
	"strings"

	"trustwatch/internal/api"
	"trustwatch/internal/capability"
)

var verbs = map[api.Event]string{
	api.EventDelete:  "deleted",
	api.EventAllow:   "allowed",
	api.EventReject:  "rejected",
	api.EventEdit:    "edited",
	api.EventRestore: "restored",
}

// Verb says in one word what a ledger entry is about.
func Verb(entry api.Entry) string {
	switch {
	case entry.Event != api.EventWrite:
		return cmp.Or(verbs[entry.Event], Line(string(entry.Event)))
	case entry.State.Pending():
		return string(entry.State)
	case entry.Action == capability.Record:
		return "recorded"
	default:
		return Line(string(entry.Action))
	}
}

// Entry says the rest: the file, what it would do, the note and the writer.
func Entry(entry api.Entry) string {
	var facts []string
	if len(entry.Capabilities) > 0 {
		modal := "would "
		if slices.Contains([]api.Event{api.EventBaseline, api.EventAllow, api.EventEdit, api.EventRestore}, entry.Event) {
			modal = "may "
		}
		facts = append(facts, modal+Summary(entry.Capabilities))
	}
	if note := strings.TrimPrefix(entry.Note, Verb(entry)+" "); note != "" {
		facts = append(facts, Line(note))
	}
	if writer := Writer(entry.Writer); writer != "" {
		facts = append(facts, "by "+writer)
	}
	text := strings.Join(facts, "; ")
	if path := Path(entry.Exact()); path != "" {
		return strings.TrimSuffix(path+": "+text, ": ")
	}
	return text
}
