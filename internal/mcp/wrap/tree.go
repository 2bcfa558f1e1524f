package wrap

import (
	"fmt"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"

	"trustwatch/internal/format/jsonc"
	"trustwatch/internal/format/toml"
)

// span is the bytes [start, end) of the text.
type span struct{ start, end int }

// node is a value of either format, with the places where it is written.
type node struct {
	span // empty for a TOML table that is not written between braces
	kind jsonc.Kind
	text string

	items  []*node
	fields []*node

	// Of a value that has a key:
	key      string
	keySpans []span // TOML repeats a table's key for each dotted key in it
	begins   int    // where its whole key, dots and all, begins
	braced   bool   // commas separate it from its siblings
}

func (n *node) is(kind jsonc.Kind) bool { return n != nil && n.kind == kind }

// get returns the last field with a key, which is the one that counts.
func (n *node) get(key string) *node {
	var found *node
	for _, field := range n.children() {
		if field.key == key {
			found = field
		}
	}
	return found
}

func (n *node) children() []*node {
	if n == nil {
		return nil
	}
	return n.fields
}

// word returns a string's content, and nothing for any other value.
func (n *node) word() string {
	if !n.is(jsonc.String) {
		return ""
	}
	return n.text
}

func readJSON(data []byte) (*document, error) {
	doc, err := jsonc.Parse(data)
	switch {
	case err != nil:
		return nil, err
	case len(doc.Problems) > 0:
		return nil, fmt.Errorf("%w; fix the syntax first", doc.Problems[0])
	case doc.Ambiguous != nil:
		return nil, fmt.Errorf("%w; take that out first", doc.Ambiguous)
	}
	encode := func(text string) []byte { return (&jsonc.Document{Text: text, Encoding: doc.Encoding}).Bytes() }
	return &document{text: doc.Text, root: fromJSON(doc.Text, doc.Root), encode: encode}, nil
}

func fromJSON(text string, from *jsonc.Node) *node {
	if from == nil {
		return nil
	}
	n := &node{span: span{from.Start, from.End}, kind: from.Kind, text: from.Text}
	for _, item := range from.Items {
		n.items = append(n.items, fromJSON(text, item))
	}
	for _, member := range from.Fields() {
		keyEnd := member.Start + 1
		for ; text[keyEnd] != '"'; keyEnd++ {
			if text[keyEnd] == '\\' {
				keyEnd++
			}
		}
		field := fromJSON(text, member.Value)
		field.key, field.keySpans, field.begins, field.braced = member.Key, []span{{member.Start, keyEnd + 1}}, member.Start, true
		n.fields = append(n.fields, field)
	}
	return n
}

func readTOML(data []byte) (*document, error) {
	if _, err := toml.Parse(data); err != nil {
		return nil, fmt.Errorf("%w; fix the syntax first", err)
	}
	text, hadMark := strings.CutPrefix(string(data), "\uFEFF")
	doc := &document{text: text, root: &node{kind: jsonc.Object}, toml: true, encode: func(text string) []byte {
		if hadMark {
			text = "\uFEFF" + text
		}
		return []byte(text)
	}}
	var parser unstable.Parser
	parser.Reset([]byte(text))
	reader := tomlReader{text: text, known: map[child]*node{}}
	for table := doc.root; parser.NextExpression(); {
		switch expression := parser.Expression(); expression.Kind {
		case unstable.Table:
			table = reader.descend(doc.root, expression.Key())
		case unstable.ArrayTable:
			table = &node{kind: jsonc.Object} // no agent keeps servers in one
		case unstable.KeyValue:
			reader.assign(table, expression, false)
		}
	}
	return doc, parser.Error()
}

type tomlReader struct {
	text  string
	known map[child]*node
}

type child struct {
	parent *node
	key    string
}

func spanOf(r unstable.Range) span { return span{int(r.Offset), int(r.Offset + r.Length)} }

func (r tomlReader) descend(table *node, keys unstable.Iterator) *node {
	for keys.Next() {
		at := child{table, string(keys.Node().Data)}
		if r.known[at] == nil {
			r.known[at] = &node{kind: jsonc.Object, key: at.key}
			table.fields = append(table.fields, r.known[at])
		}
		table = r.known[at]
		table.keySpans = append(table.keySpans, spanOf(keys.Node().Raw))
	}
	return table
}

func (r tomlReader) assign(table *node, pair *unstable.Node, braced bool) {
	whole, field := spanOf(pair.Raw), r.descend(table, pair.Key())
	afterKey := field.keySpans[len(field.keySpans)-1].end
	start := whole.end - len(strings.TrimLeft(r.text[afterKey:whole.end], " \t="))
	field.span, field.begins, field.braced = span{start, whole.end}, whole.start, braced
	r.fill(field, pair.Value())
}

func (r tomlReader) fill(n *node, value *unstable.Node) {
	children := value.Children()
	switch value.Kind {
	case unstable.String:
		n.kind, n.text = jsonc.String, string(value.Data)
	case unstable.Array:
		for n.kind = jsonc.Array; children.Next(); {
			item := &node{span: spanOf(children.Node().Raw)}
			r.fill(item, children.Node())
			n.items = append(n.items, item)
		}
	case unstable.InlineTable:
		for n.kind = jsonc.Object; children.Next(); {
			r.assign(n, children.Node(), true)
		}
	default:
		n.kind = jsonc.Null // numbers, booleans and dates are only ever left alone
	}
}
