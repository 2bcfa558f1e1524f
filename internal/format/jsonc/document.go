// Package jsonc reads JSON as tolerantly as VS Code does.
//
// A host that carries on after a syntax error acts on what it recovered, so this
// reader recovers the same values: it reports problems beside the tree instead
// of failing.
package jsonc

import (
	"fmt"
	"slices"
	"strings"

	"trustwatch/internal/format/textfile"
	"trustwatch/internal/format/tree"
)

// The limits past which Parse refuses a text.
const (
	MaxSize   = 32 << 20 // bytes
	MaxDepth  = 200      // nested objects and arrays
	MaxValues = 1 << 20
)

// The errors of Parse.
var (
	ErrTooLarge = fmt.Errorf("JSON is larger than %d MiB or %d values", MaxSize>>20, MaxValues)
	ErrTooDeep  = fmt.Errorf("JSON is nested more than %d levels deep", MaxDepth)
)

// maxProblems bounds what a file of garbage costs to report.
const maxProblems = 100

// Document is a parsed text.
type Document struct {
	// Text is what every offset counts into: the decoded input.
	Text     string
	Encoding textfile.Encoding

	// Root is nil if the text holds no value.
	Root *tree.Node

	// Problems are the first syntax errors that were recovered from. Comments,
	// trailing commas and an empty text are not among them.
	Problems []tree.Problem

	// NotStrict is the first thing that keeps the text from being plain JSON in
	// UTF-8, or nil. A leading byte order mark is left to Encoding.
	NotStrict *tree.Problem

	// Truncated is set when the text ends inside a value or a block comment.
	Truncated bool

	// Ambiguous is the first thing that makes hosts read different values from
	// the text, or nil: U+2028 or U+2029 in a line comment, a __proto__ key, or
	// a UTF-16 mark on bytes that also read as UTF-8. Root is then only one of
	// the readings.
	Ambiguous *tree.Problem
}

// Parse reads data. It fails only past a limit; see Document.Problems for the rest.
func Parse(data []byte) (*Document, error) {
	if len(data) > MaxSize {
		return nil, ErrTooLarge
	}
	text, encoding := unmarkedCharset(data).Decode(data)
	if !encoding.Wide() {
		return parseText(text, encoding)
	}
	// Hosts that ignore the mark skip it as garbage and read on, so a mark
	// must not hide what they would find.
	asBytes, err := parseText(string(data), textfile.Encoding{})
	if err != nil {
		return nil, err
	}
	if hasNarrowKey(asBytes.Root) {
		asBytes.Ambiguous = &tree.Problem{Line: 1, Message: "the text looks like UTF-16 but also reads as UTF-8"}
		return asBytes, nil
	}
	if len(data)%2 == 1 {
		text = strings.TrimSuffix(text, "\uFFFD") // half a character, which a writer has yet to finish
	}
	doc, err := parseText(text, encoding)
	if err != nil {
		return nil, err
	}
	doc.NotStrict = &tree.Problem{Line: 1, Message: "the text is UTF-16, not UTF-8"}
	if !encoding.Lossless(text, data) {
		doc.Problems = append(doc.Problems, tree.Problem{Line: 1, Message: "invalid UTF-16"})
	}
	return doc, nil
}

// unmarkedCharset applies JSON's own rule (RFC 4627): a text starts with ASCII,
// so its zero bytes give the charset.
func unmarkedCharset(data []byte) textfile.Charset {
	switch {
	case len(data) < 4:
		return textfile.UTF8
	case data[0] != 0 && data[1] == 0 && data[2] != 0 && data[3] == 0:
		return textfile.UTF16LE
	case data[0] == 0 && data[1] != 0 && data[2] == 0 && data[3] != 0:
		return textfile.UTF16BE
	}
	return textfile.UTF8
}

// hasNarrowKey reports whether some key lacks the zero bytes that reading
// UTF-16 as UTF-8 puts in every key.
func hasNarrowKey(n *tree.Node) bool {
	return n != nil && slices.ContainsFunc(n.Children, func(child *tree.Node) bool {
		return n.IsObject() && !strings.Contains(child.Key, "\x00") || hasNarrowKey(child)
	})
}

// Strict reports whether a plain JSON parser, given the text without its byte
// order mark, would accept it.
func (d *Document) Strict() bool { return d.NotStrict == nil }

// Source returns a node as it is written.
func (d *Document) Source(n *tree.Node) string { return d.Text[n.Start:n.End] }
