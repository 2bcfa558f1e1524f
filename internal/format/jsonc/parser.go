package jsonc

import (
	"trustwatch/internal/format/textfile"
	"trustwatch/internal/format/tree"
)

// parser builds the tree, recovering from each error where VS Code does.
type parser struct {
	scanner scanner
	token   token // the next significant token
	doc     *Document
	values  int
	err     error
}

func parseText(text string, encoding textfile.Encoding) (*Document, error) {
	p := parser{scanner: scanner{text: text, line: 1}, doc: &Document{Text: text, Encoding: encoding}}
	p.advance()
	if p.token.kind == tokenEnd {
		p.notStrict("the text holds no value")
		return p.doc, nil
	}
	p.doc.Root = p.value(0)
	switch {
	case p.err != nil:
		return nil, p.err
	case p.doc.Root == nil:
		p.problem("expected a value")
	case p.token.kind != tokenEnd:
		p.problem("text after the end of the top-level value is ignored")
	}
	return p.doc, nil
}

func (p *parser) here(message string) *tree.Problem {
	return &tree.Problem{Offset: p.token.start, Line: p.token.line, Message: message}
}

func (p *parser) notStrict(message string) {
	if p.doc.NotStrict == nil {
		p.doc.NotStrict = p.here(message)
	}
}

func (p *parser) ambiguous(message string) {
	if p.doc.Ambiguous == nil {
		p.doc.Ambiguous = p.here(message)
	}
}

func (p *parser) problem(message string) {
	p.notStrict(message)
	problems := p.doc.Problems
	repeated := len(problems) > 0 && problems[len(problems)-1].Offset == p.token.start
	if !repeated && len(problems) < maxProblems {
		p.doc.Problems = append(problems, *p.here(message))
	}
}

// refuse ends the parse: every loop stops at the end of the text.
func (p *parser) refuse(err error) {
	p.err = err
	p.scanner.pos = len(p.scanner.text)
	p.advance()
}

func (p *parser) advance() {
	for {
		p.token = p.scanner.next()
		if p.token.fault != "" {
			p.problem(p.token.fault)
			p.doc.Truncated = p.doc.Truncated || p.token.cut
		}
		switch p.token.kind {
		case tokenSpace, tokenLineBreak, tokenGarbage:
		case tokenOddSpace:
			p.notStrict("plain JSON does not allow this kind of space")
		case tokenLineComment, tokenBlockComment:
			p.notStrict("plain JSON does not allow comments")
			rest := p.scanner.text[p.token.end:]
			if p.token.kind == tokenLineComment && rest != "" && rest[0] != '\n' && rest[0] != '\r' {
				p.ambiguous("U+2028 or U+2029 ends this comment for some programs and not for others")
			}
		default:
			return
		}
	}
}

// skipEntry reports a problem and drops tokens up to the next comma or closer,
// however deeply that is nested.
func (p *parser) skipEntry(message string, closer tokenKind) {
	p.problem(message)
	for p.token.kind != tokenComma && p.token.kind != closer && p.token.kind != tokenEnd {
		p.advance()
	}
}

var kindOfToken = [tokenGarbage + 1]tree.Kind{
	tokenOpenBrace: tree.Object, tokenOpenBracket: tree.Array,
	tokenString: tree.String, tokenNumber: tree.Number, tokenBool: tree.Bool, tokenNull: tree.Null,
}

// value returns nil, and consumes nothing, if no value starts here.
func (p *parser) value(depth int) *tree.Node {
	kind := kindOfToken[p.token.kind]
	if kind == tree.Missing {
		return nil
	}
	n := &tree.Node{
		Kind: kind, Form: tree.Inline, Text: p.token.value,
		Span: tree.Span{Start: p.token.start, End: p.token.end}, Begin: p.token.start, ValueLine: p.token.line,
	}
	p.values++
	switch {
	case p.values > MaxValues:
		p.refuse(ErrTooLarge)
	case n.IsScalar():
		p.advance()
	case depth == MaxDepth:
		p.refuse(ErrTooDeep)
	case n.IsObject():
		p.entries(n, tokenCloseBrace, func() { p.member(n, depth+1) })
	default:
		p.entries(n, tokenCloseBracket, func() { p.item(n, depth+1) })
	}
	return n
}

const trailingComma = "plain JSON does not allow a trailing comma"

func (p *parser) entries(container *tree.Node, closer tokenKind, entry func()) {
	p.advance()
	for first := true; p.token.kind != closer && p.token.kind != tokenEnd; first = false {
		if p.token.kind == tokenComma {
			if first {
				p.problem("expected a value before the comma")
			}
			comma := p.token
			p.advance()
			if p.token.kind == closer {
				if p.doc.NotStrict == nil {
					p.doc.NotStrict = &tree.Problem{Offset: comma.start, Line: comma.line, Message: trailingComma}
				}
				break
			}
		} else if !first {
			p.problem("expected a comma")
		}
		entry()
	}
	container.End = p.token.end
	if p.token.kind == tokenEnd {
		p.problem("the text ends inside " + container.Kind.String())
		p.doc.Truncated = true
	}
	p.advance()
}

func (p *parser) item(array *tree.Node, depth int) {
	item := p.value(depth)
	if item == nil {
		p.skipEntry("expected a value", tokenCloseBracket)
		return
	}
	array.Add("", item.ValueLine, item)
}

func (p *parser) member(object *tree.Node, depth int) {
	key := p.token
	if key.kind != tokenString {
		p.skipEntry("expected a key in double quotes", tokenCloseBrace)
		return
	}
	if key.value == "__proto__" {
		p.ambiguous("some programs read the members of __proto__ as members of the object around it")
	}
	p.advance()
	if p.token.kind != tokenColon {
		p.skipEntry("expected a colon", tokenCloseBrace)
		return
	}
	p.advance()
	value := p.value(depth)
	if value == nil {
		p.skipEntry("expected a value", tokenCloseBrace)
		return
	}
	value.Begin, value.KeySpan = key.start, tree.Span{Start: key.start, End: key.end}
	object.Add(key.value, key.line, value)
}
