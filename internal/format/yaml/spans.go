package yaml

import (
	"errors"
	"io"
	"strings"

	"go.yaml.in/yaml/v3"

	"trustwatch/internal/format/tree"
)

// ErrTooIntricate is for YAML in which a value is not simply where it is written.
var ErrTooIntricate = errors.New("the YAML has anchors, tags, complex keys, unusual line breaks or several documents")

// ParseWithSpans is Parse for a text that is to be edited. One that holds no
// value gives an object without keys.
func ParseWithSpans(text string) (*tree.Node, error) {
	if len(text) > MaxSize {
		return nil, ErrTooLarge
	}
	var document, next yaml.Node
	decoder := yaml.NewDecoder(strings.NewReader(text))
	if err := decoder.Decode(&document); err != nil && !errors.Is(err, io.EOF) {
		return nil, problem(err)
	}
	oddBreaks := strings.ContainsAny(strings.ReplaceAll(text, "\r\n", "\n"), "\r\u0085\u2028\u2029")
	if oddBreaks || len(document.Content) > 0 && !errors.Is(decoder.Decode(&next), io.EOF) {
		return nil, ErrTooIntricate
	}
	if len(document.Content) == 0 || isOmitted(document.Content[0]) {
		return &tree.Node{Kind: tree.Object, Form: tree.Block}, nil
	}
	c := converter{budget: MaxSize}
	root, err := c.convert(document.Content[0], 0)
	if err != nil {
		return nil, err
	}
	l := locator{text: text}
	l.skipSpace()
	if strings.HasPrefix(text[l.pos:], "---") {
		l.pos += len("---")
	}
	l.locate(document.Content[0], root, -1)
	if l.lost {
		return nil, ErrTooIntricate
	}
	return root, nil
}

// locator follows a parsed document through its text, since the library tells
// only where a value starts.
type locator struct {
	text string
	pos  int
	lost bool // the text was not as expected
}

const space = " \t\r\n"

func isOmitted(source *yaml.Node) bool {
	return source.Kind == yaml.ScalarNode && source.Value == "" && source.Style == 0
}

// skipSpace passes over space and comments.
func (l *locator) skipSpace() {
	rest := strings.TrimLeft(l.text[l.pos:], space)
	for strings.HasPrefix(rest, "#") {
		_, rest, _ = strings.Cut(rest, "\n")
		rest = strings.TrimLeft(rest, space)
	}
	l.pos = len(l.text) - len(rest)
}

func (l *locator) expect(token string) {
	if strings.HasPrefix(l.text[l.pos:], token) {
		l.pos += len(token)
	} else {
		l.lost = true
	}
}

// locate gives node its span. The entry that it belongs to starts in the column given.
func (l *locator) locate(source *yaml.Node, node *tree.Node, column int) {
	if source.Anchor != "" || source.Kind == yaml.AliasNode || source.Style&yaml.TaggedStyle != 0 {
		l.lost = true
	}
	if l.lost {
		return
	}
	if !isOmitted(source) {
		l.skipSpace()
	}
	node.Form, node.Start = tree.Inline, l.pos
	switch {
	case source.Kind == yaml.ScalarNode:
		l.passScalar(source, column)
	case source.Style&yaml.FlowStyle == 0:
		node.Form = tree.Block
		l.locateEntries(source, node)
	case node.IsList():
		l.expect("[")
		l.locateEntries(source, node)
		l.skipComma()
		l.expect("]")
	default:
		l.expect("{")
		l.locateEntries(source, node)
		l.skipComma()
		l.expect("}")
	}
	node.End = l.pos
}

func (l *locator) skipComma() {
	l.skipSpace()
	if strings.HasPrefix(l.text[l.pos:], ",") {
		l.pos++
		l.skipSpace()
	}
}

func (l *locator) locateEntries(source *yaml.Node, container *tree.Node) {
	column := 0
	if container.Form == tree.Block {
		column = l.pos - strings.LastIndexByte(l.text[:l.pos], '\n') - 1
	}
	if container.IsObject() && len(source.Content) != 2*len(container.Children) {
		l.lost = true
	}
	for i, child := range container.Children {
		if l.lost {
			return
		}
		l.skipComma()
		child.Begin = l.pos
		if container.IsList() {
			if container.Form == tree.Block {
				l.expect("-")
			}
			l.locate(source.Content[i], child, column)
			continue
		}
		key := source.Content[2*i]
		l.lost = key.Kind != yaml.ScalarNode || key.ShortTag() == "!!merge"
		var written tree.Node
		l.locate(key, &written, column)
		child.KeySpan = written.Span
		l.skipSpace()
		l.expect(":")
		l.locate(source.Content[2*i+1], child, column)
	}
}

func (l *locator) passScalar(source *yaml.Node, column int) {
	switch {
	case source.Style&yaml.DoubleQuotedStyle != 0:
		l.passQuoted(`"`, `\`)
	case source.Style&yaml.SingleQuotedStyle != 0:
		l.passQuoted("'", "''")
	case source.Style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0:
		l.passIndented(column)
	default:
		for _, word := range strings.FieldsFunc(source.Value, func(r rune) bool {
			return strings.ContainsRune(space, r)
		}) {
			l.pos = len(l.text) - len(strings.TrimLeft(l.text[l.pos:], space))
			l.expect(word)
		}
	}
}

// passQuoted passes a string in which two bytes that start with escape stand for one.
func (l *locator) passQuoted(quote, escape string) {
	l.expect(quote)
	for l.pos < len(l.text) {
		switch rest := l.text[l.pos:]; {
		case strings.HasPrefix(rest, escape):
			l.pos = min(l.pos+2, len(l.text))
		case strings.HasPrefix(rest, quote):
			l.pos++
			return
		default:
			l.pos++
		}
	}
	l.lost = true
}

// passIndented passes a | or > and the lines of text below it.
func (l *locator) passIndented(column int) {
	_, body, _ := strings.Cut(l.text[l.pos:], "\n")
	l.pos = len(l.text) - len(strings.TrimLeft(l.text[l.pos:], "|>+-123456789"))
	offset, depth := len(l.text)-len(body), -1
	for line := range strings.Lines(body) {
		content := strings.TrimLeft(line, " ")
		if indent := len(line) - len(content); strings.Trim(content, space) != "" {
			if indent <= column || indent < depth && content[0] == '#' {
				return
			}
			if depth < 0 {
				depth = indent
			}
			l.pos = offset + len(strings.TrimRight(line, "\r\n"))
		}
		offset += len(line)
	}
}
