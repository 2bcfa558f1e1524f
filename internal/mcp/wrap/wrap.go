// Package wrap rewrites an agent's MCP configuration so that its servers start
// behind `trustwatch mcp run`, and back. Nothing else in the text changes.
package wrap

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"trustwatch/internal/format/jsonc"
)

// The flags of `trustwatch mcp run` that wrapping writes.
const (
	FlagName      = "name"
	FlagURL       = "url"
	FlagHeaderEnv = "header-env"
	FlagBearerEnv = "bearer-env"
	FlagStateDir  = "state-dir"
	FlagWas       = "was" // what unwrapping could not otherwise know
)

// Options says what to rewrite.
type Options struct {
	Program  string   // the trustwatch that the agent is to start
	StateDir string   // empty if the proxy finds it from HOME alone
	Only     []string // the servers to rewrite; empty for all
}

// Outcome is what became of one server.
type Outcome struct {
	Name    string `json:"name"`
	Changed bool   `json:"changed"`
	Wrapped bool   `json:"wrapped"`
	Reason  string `json:"reason,omitempty"` // why it was left in the other state
}

// Wrap returns a file's text with its servers behind the proxy.
func Wrap(path string, data []byte, options Options) ([]byte, []Outcome, error) {
	return rewrite(path, data, options, true)
}

// Unwrap is the inverse of Wrap.
func Unwrap(path string, data []byte, options Options) ([]byte, []Outcome, error) {
	return rewrite(path, data, options, false)
}

func rewrite(path string, data []byte, options Options, wrapping bool) ([]byte, []Outcome, error) {
	read := readJSON
	if strings.EqualFold(filepath.Ext(path), ".toml") {
		read = readTOML
	}
	doc, err := read(data)
	if err != nil {
		return nil, nil, err
	}
	entries, err := choose(servers(doc.root), options.Only)
	if err != nil {
		return nil, nil, err
	}
	outcomes := make([]Outcome, len(entries))
	for i, entry := range entries {
		outcomes[i] = doc.turn(entry, options, wrapping)
	}
	edited := doc.edited()
	if _, err := read(edited); err != nil {
		return nil, nil, errors.New("its layout is too unusual to rewrite safely; edit it by hand with `trustwatch edit`")
	}
	return edited, outcomes, nil
}

func (d *document) turn(entry *node, options Options, wrapping bool) Outcome {
	proxied, isWrapped := parseProxied(entry, options.Program)
	if isWrapped == wrapping {
		return Outcome{Name: entry.key, Wrapped: isWrapped}
	}
	before := len(d.splices)
	var err error
	switch {
	case entry.key == "":
		err = errors.New("it has no name")
	case wrapping && entry.get("command") != nil:
		err = d.wrapCommand(entry, options)
	case wrapping:
		err = d.wrapRemote(entry, options)
	case proxied.commandAt > 0:
		d.unwrapCommand(entry, proxied)
	default:
		err = d.unwrapRemote(entry, proxied)
	}
	if err != nil {
		d.splices = d.splices[:before]
		return Outcome{Name: entry.key, Wrapped: isWrapped, Reason: err.Error()}
	}
	return Outcome{Name: entry.key, Changed: true, Wrapped: wrapping}
}

// servers finds the entries wherever an agent keeps them.
func servers(root *node) []*node {
	tables := []*node{
		root.get("mcpServers"),         // Claude, Cursor, Gemini and most others
		root.get("mcp_servers"),        // Codex
		root.get("servers"),            // VS Code's mcp.json
		root.get("mcp").get("servers"), // VS Code's settings.json
		root.get("context_servers"),    // Zed
		root.get("mcp"),                // opencode
	}
	for _, project := range root.get("projects").children() { // ~/.claude.json
		tables = append(tables, project.get("mcpServers"))
	}
	var entries []*node
	for _, table := range tables {
		for _, entry := range table.children() {
			if command := entry.get("command"); command != nil && !command.is(jsonc.Object) || address(entry) != nil {
				entries = append(entries, entry)
			}
		}
	}
	return entries
}

func choose(entries []*node, only []string) ([]*node, error) {
	if len(entries) == 0 {
		return nil, errors.New("it defines no MCP server under mcpServers, mcp_servers or servers")
	}
	var names []string
	for _, entry := range entries {
		names = append(names, entry.key)
	}
	for _, name := range only {
		if !slices.Contains(names, name) {
			return nil, fmt.Errorf("it has no server named %q, only %s", name, strings.Join(names, ", "))
		}
	}
	return slices.DeleteFunc(entries, func(entry *node) bool { return len(only) > 0 && !slices.Contains(only, entry.key) }), nil
}

func (o Options) words(name string) []string {
	words := []string{"mcp", "run", "--" + FlagName, name}
	if o.StateDir != "" {
		words = append(words, "--"+FlagStateDir, o.StateDir)
	}
	return words
}

func (d *document) wrapCommand(entry *node, options Options) error {
	command, args, words := entry.get("command"), entry.get("args"), options.words(entry.key)
	switch {
	case isWords(command) && len(command.items) > 0 && args == nil:
		d.prepend(command, quoteAll(slices.Concat([]string{options.Program}, words, []string{"--"})...))
		return nil
	case command.word() == "" || args != nil && !isWords(args):
		return errors.New("its command is not a string with a list of strings as args")
	case strings.Contains(command.text, " ") && !strings.ContainsAny(command.text[:1], "/$.~"):
		return errors.New("its command holds arguments; move them to args first")
	case args != nil && len(args.items) == 0:
		words = append(words, "--"+FlagWas, "args")
	}
	sources := append(quoteAll(append(words, "--")...), d.source(command))
	d.replace(command.span, quote(options.Program))
	if args == nil {
		d.addAfter(command, "args", array(sources))
	} else {
		d.prepend(args, sources)
	}
	return nil
}

func (d *document) unwrapCommand(entry *node, p proxied) {
	command := entry.get("command")
	if p.list == command {
		d.dropFirst(command, p.commandAt)
		return
	}
	d.replace(command.span, d.source(p.list.items[p.commandAt]))
	if p.commandAt == len(p.list.items)-1 && !slices.Contains(p.flags[FlagWas], "args") {
		d.remove(entry, p.list)
	} else {
		d.dropFirst(p.list, p.commandAt+1)
	}
}

func isWords(list *node) bool {
	return list.is(jsonc.Array) && !slices.ContainsFunc(list.items, func(item *node) bool { return !item.is(jsonc.String) })
}

// proxied is the command line of a wrapped server.
type proxied struct {
	list      *node
	flags     map[string][]string
	url       *node
	commandAt int // in list; 0 if there is none
}

func parseProxied(entry *node, program string) (proxied, bool) {
	p, at := proxied{list: entry.get("args"), flags: map[string][]string{}}, 0
	command := entry.get("command")
	if isWords(command) && len(command.items) > 0 {
		p.list, command, at = command, command.items[0], 1
	}
	if started := command.word(); started == "" || started != program && filepath.Base(started) != "trustwatch" {
		return p, false
	}
	if !isWords(p.list) || len(p.list.items) < at+3 || p.list.items[at].text != "mcp" || p.list.items[at+1].text != "run" {
		return p, false
	}
	items := p.list.items
	for at += 2; at < len(items) && strings.HasPrefix(items[at].text, "--"); at++ {
		flag, value, joined := strings.Cut(items[at].text[2:], "=")
		if flag == "" {
			at++
			break
		}
		if !joined && at+1 < len(items) {
			at++
			value = items[at].text
		}
		p.flags[flag] = append(p.flags[flag], value)
		if flag == FlagURL && !joined {
			p.url = items[at]
		}
	}
	if at < len(items) {
		p.commandAt = at
	}
	return p, len(p.flags[FlagName]) > 0
}
