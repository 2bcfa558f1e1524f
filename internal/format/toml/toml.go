// Package toml reads TOML into a tree.
package toml

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"

	"trustwatch/internal/format/tree"
)

// The limits past which Parse refuses a text.
const (
	MaxSize  = 4 << 20 // bytes
	MaxDepth = 200     // nested tables and arrays
)

// The errors of Parse, besides a tree.Problem.
var (
	ErrTooLarge = fmt.Errorf("TOML is larger than %d MiB", MaxSize>>20)
	ErrTooDeep  = fmt.Errorf("TOML is nested more than %d levels deep", MaxDepth)
)

// Parse reads a text. Dotted keys, tables and inline tables all become objects,
// and dates become strings. The root is never nil: with an error it holds what
// came before. A syntax error is a tree.Problem.
func Parse(text string) (*tree.Node, error) {
	root := &tree.Node{Kind: tree.Object, ValueLine: 1}
	if len(text) > MaxSize {
		return root, ErrTooLarge
	}
	b := builder{text: text, data: []byte(text), members: map[slot]*tree.Node{}}
	if strings.HasPrefix(text, "\uFEFF") {
		copy(b.data, "   ") // as long as the mark, so that offsets hold
	}
	for i, c := range b.data {
		if c == '\n' {
			b.lineEnds = append(b.lineEnds, i)
		}
	}
	var parser unstable.Parser
	parser.Reset(b.data)
	top := table{node: root}
	current := top
	for parser.NextExpression() {
		var err error
		if expression := parser.Expression(); expression.Kind == unstable.KeyValue {
			err = b.assign(current, expression)
		} else {
			current, err = b.open(top, expression)
		}
		if err != nil {
			return root, err
		}
	}
	if syntax, ok := errors.AsType[*unstable.ParserError](parser.Error()); ok {
		// The highlight is a slice of the input, unless it is empty.
		offset := len(b.data)
		if len(syntax.Highlight) > 0 {
			offset = cap(b.data) - cap(syntax.Highlight)
		}
		return root, tree.Problem{Offset: offset, Line: b.line(offset), Message: syntax.Message}
	}
	return root, parser.Error()
}

// MaxValidKeys limits ParseValid, whose time grows with the square of a table's keys.
const MaxValidKeys = 5000

// ErrTooManyKeys is returned past MaxValidKeys.
var ErrTooManyKeys = fmt.Errorf("TOML with more than %d keys is not edited", MaxValidKeys)

// ParseValid is Parse for a text that is to be edited. It also refuses what only
// a strict host would, such as a table that is opened in two ways.
func ParseValid(text string) (*tree.Node, error) {
	root, err := Parse(text)
	if err != nil {
		return nil, err
	}
	keys := 0
	root.Walk(func(n *tree.Node) { keys += len(n.Members()) })
	if keys > MaxValidKeys {
		return nil, ErrTooManyKeys
	}
	if err := toml.Unmarshal([]byte(text), &struct{}{}); err != nil {
		return nil, err
	}
	return root, nil
}

type builder struct {
	text     string
	data     []byte // text, for the parser
	lineEnds []int
	members  map[slot]*tree.Node
}

type table struct {
	node  *tree.Node
	depth int
}

// slot is the place of one key in one table.
type slot struct {
	table *tree.Node
	key   string
}

// place is where a dotted key leads.
type place struct {
	slot
	depth, line int
	begin       int       // of the first key
	span        tree.Span // of the last
}

func (p place) taken() error {
	return tree.Problem{Line: p.line, Message: fmt.Sprintf("%q is defined twice", p.key)}
}

func (b *builder) line(offset int) int {
	before, _ := slices.BinarySearch(b.lineEnds, offset)
	return before + 1
}

func spanOf(r unstable.Range) tree.Span {
	return tree.Span{Start: int(r.Offset), End: int(r.Offset + r.Length)}
}

// skip returns the first offset from pos that holds neither a comment nor one of the characters.
func (b *builder) skip(pos int, characters string) int {
	for {
		rest := strings.TrimLeft(b.text[pos:], characters)
		if !strings.HasPrefix(rest, "#") {
			return len(b.text) - len(rest)
		}
		_, rest, _ = strings.Cut(rest, "\n")
		pos = len(b.text) - len(rest)
	}
}

// betweenEntries is what may lie between the entries of an array or an inline table.
const betweenEntries = " \t\r\n,"

func (b *builder) put(at place, value *tree.Node) *tree.Node {
	value.KeySpan = at.span
	b.members[at.slot] = value
	return at.table.Add(at.key, at.line, value)
}

// ensure returns what is at a place, after putting an empty value there if nothing was.
func (b *builder) ensure(at place, kind tree.Kind) *tree.Node {
	if existing := b.members[at.slot]; existing != nil {
		existing.KeyAgain = append(existing.KeyAgain, at.span)
		return existing
	}
	return b.put(at, &tree.Node{Kind: kind, ValueLine: at.line})
}

// find makes the tables on the way to an expression's last key.
func (b *builder) find(from table, expression *unstable.Node) (place, error) {
	at := place{slot: slot{table: from.node}, depth: from.depth, begin: len(b.text)}
	for keys := expression.Key(); keys.Next(); {
		at.key, at.span = string(keys.Node().Data), spanOf(keys.Node().Raw)
		at.line, at.begin = b.line(at.span.Start), min(at.begin, at.span.Start)
		at.depth++
		if at.depth > MaxDepth {
			return at, ErrTooDeep
		}
		if keys.IsLast() {
			break
		}
		next := b.ensure(at, tree.Object)
		if items := next.Elements(); len(items) > 0 {
			next = items[len(items)-1]
			at.depth++
		}
		if !next.IsObject() {
			return at, at.taken()
		}
		at.table = next
	}
	return at, nil
}

func (b *builder) open(top table, header *unstable.Node) (table, error) {
	at, err := b.find(top, header)
	if err != nil {
		return top, err
	}
	if header.Kind == unstable.ArrayTable {
		list := b.ensure(at, tree.Array)
		if !list.IsList() {
			return top, at.taken()
		}
		item := list.Add("", at.line, &tree.Node{Kind: tree.Object, ValueLine: at.line})
		b.head(item, at, len("[["))
		return table{item, at.depth + 1}, nil
	}
	node := b.ensure(at, tree.Object)
	if !node.IsObject() || node.Form == tree.Section {
		return top, at.taken()
	}
	b.head(node, at, len("["))
	return table{node, at.depth}, nil
}

// head records where a table's header is written.
func (b *builder) head(node *tree.Node, at place, brackets int) {
	node.Form = tree.Section
	node.Begin = len(strings.TrimRight(b.text[:at.begin], " \t")) - brackets
	node.Span = tree.Span{Start: node.Begin, End: b.skip(at.span.End, " \t") + brackets}
}

func (b *builder) assign(in table, pair *unstable.Node) error {
	at, err := b.find(in, pair)
	if err != nil {
		return err
	}
	if b.members[at.slot] != nil {
		return at.taken()
	}
	value, err := b.value(pair.Value(), b.skip(at.span.End, " \t="), at.line, at.depth)
	if err == nil {
		value.Begin = at.begin
		b.put(at, value)
	}
	return err
}

// value builds the value that is written from start on.
func (b *builder) value(source *unstable.Node, start, line, depth int) (*tree.Node, error) {
	if depth > MaxDepth {
		return nil, ErrTooDeep
	}
	if source.Raw.Length > 0 {
		line = b.line(start)
	}
	node := &tree.Node{Kind: tree.String, Form: tree.Inline, ValueLine: line, Begin: start}
	node.Span = tree.Span{Start: start, End: start + 1}
	switch source.Kind {
	case unstable.Array:
		node.Kind = tree.Array
		for items := source.Children(); items.Next(); {
			item, err := b.value(items.Node(), b.skip(node.End, betweenEntries), line, depth+1)
			if err != nil {
				return nil, err
			}
			node.End = node.Add("", item.ValueLine, item).End
		}
	case unstable.InlineTable:
		node.Kind = tree.Object
		for pairs := source.Children(); pairs.Next(); {
			if err := b.assign(table{node, depth}, pairs.Node()); err != nil {
				return nil, err
			}
			node.End = spanOf(pairs.Node().Raw).End
		}
	case unstable.Bool:
		node.Kind = tree.Bool
	case unstable.Integer, unstable.Float:
		node.Kind = tree.Number
	}
	if node.IsScalar() {
		node.Text, node.Span = string(source.Data), spanOf(source.Raw)
	} else {
		node.End = b.skip(node.End, betweenEntries) + 1
	}
	return node, nil
}
