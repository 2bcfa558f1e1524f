package document

import (
	"strings"

	"trustwatch/internal/format/tree"
	"trustwatch/internal/text/lazy"
)

var (
	frontMatter   = lazy.Regexp(`(?s)\A\s*---[ \t]*\n(.*?)\n?---[ \t]*(\n|\z)`)
	topLevelKey   = lazy.Regexp(`(?m)^[\w"'][^:\n]*:`)
	inlineCommand = lazy.Regexp("(?s)```!\\s*(.*?)\\s*```|(?:^|\\s)!`([^`]+)`")
)

// readMarkdown returns the front matter's keys, and under "!" the commands that
// a host runs to fill in the text.
func readMarkdown(text string) Document {
	doc := Document{Root: tree.NewObject()}
	if at := frontMatter().FindStringSubmatchIndex(text); at != nil {
		doc = readFrontMatter(strings.Repeat("\n", strings.Count(text[:at[2]], "\n")) + text[at[2]:at[3]])
	}
	commands := doc.Root.Add("!", 1, tree.NewList())
	line, counted := 1, 0
	for _, at := range inlineCommand().FindAllStringSubmatchIndex(text, -1) {
		start, end := max(at[2], at[4]), max(at[3], at[5])
		line, counted = line+strings.Count(text[counted:start], "\n"), start
		commands.Add("", line, tree.Scalar(text[start:end]))
	}
	return doc
}

// maxFrontMatterKeys bounds the second, key by key, reading.
const maxFrontMatterKeys = 100

// readFrontMatter forgives what hosts do: a value such as "Review: carefully",
// which is not YAML, is plain text.
func readFrontMatter(text string) Document {
	whole := readYAML([]byte(text))
	if !whole.Root.IsObject() {
		whole.Root = tree.NewObject()
	}
	starts := topLevelKey().FindAllStringIndex(text, maxFrontMatterKeys)
	if !whole.Malformed || len(starts) == 0 || len(starts) == maxFrontMatterKeys {
		return whole
	}
	doc := Document{Root: tree.NewObject()}
	for i, at := range starts {
		end := len(text)
		if i+1 < len(starts) {
			end = starts[i+1][0]
		}
		before := strings.Count(text[:at[0]], "\n")
		part := readYAML([]byte(strings.Repeat("\n", before) + text[at[0]:end]))
		key, value := unquote(text[at[0]:at[1]-1]), text[at[1]:end]
		if part.Err == nil {
			for _, child := range part.Root.Children {
				doc.Root.Add(child.Key, child.Line, child)
			}
			continue
		}
		if name := strings.ToLower(key); name == "hooks" || strings.HasPrefix(name, "mcp") {
			doc.Err, doc.Malformed = part.Err, part.Malformed // plain text cannot stand for these
		}
		doc.Root.Add(key, before+1, tree.Scalar(strings.TrimSpace(value)))
	}
	return doc
}
