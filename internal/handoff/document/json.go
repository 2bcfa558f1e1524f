package document

import (
	"cmp"
	"strings"

	"trustwatch/internal/format/jsonc"
	"trustwatch/internal/format/tree"
)

func readJSON(data []byte) Document {
	parsed, err := jsonc.Parse(data)
	if err != nil {
		return Document{Root: tree.NewObject(), Err: err}
	}
	doc := Document{Root: cmp.Or(parsed.Root, tree.NewObject()), Incomplete: parsed.Truncated}
	if parsed.Ambiguous != nil {
		doc.Err = parsed.Ambiguous
	} else if len(parsed.Problems) > 0 && !accountsForAll(parsed) {
		doc.Err, doc.Malformed = parsed.Problems[0], true
	}
	doc.Root.Walk(func(n *tree.Node) {
		if n.IsObject() {
			n.Children = n.Distinct()
		}
	})
	return doc
}

// accountsForAll reports whether recovering from errors passed over nothing but
// punctuation and comments. What else it skipped, a laxer host might read.
func accountsForAll(parsed *jsonc.Document) bool {
	if parsed.Root == nil {
		return false
	}
	at, all := 0, true
	pass := func(span tree.Span) {
		all = all && onlyPunctuation(parsed.Text[at:max(at, span.Start)])
		at = max(at, span.End)
	}
	parsed.Root.Walk(func(n *tree.Node) {
		if n.Parent.IsObject() {
			pass(tree.Span{Start: n.Begin, End: endOfString(parsed.Text, n.Begin)})
		}
		if n.IsScalar() {
			pass(n.Span)
		}
	})
	return all && onlyPunctuation(parsed.Text[at:])
}

// endOfString returns the offset after the quoted string that starts at start.
func endOfString(text string, start int) int {
	for i := start + 1; i < len(text); i++ {
		switch text[i] {
		case '\\':
			i++
		case text[start]:
			return i + 1
		}
	}
	return len(text)
}

func onlyPunctuation(text string) bool {
	for {
		text = strings.TrimLeft(text, "{}[],: \t\r\n\uFEFF\u00A0")
		switch {
		case strings.HasPrefix(text, "//"):
			text = strings.TrimLeftFunc(text, func(r rune) bool { return r != '\n' && r != '\r' })
		case strings.HasPrefix(text, "/*"):
			_, text, _ = strings.Cut(text[len("/*"):], "*/")
		default:
			return text == ""
		}
	}
}

// readDottedJSON reads settings in which {"a.b": 1} means {"a": {"b": 1}}.
func readDottedJSON(data []byte) Document {
	doc := readJSON(data)
	if err := splitKeys(doc.Root); err != nil {
		doc.Err, doc.Malformed = err, false
	}
	return doc
}

// splitKeys works where VS Code does: at the top, in a workspace file's
// "settings", and in the block of a "[language]".
func splitKeys(settings *tree.Node) error {
	if !settings.IsObject() {
		return nil
	}
	type slot struct {
		parent *tree.Node
		key    string
	}
	groups := map[slot]*tree.Node{}
	children := settings.Children
	settings.Children = nil
	for _, child := range children {
		if child.Key == "settings" || strings.HasPrefix(child.Key, "[") {
			settings.Add(child.Key, child.Line, child)
			if err := splitKeys(child); err != nil {
				return err
			}
			continue
		}
		if strings.Count(child.Key, ".") > maxDepth {
			return errTooDeep
		}
		parent, keys := settings, strings.Split(child.Key, ".")
		for _, key := range keys[:len(keys)-1] {
			at := slot{parent, key}
			if groups[at] == nil {
				groups[at] = parent.Add(key, child.Line, tree.NewObject())
			}
			parent = groups[at]
		}
		parent.Add(keys[len(keys)-1], child.Line, child)
		if child.IsObject() {
			groups[slot{parent, child.Key}] = child
		}
	}
	return nil
}
