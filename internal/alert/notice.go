package alert

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"trustwatch/internal/api"
	"trustwatch/internal/capability"
	"trustwatch/internal/text/display"
)

// Notification servers cut long text off, so what matters has to come early.
const (
	namedFiles = 3
	nameWidth  = 48
	noteWidth  = 200
)

// Notice is one notification. Its text is printable, but may look like markup.
type Notice struct {
	Title   string
	Body    string
	Urgent  bool
	Waiting bool       // something in it waits for a decision
	Item    api.ItemID // where a review should start, if anywhere
}

// noteworthy reports whether an entry tells the user something that they should hear of.
func noteworthy(entry api.Entry) bool {
	switch entry.Event {
	case api.EventBaseline, api.EventAllow, api.EventReject, api.EventEdit, api.EventRestore:
		return false
	}
	return !entry.Quiet && (entry.Action.Stronger(capability.Record) || entry.State == api.Exposed)
}

// compose words one notice for the entries of a burst, leading with the gravest.
func compose(entries []api.Entry) Notice {
	entries = slices.Clone(entries)
	slices.SortStableFunc(entries, func(a, b api.Entry) int { return cmp.Compare(gravity(b), gravity(a)) })
	lead := entries[0]
	notice := Notice{
		Title:   title(entries),
		Urgent:  lead.State == api.Exposed,
		Waiting: lead.State.Pending(),
	}
	if notice.Waiting {
		notice.Item = lead.ID
	}

	var lines []string
	for _, entry := range entries[:min(len(entries), namedFiles)] {
		lines = append(lines, sentence(entry, entries))
	}
	if rest := len(entries) - namedFiles; rest > 0 {
		lines = append(lines, fmt.Sprintf("And %d more.", rest))
	}
	if lead.Note != "" && len(lead.Capabilities) > 0 && lead.State != api.Quarantined {
		lines = append(lines, note(lead))
	}
	if name := display.Writer(lead.Writer); name != "" {
		lines = append(lines, "Written by "+name+".")
	}
	notice.Body = strings.Join(lines, "\n")
	return notice
}

func gravity(entry api.Entry) int {
	gravity := 2 * slices.Index([]api.State{api.Unreviewed, api.Quarantined, api.Exposed}, entry.State)
	if len(entry.Capabilities) > 0 && entry.Capabilities[0].Automatic {
		gravity++
	}
	return gravity
}

// title counts only the entries that share the lead's fate: it must not call a
// file quarantined that is still in place.
func title(entries []api.Entry) string {
	lead := entries[0]
	files, workspaces := 0, map[string]bool{}
	for _, entry := range entries {
		if entry.State == lead.State {
			files++
			workspaces[entry.Workspace] = true
		}
	}
	where := ""
	if len(workspaces) > 1 {
		where = " in " + display.Count(len(workspaces), "repository")
	} else if lead.Workspace != "" {
		where = " in " + workspaceName(lead.Workspace)
	}
	what := "a file"
	if files > 1 {
		what = display.Count(files, "file")
	}
	switch {
	case lead.State == api.Exposed:
		return "Could not quarantine " + what + where
	case lead.Event == api.EventPin:
		return "An MCP server changed"
	case lead.Event == api.EventContested:
		return "A file keeps being rewritten" + where
	case lead.Event == api.EventRefused:
		return "Refused a request" + where
	case lead.Event == api.EventGap:
		return "Changes may have been missed" + where
	case lead.State == api.Quarantined:
		return "Quarantined " + what + where
	case lead.State == api.Unreviewed:
		return "Review " + what + where
	default:
		return "Noticed a change" + where
	}
}

func sentence(entry api.Entry, burst []api.Entry) string {
	name := display.ClipStart(display.Within(entry.Workspace, entry.Exact()), nameWidth)
	if entry.Workspace != "" && slices.ContainsFunc(burst, func(other api.Entry) bool { return other.Workspace != entry.Workspace }) {
		name = workspaceName(entry.Workspace) + ": " + name
	}
	switch {
	case entry.Path == "":
		return note(entry)
	case len(entry.Capabilities) == 0 && entry.Note == "":
		return name + " changed."
	case len(entry.Capabilities) == 0:
		return name + ": " + note(entry)
	case entry.State == api.Quarantined:
		return name + " would " + display.Summary(entry.Capabilities) + "."
	default:
		return name + " is in place and would " + display.Summary(entry.Capabilities) + "."
	}
}

func note(entry api.Entry) string {
	text := []rune(display.Clip(display.Line(strings.TrimSuffix(entry.Note, ".")), noteWidth))
	if len(text) == 0 {
		return "See `trustwatch log`."
	}
	return strings.ToUpper(string(text[0])) + string(text[1:]) + "."
}

func workspaceName(workspace string) string {
	if display.Path(workspace) == "~" {
		return "your home folder"
	}
	return display.Clip(display.Line(filepath.Base(workspace)), nameWidth)
}
