package document

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// The shell parser recurses without a limit, so it is given only modest texts.
const (
	maxShellSize    = 128 << 10
	maxShellNesting = 100
)

// readShell lists a script's top-level statements, without comments or layout.
// A script that neither bash's grammar nor zsh's fits is listed line by line.
func readShell(text string) *Node {
	if len(text) > maxShellSize || nesting(text) > maxShellNesting {
		return readLines(text)
	}
	for _, dialect := range []syntax.LangVariant{syntax.LangBash, syntax.LangZsh} {
		if list, ok := readStatements(text, dialect); ok {
			return list
		}
	}
	return readLines(text)
}

func readStatements(text string, dialect syntax.LangVariant) (list *Node, ok bool) {
	file, err := syntax.NewParser(syntax.Variant(dialect)).Parse(strings.NewReader(text), "")
	if err != nil {
		return nil, false
	}
	list, printer := newList(), syntax.NewPrinter(syntax.Indent(2))
	for _, statement := range file.Stmts {
		var printed strings.Builder
		if printer.Print(&printed, statement) != nil {
			return nil, false
		}
		list.add("", int(statement.Pos().Line()), Scalar(printed.String()))
	}
	return list, true
}

// nesting estimates how deep a script's brackets go.
func nesting(text string) int {
	depth, deepest := 0, 0
	for _, c := range []byte(text) {
		switch c {
		case '(', '{', '[':
			depth++
			deepest = max(deepest, depth)
		case ')', '}', ']':
			depth = max(depth-1, 0)
		}
	}
	return deepest
}

// readStarlark lists top-level statements without comments or spaces, and with
// plain strings in double quotes.
func readStarlark(text string) *Node {
	list := newList()
	var statement strings.Builder
	line, first, depth := 1, 1, 0
	finish := func() {
		if statement.Len() > 0 {
			list.add("", first, Scalar(strings.NewReplacer(",)", ")", ",]", "]").Replace(statement.String())))
		}
		statement.Reset()
	}
	for at := 0; at < len(text); {
		if statement.Len() == 0 {
			first = line
		}
		token := text[at : at+1]
		switch c := text[at]; c {
		case '#':
			token, _, _ = strings.Cut(text[at:], "\n")
		case '"', '\'':
			token = text[at:endOfString(text, at)]
			if inner := strings.Trim(token, `'`); c == '\'' && !strings.ContainsAny(inner, `"\`) {
				statement.WriteString(`"` + inner + `"`)
			} else {
				statement.WriteString(token)
			}
		case '\n', ';':
			if depth == 0 {
				finish()
			}
		case ' ', '\t', '\r':
		default:
			depth = max(depth+strings.Count("([{", token)-strings.Count(")]}", token), 0)
			statement.WriteByte(c)
		}
		line += strings.Count(token, "\n")
		at += len(token)
	}
	finish()
	return list
}
