package export

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"net"
	"net/url"
	"path/filepath"
	"slices"

	"trustwatch/internal/model"
	"trustwatch/internal/text/display"
)

// Type is a kind of sink.
type Type string

// The kinds of sink.
const (
	File     Type = "file"
	Journald Type = "journald"
	Syslog   Type = "syslog"
	Webhook  Type = "webhook"
)

// Format is how a webhook's body holds its events.
type Format string

// The formats.
const (
	Lines Format = "ndjson"
	Array Format = "array"
)

// Settings are one entry of the config's `sinks`.
type Settings struct {
	Type Type

	// MinAction leaves out file changes with a weaker action.
	MinAction model.Action

	Path    string
	MaxSize int64
	Keep    int

	Address string

	URL         string
	Format      Format
	HeadersFile string
}

// Validate names the first key that is wrong, and what it should be.
func (s Settings) Validate() error {
	if s.MinAction != "" && !s.MinAction.Valid() {
		return fmt.Errorf("min_action is %q; use record, alert or quarantine", s.MinAction)
	}
	if _, err := s.open(); err != nil {
		return err
	}
	for _, key := range []struct {
		name  string
		set   bool
		types []Type
	}{
		{"path", s.Path != "", []Type{File}},
		{"max_size", s.MaxSize != 0, []Type{File}},
		{"keep", s.Keep != 0, []Type{File}},
		{"address", s.Address != "", []Type{Journald, Syslog}},
		{"url", s.URL != "", []Type{Webhook}},
		{"format", s.Format != "", []Type{Webhook}},
		{"headers_file", s.HeadersFile != "", []Type{Webhook}},
	} {
		if key.set && !slices.Contains(key.types, s.Type) {
			return fmt.Errorf("%s means nothing to a %s sink; remove it", key.name, s.Type)
		}
	}
	return nil
}

// open does no I/O: a sink connects when it has something to send.
func (s Settings) open() (sink, error) {
	switch s.Type {
	case File:
		return newFileSink(s)
	case Journald:
		return newJournalSink(s)
	case Syslog:
		return newSyslogSink(s)
	case Webhook:
		return newWebhookSink(s)
	default:
		return nil, fmt.Errorf("type is %q; use file, journald, syslog or webhook", s.Type)
	}
}

// Name says which sink this is. It leaves out a URL's path, which is often a secret.
func (s Settings) Name() string {
	target := cmp.Or(s.Path, s.Address)
	if address, err := url.Parse(s.URL); err == nil && address.Host != "" {
		target = address.Host
	}
	if target == "" {
		return string(s.Type)
	}
	return string(s.Type) + " " + display.Path(target)
}

// Key is the same for two settings that write to the same place.
func (s Settings) Key() string {
	digest := sha256.Sum256([]byte(s.Path + "\x00" + s.Address + "\x00" + s.URL))
	return fmt.Sprintf("%s-%x", s.Type, digest[:8])
}

// ProblemCode is reported while this sink takes no events.
func (s Settings) ProblemCode() model.ProblemCode { return model.ProblemCode("export-" + s.Key()) }

// parseAddress reads a socket's path, udp://host:port or tcp://host:port.
func parseAddress(address string) (network, target string, err error) {
	if filepath.IsAbs(address) {
		return "unixgram", address, nil
	}
	parsed, err := url.Parse(address)
	if err != nil || parsed.Scheme != "udp" && parsed.Scheme != "tcp" || parsed.Hostname() == "" {
		return "", "", errors.New("address must be a socket's absolute path, udp://host:port or tcp://host:port")
	}
	return parsed.Scheme, net.JoinHostPort(parsed.Hostname(), cmp.Or(parsed.Port(), "514")), nil
}
