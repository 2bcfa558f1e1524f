package guard

import (
	"cmp"
	"fmt"
	"strings"

	"trustwatch/internal/hashdb"
	"trustwatch/internal/model"
	"trustwatch/internal/text/redact"
)

// A listing has room for only so much of a file. `show` prints all of it.
const (
	maxListedCapabilities = 100
	maxListedText         = 2048
)

func entryFor(item hashdb.Item, event model.Event, action model.Action) model.Entry {
	return model.Entry{
		Event: event, Workspace: item.Workspace, Location: item.Location, SHA256: item.SHA256, Action: action,
		Capabilities: item.Capabilities, Writer: item.Writer, ID: item.ID, State: item.State, Note: item.Note,
	}
}

func noted(entry model.Entry) work { return work{Batch: hashdb.Batch{Entries: []model.Entry{entry}}} }

// gap reports that something at path, or anywhere, could have been missed.
func gap(path, note string) work {
	return noted(model.Entry{Event: model.EventGap, Workspace: path, Location: model.At(path), Action: model.Alert, Note: note})
}

func admin(path, note string) work {
	return noted(model.Entry{Event: model.EventAdmin, Workspace: path, Location: model.At(path), Note: note})
}

// forLedger fills in an entry's defaults, and takes out its secrets.
func forLedger(entry model.Entry) model.Entry {
	if extra := len(entry.Capabilities) - maxListedCapabilities; extra > 0 {
		entry.Note = joinNotes(entry.Note, fmt.Sprintf("%d more capabilities are not listed", extra))
	}
	entry.Action = cmp.Or(entry.Action, model.Record)
	entry.Writer.Evidence = cmp.Or(entry.Writer.Evidence, model.EvidenceUnknown)
	entry.Capabilities = forListing(entry.Capabilities)
	return entry
}

// forListing returns a redacted, bounded copy of caps, never nil.
func forListing(caps []model.Capability) []model.Capability {
	listed := make([]model.Capability, min(len(caps), maxListedCapabilities))
	for i := range listed {
		c := caps[i]
		c.Key, c.Value = clip(redact.Text(c.Key)), clip(redact.Value(c.Key, c.Value))
		listed[i] = c
	}
	return listed
}

func clip(text string) string {
	if len(text) <= maxListedText {
		return text
	}
	return strings.ToValidUTF8(text[:maxListedText], "") + "…"
}

func joinNotes(a, b string) string {
	if a == "" || b == "" {
		return a + b
	}
	return a + "; " + b
}
