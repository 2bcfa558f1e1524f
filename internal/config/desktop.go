package config

import (
	"slices"

	"trustwatch/internal/alert/export"
	"trustwatch/internal/model"
)

// Desktop configures notifications and sinks, whose keys are at the top level.
type Desktop struct {
	Notifications Notifications `yaml:"notifications"`
	Terminal      []string      `yaml:"terminal"` // the words that come before a command
	Sinks         []Sink        `yaml:"sinks"`
}

// Notifications configures what the desktop shows.
type Notifications struct {
	Enabled bool `yaml:"enabled"`
}

// Sink is a place that the ledger is copied to.
type Sink struct {
	Type        export.Type   `yaml:"type" oneof:"file journald syslog webhook"`
	MinAction   model.Action  `yaml:"min_action" oneof:"record alert quarantine"`
	Path        Path          `yaml:"path"`
	MaxSize     Size          `yaml:"max_size"`
	Keep        int           `yaml:"keep"`
	Address     string        `yaml:"address"`
	URL         string        `yaml:"url"`
	Format      export.Format `yaml:"format" oneof:"ndjson array"`
	HeadersFile Path          `yaml:"headers_file"`
}

func defaultDesktop() Desktop { return Desktop{Notifications: Notifications{Enabled: true}} }

// Validate refuses a sink that could never take an event.
func (s Sink) Validate() error { return s.settings().Validate() }

func (s Sink) settings() export.Settings {
	return export.Settings{
		Type: s.Type, MinAction: s.MinAction,
		Path: string(s.Path), MaxSize: int64(s.MaxSize), Keep: s.Keep,
		Address: s.Address,
		URL:     s.URL, Format: s.Format, HeadersFile: string(s.HeadersFile),
	}
}

// Exports returns one sink for each destination. The system's come first, so a
// user cannot filter one by naming it again.
func (d Desktop) Exports() (exports []export.Settings) {
	for _, sink := range d.Sinks {
		settings := sink.settings()
		if !slices.ContainsFunc(exports, func(earlier export.Settings) bool { return earlier.Key() == settings.Key() }) {
			exports = append(exports, settings)
		}
	}
	return exports
}
