package export

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/user"
	"slices"
	"strconv"
	"unicode/utf16"
	"unicode/utf8"

	"trustwatch/internal/model"
	"trustwatch/internal/text/display"
)

// schemaVersion changes only when a field is removed or changes its meaning.
const schemaVersion = 1

// maxEventSize keeps a huge command from making a collector refuse its event.
const maxEventSize = 64 << 10

// Event is a ledger entry as every sink writes it.
type Event struct {
	Schema  int    `json:"schema"`
	Host    string `json:"host"`
	User    string `json:"user"`
	Message string `json:"message"`
	model.Entry
	Truncated bool `json:"truncated,omitempty"`
}

type origin struct{ host, user string }

func thisOrigin() origin {
	host, _ := os.Hostname()
	if current, err := user.Current(); err == nil {
		return origin{host, current.Username}
	}
	return origin{host, strconv.Itoa(os.Getuid())}
}

func (o origin) event(entry model.Entry) Event {
	if entry.Capabilities == nil {
		entry.Capabilities = []model.Capability{}
	}
	return Event{Schema: schemaVersion, Host: o.host, User: o.user, Message: message(entry), Entry: entry}
}

func message(entry model.Entry) string {
	text := string(entry.Event)
	if entry.Event == model.EventWrite && entry.State.Pending() {
		text = string(entry.State)
	}
	if entry.Path != "" {
		text += " " + display.Line(entry.Exact())
	}
	if len(entry.Capabilities) > 0 {
		text += ": would " + display.Summary(entry.Capabilities)
	}
	if entry.Note != "" {
		text += " (" + display.Line(entry.Note) + ")"
	}
	return text
}

// encode returns the event as one line of JSON, without a newline. Past limit
// bytes it shortens text and drops the least urgent capabilities until it fits.
func (e Event) encode(limit int) []byte {
	line := e.marshal()
	for width := 4096; len(line) > limit && width >= 32; width /= 2 {
		line = e.shortened(width).marshal()
	}
	return line
}

func (e Event) shortened(width int) Event {
	const widthPerItem = 64
	items := width / widthPerItem
	e.Truncated = true
	e.PathBytes, e.Writer.Overlapping = nil, nil
	e.Writer.Ancestry = slices.Clone(e.Writer.Ancestry[:min(len(e.Writer.Ancestry), items)])
	e.Capabilities = slices.Clone(e.Capabilities[:min(len(e.Capabilities), items)])
	texts := []*string{
		&e.Message, &e.Note, &e.Path, &e.Workspace,
		&e.Writer.Agent, &e.Writer.Session, &e.Writer.Tool, &e.Writer.Command, &e.Writer.Exe,
	}
	for i := range e.Writer.Ancestry {
		texts = append(texts, &e.Writer.Ancestry[i])
	}
	for i := range e.Capabilities {
		c := &e.Capabilities[i]
		texts = append(texts, &c.Path, &c.Key, &c.Value, &c.Trigger)
	}
	for _, text := range texts {
		*text = display.Clip(*text, width)
	}
	return e
}

// marshal writes only ASCII, so that bidi and invisible characters stay inert
// in whatever shows the log.
func (e Event) marshal() []byte {
	var raw bytes.Buffer
	encoder := json.NewEncoder(&raw)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(e) // the entry has been through the ledger as JSON
	line := make([]byte, 0, raw.Len())
	for _, r := range string(bytes.TrimSpace(raw.Bytes())) {
		if r < utf8.RuneSelf-1 {
			line = append(line, byte(r))
			continue
		}
		for _, unit := range utf16.AppendRune(nil, r) {
			line = fmt.Appendf(line, `\u%04x`, unit)
		}
	}
	return line
}

// severity is the syslog level of an event.
func (e Event) severity() int {
	const failure, warning, notice, info = 3, 4, 5, 6
	switch {
	case e.State == model.Exposed:
		return failure
	case e.Event == model.EventGap, e.Event == model.EventRefused, e.State == model.Quarantined:
		return warning
	case e.Event != model.EventBaseline && e.Action.Stronger(model.Record):
		return notice
	default:
		return info
	}
}
