// Package jsonc reads JSON as tolerantly as VS Code does, and edits it without
// disturbing the text around the change.
//
// A host that carries on after a syntax error acts on what it recovered, so this
// reader recovers the same values: it reports problems beside the tree instead
// of failing.
package jsonc

import (
	"fmt"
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
	// Text is what every offset counts into: the input itself, byte order mark
	// included, or its UTF-8 form if the input was UTF-16.
	Text     string
	Encoding Encoding

	// Root is nil if the text holds no value.
	Root *Node

	// Problems are the first syntax errors that were recovered from. Comments,
	// trailing commas and an empty text are not among them.
	Problems []Problem

	// NotStrict is the first thing that keeps the text from being plain JSON in
	// UTF-8, or nil. A leading byte order mark is left to Encoding.
	NotStrict *Problem

	// Truncated is set when the text ends inside a value or a block comment.
	Truncated bool

	// Ambiguous is the first thing that makes hosts read different values from
	// the text, or nil: U+2028 or U+2029 in a line comment, a __proto__ key, or
	// a UTF-16 mark on bytes that also read as UTF-8. Root is then only one of
	// the readings.
	Ambiguous *Problem
}

// Problem is something amiss at one place in the text.
type Problem struct {
	Offset  int
	Line    int // from 1
	Message string
}

func (p Problem) Error() string { return fmt.Sprintf("line %d: %s", p.Line, p.Message) }

// Parse reads data. It fails only past a limit; see Document.Problems for the rest.
func Parse(data []byte) (*Document, error) {
	if len(data) > MaxSize {
		return nil, ErrTooLarge
	}
	encoding := detectEncoding(data)
	asBytes, err := parseText(string(data), encoding)
	if err != nil || !encoding.wide() {
		return asBytes, err
	}
	// Hosts that ignore the mark skip it as garbage and read on, so a mark
	// must not hide what they would find.
	if asBytes.Root.hasNarrowKey() {
		asBytes.Encoding = UTF8
		asBytes.Ambiguous = &Problem{Line: 1, Message: "the text looks like UTF-16 but also reads as UTF-8"}
		return asBytes, nil
	}
	doc, err := parseText(encoding.decode(data), encoding)
	if err != nil {
		return nil, err
	}
	doc.NotStrict = &Problem{Line: 1, Message: "the text is UTF-16, not UTF-8"}
	if string(doc.Bytes()) != string(data) {
		doc.Problems = append(doc.Problems, Problem{Line: 1, Message: "invalid UTF-16"})
	}
	return doc, nil
}

// Strict reports whether a plain JSON parser, given the text without its byte
// order mark, would accept it.
func (d *Document) Strict() bool { return d.NotStrict == nil }

// Bytes returns the text in the encoding it came in.
func (d *Document) Bytes() []byte { return d.Encoding.encode(d.Text) }

// Source returns a node as it is written.
func (d *Document) Source(n *Node) string { return d.Text[n.Start:n.End] }
