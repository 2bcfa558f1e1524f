// Package agents reads each agent's files as that agent does. It reports what
// the agent would reject or ignore, and builds the policy that remains.
//
// What an agent accepts is in data/, with the version that it was checked against.
package agents

import (
	"bytes"
	"embed"
	"fmt"
	"slices"
	"strings"
	"sync"

	"go.yaml.in/yaml/v3"

	"trustwatch/internal/agent"
	"trustwatch/internal/lint/policy"
	"trustwatch/internal/lint/schema"
)

//go:embed data/*.yaml
var data embed.FS

// names is written in YAML as words separated by spaces. "*" stands for all.
type names []string

func (n *names) UnmarshalYAML(node *yaml.Node) error {
	*n = strings.Fields(node.Value)
	return nil
}

func (n names) has(name string) bool { return slices.Contains(n, name) || slices.Contains(n, "*") }

// table is a YAML mapping in which several keys, separated by spaces, may share a value.
type table map[string]string

func (t *table) UnmarshalYAML(node *yaml.Node) error {
	*t = table{}
	for pair := range slices.Chunk(node.Content, 2) {
		for key := range strings.FieldsSeq(pair[0].Value) {
			(*t)[key] = pair[1].Value
		}
	}
	return nil
}

// spec is one data file. Its keys are dotted paths.
type spec struct {
	policy.Agent `yaml:",inline"`

	Files []fileSpec `yaml:"files"`

	Shown       names `yaml:"shown"`     // the keys that make up the effective policy
	Unguarded   table `yaml:"unguarded"` // the value, as JSON, that turns a guard off
	ListsAddUp  names `yaml:"lists_add_up"`
	UserOnly    names `yaml:"user_only"` // ignored in a workspace
	ManagedOnly names `yaml:"managed_only"`

	Hooks   hookSpec           `yaml:"hooks"`
	Formats map[string]*format `yaml:"formats"`
}

type fileSpec struct {
	Format string         `yaml:"format"`
	Name   string         `yaml:"name"` // a glob inside the layer's folder
	Layers []policy.Layer `yaml:"layers"`
	Stray  string         `yaml:"stray"` // the fix for one found in a workspace, where it is not read
}

// unknownKeys says what can be concluded from a key that the data lacks.
type unknownKeys string

const (
	fatal   unknownKeys = "fatal"   // the agent rejects the file
	certain unknownKeys = "certain" // the data is complete, so the key is ignored
)

type format struct {
	Syntax          dialect       `yaml:"syntax"`
	Rejection       string        `yaml:"rejection"`        // what the agent does about a bad value; empty if unknown
	SyntaxRejection string        `yaml:"syntax_rejection"` // where that differs for bad syntax
	Discarded       bool          `yaml:"discarded"`        // it carries on without a rejected file
	UnknownKeys     unknownKeys   `yaml:"unknown_keys"`
	Landmarks       names         `yaml:"landmarks"` // keys that mean one thing wherever they are found
	Hints           table         `yaml:"hints"`     // the fix for a key that people expect to exist
	Shape           *schema.Shape `yaml:"shape"`
}

type hookSpec struct {
	Events    table `yaml:"events"` // what each one's matcher selects: "tools", some words, or unknown
	NotEvents names `yaml:"not_events"`
	Renamed   table `yaml:"renamed"` // other agents' events
	Blocking  names `yaml:"blocking"`

	Flat              bool          `yaml:"flat"`   // handlers are not gathered in groups
	Strict            names         `yaml:"strict"` // a malformed hook of these events costs the whole file
	StrictAboutGroups bool          `yaml:"strict_about_groups"`
	Group             *schema.Shape `yaml:"group"`
	Handler           *schema.Shape `yaml:"handler"`
	Unsupported       names         `yaml:"unsupported"` // handler types that load and never run
	Milliseconds      bool          `yaml:"milliseconds"`

	ExactMatcher   string `yaml:"exact_matcher"` // matchers of this form are lists of names, not patterns
	LiteralSources bool   `yaml:"literal_sources"`
	Lookaround     bool   `yaml:"lookaround"`
	Tools          names  `yaml:"tools"`
	Misnamed       table  `yaml:"misnamed"` // names that are known not to be tools
}

// builders turn an agent's documents into its policy. Each has a data file named for its ID.
var builders = map[*agent.Agent]func(*loader){
	agent.Codex:  (*loader).codex,
	agent.Claude: (*loader).claude,
	agent.Gemini: (*loader).gemini,
	agent.Cursor: (*loader).cursor,
}

// specs returns the agents of the table whose policies can be read.
var specs = sync.OnceValue(func() (all []*spec) {
	for _, row := range agent.All() {
		if builders[row] == nil {
			continue
		}
		text, _ := data.ReadFile("data/" + row.String() + ".yaml") // decoding nothing fails
		decoder := yaml.NewDecoder(bytes.NewReader(text))
		decoder.KnownFields(true)
		read := &spec{Agent: policy.Agent{Agent: row}}
		if err := decoder.Decode(read); err != nil {
			panic(fmt.Sprintf("the built-in data for %s: %v", row, err))
		}
		all = append(all, read)
	}
	return all
})
