// Package wrap rewrites an agent's MCP configuration so that its servers start
// behind `trustwatch mcp run`, and back. Nothing else in the text changes.
package wrap

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"trustwatch/internal/agent"
	"trustwatch/internal/format/edit"
	"trustwatch/internal/format/tree"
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

// document is an agent's configuration, being rewritten.
type document struct{ *edit.Batch }

func rewrite(path string, data []byte, options Options, wrapping bool) ([]byte, []Outcome, error) {
	open := edit.OpenJSON
	if strings.EqualFold(filepath.Ext(path), ".toml") {
		open = edit.OpenTOML
	}
	opened, err := open(data)
	if err != nil {
		return nil, nil, err
	}
	doc := document{opened.Begin()}
	entries, err := choose(servers(doc.Root), options.Only)
	if err != nil {
		return nil, nil, err
	}
	outcomes := make([]Outcome, len(entries))
	for i, entry := range entries {
		outcomes[i] = doc.turn(entry, options, wrapping)
	}
	if err := doc.Commit(); err != nil {
		return nil, nil, fmt.Errorf("%w; edit it by hand with `trustwatch edit`", err)
	}
	return doc.Bytes(), outcomes, nil
}

func (d document) turn(entry *tree.Node, options Options, wrapping bool) Outcome {
	proxied, isWrapped := parseProxied(entry, options.Program)
	if isWrapped == wrapping {
		return Outcome{Name: entry.Key, Wrapped: isWrapped}
	}
	err := d.Try(func() error {
		switch {
		case entry.Key == "":
			return errors.New("it has no name")
		case wrapping && entry.Get("command") != nil:
			return d.wrapCommand(entry, options)
		case wrapping:
			return d.wrapRemote(entry, options)
		case proxied.commandAt > 0:
			d.unwrapCommand(entry, proxied)
			return nil
		}
		return d.unwrapRemote(entry, proxied)
	})
	if err != nil {
		return Outcome{Name: entry.Key, Wrapped: isWrapped, Reason: err.Error()}
	}
	return Outcome{Name: entry.Key, Changed: true, Wrapped: wrapping}
}

// servers finds the entries wherever an agent keeps them.
func servers(root *tree.Node) []*tree.Node {
	var tables []*tree.Node
	for _, path := range agent.MCPServerTables() {
		tables = append(tables, follow(root, path)...)
	}
	var entries []*tree.Node
	for _, table := range tables {
		for _, entry := range table.Distinct() {
			if command := entry.Get("command"); command != nil && !command.IsObject() || address(entry) != nil {
				entries = append(entries, entry)
			}
		}
	}
	return entries
}

// follow returns the values that a path leads to.
func follow(n *tree.Node, path agent.KeyPath) (found []*tree.Node) {
	if len(path) == 0 {
		return []*tree.Node{n}
	}
	for _, member := range n.Distinct() {
		if path[0] == agent.AnyKey || path[0] == member.Key {
			found = append(found, follow(member, path[1:])...)
		}
	}
	return found
}

func choose(entries []*tree.Node, only []string) ([]*tree.Node, error) {
	if len(entries) == 0 {
		return nil, errors.New("it defines no MCP server under mcpServers, mcp_servers or servers")
	}
	var names []string
	for _, entry := range entries {
		names = append(names, entry.Key)
	}
	for _, name := range only {
		if !slices.Contains(names, name) {
			return nil, fmt.Errorf("it has no server named %q, only %s", name, strings.Join(names, ", "))
		}
	}
	return slices.DeleteFunc(entries, func(entry *tree.Node) bool {
		return len(only) > 0 && !slices.Contains(only, entry.Key)
	}), nil
}

func (o Options) words(name string) []string {
	words := []string{"mcp", "run", "--" + FlagName, name}
	if o.StateDir != "" {
		words = append(words, "--"+FlagStateDir, o.StateDir)
	}
	return words
}

func (d document) wrapCommand(entry *tree.Node, options Options) error {
	command, args, words := entry.Get("command"), entry.Get("args"), options.words(entry.Key)
	switch {
	case isWords(command) && len(command.Children) > 0 && args == nil:
		d.Prepend(command, quoteAll(slices.Concat([]string{options.Program}, words, []string{"--"})...))
		return nil
	case word(command) == "" || args != nil && !isWords(args):
		return errors.New("its command is not a string with a list of strings as args")
	case strings.Contains(command.Text, " ") && !strings.ContainsAny(command.Text[:1], "/$.~"):
		return errors.New("its command holds arguments; move them to args first")
	case args != nil && len(args.Children) == 0:
		words = append(words, "--"+FlagWas, "args")
	}
	sources := append(quoteAll(append(words, "--")...), d.Source(command))
	d.Overwrite(command, edit.Quote(options.Program))
	if args == nil {
		d.AddAfter(command, "args", array(sources))
	} else {
		d.Prepend(args, sources)
	}
	return nil
}

func (d document) unwrapCommand(entry *tree.Node, p proxied) {
	command := entry.Get("command")
	if p.list == command {
		d.DropFirst(command, p.commandAt)
		return
	}
	d.Overwrite(command, d.Source(p.list.Children[p.commandAt]))
	if p.commandAt == len(p.list.Children)-1 && !slices.Contains(p.flags[FlagWas], "args") {
		d.Drop(p.list)
	} else {
		d.DropFirst(p.list, p.commandAt+1)
	}
}

// word returns a string's content, and nothing for any other value.
func word(n *tree.Node) string {
	text, _ := n.AsString()
	return text
}

func quoteAll(words ...string) []string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = edit.Quote(word)
	}
	return quoted
}

func array(sources []string) string { return "[" + strings.Join(sources, ", ") + "]" }

func isWords(list *tree.Node) bool {
	return list.IsList() && !slices.ContainsFunc(list.Children, func(item *tree.Node) bool {
		return item.Kind != tree.String
	})
}

// proxied is the command line of a wrapped server.
type proxied struct {
	list      *tree.Node
	flags     map[string][]string
	url       *tree.Node
	commandAt int // in list; 0 if there is none
}

func parseProxied(entry *tree.Node, program string) (proxied, bool) {
	p, at := proxied{list: entry.Get("args"), flags: map[string][]string{}}, 0
	command := entry.Get("command")
	if isWords(command) && len(command.Children) > 0 {
		p.list, command, at = command, command.Children[0], 1
	}
	if started := word(command); started == "" || started != program && filepath.Base(started) != "trustwatch" {
		return p, false
	}
	if !isWords(p.list) || len(p.list.Children) < at+3 || p.list.Children[at].Text != "mcp" ||
		p.list.Children[at+1].Text != "run" {
		return p, false
	}
	items := p.list.Children
	for at += 2; at < len(items) && strings.HasPrefix(items[at].Text, "--"); at++ {
		flag, value, joined := strings.Cut(items[at].Text[2:], "=")
		if flag == "" {
			at++
			break
		}
		if !joined && at+1 < len(items) {
			at++
			value = items[at].Text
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
