package state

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

// EntryFor returns an entry about an item.
func EntryFor(item hashdb.Item, event model.Event, action model.Action) model.Entry {
	return model.Entry{
		Event: event, Workspace: item.Workspace, Location: item.Location, SHA256: item.SHA256, Action: action,
		Capabilities: item.Capabilities, Writer: item.Writer, ID: item.ID, State: item.State, Note: item.Note,
	}
}

// Gap returns an alert that something at path, or anywhere, could have been missed.
func Gap(path, note string) model.Entry {
	return model.Entry{
		Event: model.EventGap, Workspace: path, Location: model.At(path), Action: model.Alert, Note: note,
	}
}

// Admin returns an entry about a change to what the daemon does at path, or anywhere.
func Admin(path, note string) model.Entry {
	return model.Entry{Event: model.EventAdmin, Workspace: path, Location: model.At(path), Note: note}
}

// forLedger fills in an entry's defaults, and takes out its secrets.
func forLedger(entry model.Entry) model.Entry {
	if extra := len(entry.Capabilities) - maxListedCapabilities; extra > 0 {
		entry.Note = JoinNotes(entry.Note, fmt.Sprintf("%d more capabilities are not listed", extra))
	}
	entry.Action = cmp.Or(entry.Action, model.Record)
	entry.Writer.Evidence = cmp.Or(entry.Writer.Evidence, model.EvidenceUnknown)
	entry.Capabilities = Redacted(entry.Capabilities)
	return entry
}

// Listed returns an item as a listing shows it, without its secrets.
func Listed(item hashdb.Item) model.Item {
	item.Capabilities = Redacted(item.Capabilities)
	item.Writer.Evidence = cmp.Or(item.Writer.Evidence, model.EvidenceUnknown)
	return item.Item
}

// Redacted returns a bounded copy of caps without their secrets, never nil.
func Redacted(caps []model.Capability) []model.Capability {
	listed := make([]model.Capability, min(len(caps), maxListedCapabilities))
	for i := range listed {
		listed[i] = caps[i]
		listed[i].Key = clip(redact.Text(caps[i].Key))
		listed[i].Value = clip(redact.Value(caps[i].Key, caps[i].Value))
	}
	return listed
}

func clip(text string) string {
	if len(text) <= maxListedText {
		return text
	}
	return strings.ToValidUTF8(text[:maxListedText], "") + "…"
}

// JoinNotes makes one note of two, either of which may be empty.
func JoinNotes(a, b string) string {
	if a == "" || b == "" {
		return a + b
	}
	return a + "; " + b
}
