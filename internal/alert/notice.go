package alert

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"trustwatch/internal/model"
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
	Waiting bool         // something in it waits for a decision
	Item    model.ItemID // where a review should start, if anywhere
}

// noteworthy reports whether an entry tells the user something that they should hear of.
func noteworthy(entry model.Entry) bool {
	switch entry.Event {
	case model.EventBaseline, model.EventAllow, model.EventReject, model.EventEdit, model.EventRestore:
		return false
	}
	return !entry.Quiet && (entry.Action.Stronger(model.Record) || entry.State == model.Exposed)
}

// compose words one notice for the entries of a burst, leading with the gravest.
func compose(entries []model.Entry) Notice {
	entries = slices.Clone(entries)
	slices.SortStableFunc(entries, func(a, b model.Entry) int { return cmp.Compare(gravity(b), gravity(a)) })
	lead := entries[0]
	notice := Notice{
		Title:   title(entries),
		Urgent:  lead.State == model.Exposed,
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
	if lead.Note != "" && len(lead.Capabilities) > 0 && lead.State != model.Quarantined {
		lines = append(lines, note(lead))
	}
	if name := display.Writer(lead.Writer); name != "" {
		lines = append(lines, "Written by "+name+".")
	}
	notice.Body = strings.Join(lines, "\n")
	return notice
}

func gravity(entry model.Entry) int {
	gravity := 2 * slices.Index([]model.State{model.Unreviewed, model.Quarantined, model.Exposed}, entry.State)
	if len(entry.Capabilities) > 0 && entry.Capabilities[0].Automatic {
		gravity++
	}
	return gravity
}

// title counts only the entries that share the lead's fate: it must not call a
// file quarantined that is still in place.
func title(entries []model.Entry) string {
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
	case lead.State == model.Exposed:
		return "Could not quarantine " + what + where
	case lead.Event == model.EventPin:
		return "An MCP server changed"
	case lead.Event == model.EventContested:
		return "A file keeps being rewritten" + where
	case lead.Event == model.EventRefused:
		return "Refused a request" + where
	case lead.Event == model.EventGap:
		return "Changes may have been missed" + where
	case lead.State == model.Quarantined:
		return "Quarantined " + what + where
	case lead.State == model.Unreviewed:
		return "Review " + what + where
	default:
		return "Noticed a change" + where
	}
}

func sentence(entry model.Entry, burst []model.Entry) string {
	name := display.ClipStart(display.Relative(entry.Workspace, entry.Exact()), nameWidth)
	elsewhere := func(other model.Entry) bool { return other.Workspace != entry.Workspace }
	if entry.Workspace != "" && slices.ContainsFunc(burst, elsewhere) {
		name = workspaceName(entry.Workspace) + ": " + name
	}
	switch {
	case entry.Path == "":
		return note(entry)
	case len(entry.Capabilities) == 0 && entry.Note == "":
		return name + " changed."
	case len(entry.Capabilities) == 0:
		return name + ": " + note(entry)
	case entry.State == model.Quarantined:
		return name + " would " + display.Summary(entry.Capabilities) + "."
	default:
		return name + " is in place and would " + display.Summary(entry.Capabilities) + "."
	}
}

func note(entry model.Entry) string {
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
