package document

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"trustwatch/internal/format/shell"
	"trustwatch/internal/format/tree"
)

// readShell lists a script's top-level statements, without comments or layout.
// A script that cannot be parsed is listed line by line.
func readShell(text string) *tree.Node {
	parsed, err := shell.Parse(text)
	if err != nil {
		return readLines(text)
	}
	list, printer := tree.NewList(), syntax.NewPrinter(syntax.Indent(2))
	for _, statement := range parsed {
		var printed strings.Builder
		if printer.Print(&printed, statement) != nil {
			return readLines(text)
		}
		list.Add("", int(statement.Pos().Line()), tree.Scalar(printed.String()))
	}
	return list
}

// readStarlark lists top-level statements without comments or spaces, and with
// plain strings in double quotes.
func readStarlark(text string) *tree.Node {
	list := tree.NewList()
	var statement strings.Builder
	line, first, depth := 1, 1, 0
	finish := func() {
		if statement.Len() > 0 {
			list.Add("", first, tree.Scalar(strings.NewReplacer(",)", ")", ",]", "]").Replace(statement.String())))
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
