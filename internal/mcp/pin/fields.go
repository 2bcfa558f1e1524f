package pin

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"trustwatch/internal/format/jsonc"
	"trustwatch/internal/format/tree"
	"trustwatch/internal/text/lazy"
)

// Field is one leaf of a definition.
type Field struct {
	Path  string // such as inputSchema.properties.query.description
	Value *tree.Node
}

// maxPath keeps one long key from being repeated for every leaf beneath it.
const maxPath = 200

// Fields takes a canonical definition apart. The leaf at the top, which is all
// that instructions have, is named root.
func Fields(canonical json.RawMessage, root string) []Field {
	doc, err := jsonc.Parse(canonical)
	if err != nil || doc.Root == nil {
		return nil
	}
	if len(doc.Root.Members()) > 0 {
		root = ""
	}
	return appendFields(nil, root, doc.Root)
}

var plainKey = lazy.Regexp(`^[\w$-]+$`)

func appendFields(fields []Field, path string, node *tree.Node) []Field {
	if len(node.Children) == 0 || len(path) > maxPath {
		return append(fields, Field{path, node})
	}
	for i, item := range node.Elements() {
		fields = appendFields(fields, fmt.Sprintf("%s[%d]", path, i), item)
	}
	for _, member := range node.Members() {
		key := member.Key
		if !plainKey().MatchString(key) {
			key = string(tree.Quote(key))
		}
		fields = appendFields(fields, strings.TrimPrefix(path+"."+key, "."), member)
	}
	return fields
}

// Render writes a field a line, so that a line diff of two renderings is a
// field-by-field diff. Definitions that differ never render alike.
func Render(fields []Field) []byte {
	var out []byte
	for _, field := range fields {
		text, _ := field.Value.AsString()
		if !strings.Contains(text, "\n") {
			out = fmt.Appendf(out, "%s: %s\n", field.Path, field.Value.CanonicalJSON())
			continue
		}
		out = fmt.Appendf(out, "%s:\n", field.Path)
		for line := range strings.Lines(text) {
			out = fmt.Appendf(out, "    %s\n", tree.Quote(line))
		}
	}
	return out
}

// Differing returns the paths of the fields that were changed, added or removed.
func Differing(before, after []Field) []string {
	old := map[string]string{}
	for _, field := range before {
		old[field.Path] = string(field.Value.CanonicalJSON())
	}
	var paths []string
	for _, field := range after {
		if old[field.Path] != string(field.Value.CanonicalJSON()) {
			paths = append(paths, field.Path)
		}
		delete(old, field.Path)
	}
	for path := range old {
		paths = append(paths, path)
	}
	slices.Sort(paths)
	return paths
}
