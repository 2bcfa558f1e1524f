// Package toml reads TOML into the tree that package jsonc uses, so that one
// piece of code can look at settings in either format and name their lines.
package toml

import (
	"bytes"
	"errors"
	"fmt"
	"slices"

	"github.com/pelletier/go-toml/v2/unstable"

	"trustwatch/internal/format/jsonc"
)

// The limits past which Parse refuses a text.
const (
	MaxSize  = 4 << 20 // bytes
	MaxDepth = 200     // nested tables and arrays
)

// The errors of Parse, besides a jsonc.Problem.
var (
	ErrTooLarge = fmt.Errorf("TOML is larger than %d MiB", MaxSize>>20)
	ErrTooDeep  = fmt.Errorf("TOML is nested more than %d levels deep", MaxDepth)
)

// Parse reads data. Dotted keys, tables and inline tables all become objects,
// and dates become strings; nodes have a Line but no offsets. The root is never
// nil: with an error it holds what came before. A syntax error is a jsonc.Problem.
func Parse(data []byte) (*jsonc.Node, error) {
	root := &jsonc.Node{Kind: jsonc.Object, Line: 1}
	if len(data) > MaxSize {
		return root, ErrTooLarge
	}
	b := builder{data: bytes.TrimPrefix(data, []byte("\uFEFF")), members: map[slot]*jsonc.Node{}, headed: map[*jsonc.Node]bool{}}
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
		return root, jsonc.Problem{Offset: offset, Line: b.line(offset), Message: syntax.Message}
	}
	return root, parser.Error()
}

type builder struct {
	data     []byte
	lineEnds []int
	members  map[slot]*jsonc.Node
	headed   map[*jsonc.Node]bool // the tables that have had a header
}

type table struct {
	node  *jsonc.Node
	depth int
}

// slot is the place of one key in one table.
type slot struct {
	table *jsonc.Node
	key   string
}

// place is where a dotted key leads.
type place struct {
	slot
	depth, line int
}

func (p place) taken() error {
	return jsonc.Problem{Line: p.line, Message: fmt.Sprintf("%q is defined twice", p.key)}
}

func (b *builder) line(offset int) int {
	before, _ := slices.BinarySearch(b.lineEnds, offset)
	return before + 1
}

func (b *builder) put(at place, value *jsonc.Node) *jsonc.Node {
	at.table.Members = append(at.table.Members, jsonc.Member{Key: at.key, Line: at.line, Value: value})
	b.members[at.slot] = value
	return value
}

// ensure returns what is at a place, after putting an empty value there if nothing was.
func (b *builder) ensure(at place, kind jsonc.Kind) *jsonc.Node {
	if existing := b.members[at.slot]; existing != nil {
		return existing
	}
	return b.put(at, &jsonc.Node{Kind: kind, Line: at.line})
}

// find makes the tables on the way to an expression's last key.
func (b *builder) find(from table, expression *unstable.Node) (place, error) {
	at := place{slot: slot{table: from.node}, depth: from.depth}
	for keys := expression.Key(); keys.Next(); {
		at.key, at.line = string(keys.Node().Data), b.line(int(keys.Node().Raw.Offset))
		if at.depth++; at.depth > MaxDepth {
			return at, ErrTooDeep
		}
		if keys.IsLast() {
			break
		}
		next := b.ensure(at, jsonc.Object)
		if len(next.Items) > 0 {
			next = next.Items[len(next.Items)-1]
			at.depth++
		}
		if next.Kind != jsonc.Object {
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
		list := b.ensure(at, jsonc.Array)
		if list.Kind != jsonc.Array {
			return top, at.taken()
		}
		item := &jsonc.Node{Kind: jsonc.Object, Line: at.line}
		list.Items = append(list.Items, item)
		return table{item, at.depth + 1}, nil
	}
	node := b.ensure(at, jsonc.Object)
	if node.Kind != jsonc.Object || b.headed[node] {
		return top, at.taken()
	}
	b.headed[node] = true
	return table{node, at.depth}, nil
}

func (b *builder) assign(in table, pair *unstable.Node) error {
	at, err := b.find(in, pair)
	if err != nil {
		return err
	}
	if b.members[at.slot] != nil {
		return at.taken()
	}
	value, err := b.value(pair.Value(), at.line, at.depth)
	if err == nil {
		b.put(at, value)
	}
	return err
}

func (b *builder) value(source *unstable.Node, line, depth int) (*jsonc.Node, error) {
	if depth > MaxDepth {
		return nil, ErrTooDeep
	}
	if source.Raw.Length > 0 {
		line = b.line(int(source.Raw.Offset))
	}
	node := &jsonc.Node{Kind: jsonc.String, Line: line}
	switch source.Kind {
	case unstable.Array:
		node.Kind = jsonc.Array
		for items := source.Children(); items.Next(); {
			item, err := b.value(items.Node(), line, depth+1)
			if err != nil {
				return nil, err
			}
			node.Items = append(node.Items, item)
		}
		return node, nil
	case unstable.InlineTable:
		node.Kind = jsonc.Object
		for pairs := source.Children(); pairs.Next(); {
			if err := b.assign(table{node, depth}, pairs.Node()); err != nil {
				return nil, err
			}
		}
		return node, nil
	case unstable.Bool:
		node.Kind = jsonc.Bool
	case unstable.Integer, unstable.Float:
		node.Kind = jsonc.Number
	}
	node.Text = string(source.Data)
	return node, nil
}
