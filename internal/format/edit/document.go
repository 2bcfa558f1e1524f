// Package edit changes JSONC, TOML, YAML and files of assignments without
// disturbing the text around the change, its encoding or its line ends.
//
// Remove, Replace and Insert move whole entries, and Set, InsertAt, Append and
// Delete do so in JSON by path. Each parses the text again and checks that
// nothing else changed; one that fails leaves the values as they were. Nodes
// taken earlier are then stale: Root.Twin finds them again. A Batch makes small
// changes in many places at once.
package edit

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"trustwatch/internal/format/jsonc"
	"trustwatch/internal/format/textfile"
	"trustwatch/internal/format/toml"
	"trustwatch/internal/format/tree"
	"trustwatch/internal/format/yaml"
)

// Syntax is the language of a document.
type Syntax uint8

// The syntaxes.
const (
	JSON Syntax = iota
	TOML
	YAML
	Lines // an assignment a line, perhaps under [headers]
)

// ErrLayout is the error of an edit that would have changed more than it should.
var ErrLayout = errors.New("its layout is too unusual to rewrite safely")

// Document is a text that has no syntax error, with its tree.
type Document struct {
	Syntax   Syntax
	Encoding textfile.Encoding
	Text     string
	Root     *tree.Node // nil for JSON that holds no value

	parse func(text string) (*tree.Node, error)
}

// OpenJSON reads JSON, with or without comments.
func OpenJSON(data []byte) (*Document, error) {
	parsed, err := parseJSON(data)
	if err != nil {
		return nil, err
	}
	parse := func(text string) (*tree.Node, error) {
		again, err := parseJSON([]byte(text))
		if err != nil {
			return nil, err
		}
		return again.Root, nil
	}
	if strings.HasPrefix(parsed.Text, "\uFEFF") {
		return nil, errors.New("it starts with two byte order marks; take one out first")
	}
	return &Document{Syntax: JSON, Encoding: parsed.Encoding, Text: parsed.Text, Root: parsed.Root, parse: parse}, nil
}

func parseJSON(data []byte) (*jsonc.Document, error) {
	parsed, err := jsonc.Parse(data)
	switch {
	case err != nil:
		return nil, err
	case len(parsed.Problems) > 0:
		return nil, fmt.Errorf("%w; fix the syntax first", parsed.Problems[0])
	case parsed.Ambiguous != nil:
		return nil, fmt.Errorf("%w; take that out first", parsed.Ambiguous)
	}
	return parsed, nil
}

// OpenTOML reads TOML.
func OpenTOML(data []byte) (*Document, error) { return open(TOML, data, toml.ParseValid) }

// OpenYAML reads one YAML document without anchors or tags.
func OpenYAML(data []byte) (*Document, error) { return open(YAML, data, yaml.ParseWithSpans) }

// OpenLines reads assignments with a parser that gives each the span of its whole lines.
func OpenLines(data []byte, parse func(text string) (*tree.Node, error)) (*Document, error) {
	return open(Lines, data, parse)
}

func open(syntax Syntax, data []byte, parse func(text string) (*tree.Node, error)) (*Document, error) {
	text, encoding := textfile.Decode(data)
	if !encoding.Lossless(text, data) {
		return nil, errors.New("it is not valid UTF-16; save it as UTF-8 first")
	}
	root, err := parse(text)
	if errors.Is(err, toml.ErrTooManyKeys) || errors.Is(err, yaml.ErrTooIntricate) {
		return nil, err
	}
	if err != nil {
		return nil, fmt.Errorf("%w; fix the syntax first", err)
	}
	return &Document{Syntax: syntax, Encoding: encoding, Text: text, Root: root, parse: parse}, nil
}

// Bytes returns the text in the encoding that it came in.
func (d *Document) Bytes() []byte { return d.Encoding.Encode(d.Text) }

// Source returns a value as it is written.
func (d *Document) Source(n *tree.Node) string { return d.Text[n.Start:n.End] }

// Copy returns a document that can be edited without changing this one.
func (d *Document) Copy() *Document {
	copied := *d // no edit changes a tree
	return &copied
}

// splice replaces a range of the text.
type splice struct {
	start, end int
	text       string
}

func insertAt(offset int, text string) splice { return splice{offset, offset, text} }

// spliced returns the text with the splices made. Where they overlap, all of their ranges go.
func (d *Document) spliced(splices []splice) string {
	splices = slices.Clone(splices)
	slices.SortStableFunc(splices, func(a, b splice) int {
		return cmp.Or(cmp.Compare(a.start, b.start), cmp.Compare(a.end, b.end))
	})
	var out strings.Builder
	done := 0
	for _, s := range splices {
		out.WriteString(d.Text[done:max(done, s.start)])
		out.WriteString(s.text)
		done = max(done, s.end)
	}
	out.WriteString(d.Text[done:])
	return out.String()
}

// outcome is what an edit is meant to do: give one container these children.
type outcome struct {
	container *tree.Node
	children  []*tree.Node
}

// commit takes the first way of splicing the text that has the outcome and no other effect.
func (d *Document) commit(want outcome, ways ...[]splice) error {
	expected := want.outline(d.Root)
	for _, way := range ways {
		text := d.spliced(way)
		if root, err := d.parse(text); err == nil && Outline(root) == expected {
			d.Text, d.Root = text, root
			return nil
		}
	}
	return ErrLayout
}

// Outline writes a value so that two compare equal if they say the same. It
// leaves out members that hold only empty containers, which TOML cannot always spell.
func Outline(n *tree.Node) string { return outcome{}.outline(n) }

func (o outcome) outline(n *tree.Node) string {
	if n == nil {
		return ""
	}
	if n.IsScalar() {
		text := strings.ReplaceAll(n.Text, "\r\n", "\n")
		return strconv.Itoa(int(n.Kind)) + "." + strconv.Itoa(len(text)) + ":" + text
	}
	children := n.Children
	if n == o.container {
		children = o.children
	}
	if n.IsObject() {
		children = slices.Clone(children)
		slices.SortStableFunc(children, func(a, b *tree.Node) int { return strings.Compare(a.Key, b.Key) })
	}
	var out strings.Builder
	for _, child := range children {
		switch inner := o.outline(child); {
		case n.IsList():
			out.WriteString("[" + inner + "]")
		case inner != "":
			out.WriteString("{" + strconv.Itoa(len(child.Key)) + ":" + child.Key + inner + "}")
		}
	}
	return out.String()
}
