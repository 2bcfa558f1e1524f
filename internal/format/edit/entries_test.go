package edit

import (
	"strings"
	"testing"

	"trustwatch/internal/format/tree"
)

var openers = []func([]byte) (*Document, error){JSON: OpenJSON, TOML: OpenTOML, YAML: OpenYAML}

var removals = []struct {
	syntax              Syntax
	before, path, after string
}{
	{JSON, "{\n  \"a\": [1], // why\n  \"b\": 2\n}", "a", "{\n  // why\n  \"b\": 2\n}"},
	{TOML, "a = 1 # why\nb = 2\n", "a", "# why\nb = 2\n"},
	{TOML, "a.b = 1\nc = 2\na.d = '#'", "a", "c = 2"},
	{TOML, "a = [\n  [1], # one\n  {b = 1979-05-27},\n]\n", "a 1", "a = [\n  [1], # one\n]\n"},
	{TOML, "[a]\nb = 1\n\n[c]\n\n[ a.d ]\ne = '''\n[f]\n'''\n", "a", "\n[c]\n"},
	{TOML, "[[a]]\nb = 1\n\n[[a]]\nb = 2\n[a.c]\nd = 3\n", "a 1", "[[a]]\nb = 1\n"},
	{YAML, "---\na: 1 # why\nb: 2\n", "a", "---\n# why\nb: 2\n"},
	{YAML, "a: # list\n- é\nb:\n", "a 0", "a: [] # list\nb:\n"},
	{YAML, "- a: 1\n  b: 'it''s'\n", "0 a", "- b: 'it''s'\n"},
	{YAML, "- a: 1\n- b\n", "0 a", "- {}\n- b\n"},
	{YAML, "a: >-\n  x\n\n  # y\n# z\nb: one\n  two\n", "a", "# z\nb: one\n  two\n"},
	{YAML, "a: [x, \"y\\\"\", {z: 1}]\n", "a 1", "a: [x, {z: 1}]\n"},
}

func TestRemoveAndInsertAgain(t *testing.T) {
	for _, c := range removals {
		for _, newline := range []string{"\n", "\r\n"} {
			saved := strings.NewReplacer("\n", newline)
			original, err := openers[c.syntax]([]byte(saved.Replace(c.before)))
			if err != nil {
				t.Fatalf("%q: %v", c.before, err)
			}
			doc, n := original.Copy(), original.Root.At(strings.Fields(c.path))
			if err := doc.Remove(n); err != nil || doc.Text != saved.Replace(c.after) {
				t.Errorf("%q: got %q (%v), want %q", c.before, doc.Text, err, c.after)
			}
			if err := insertAgain(doc, original, n); err != nil || Outline(doc.Root) != Outline(original.Root) {
				t.Errorf("%q: inserting again gave %q (%v)", c.before, doc.Text, err)
			}
		}
	}
}

func insertAgain(doc, original *Document, n *tree.Node) error {
	var after *tree.Node
	if i := n.Index(); i > 0 {
		after = doc.Root.Twin(n.Parent.Children[i-1])
	}
	return doc.Insert(doc.Root.Twin(n.Parent), after, original, n)
}

func TestIntricateYAMLIsNotOpened(t *testing.T) {
	for _, text := range []string{"a: &x 1\nb: *x\n", "a: !!str 1\n", "? [a]\n: 1\n", "a: 1\n---\nb: 2\n", "a: 1\rb: 2"} {
		if _, err := OpenYAML([]byte(text)); err == nil {
			t.Errorf("%q was opened", text)
		}
	}
}

// FuzzEntries checks that an edit either fails and changes nothing, or leaves a text that reads as its tree.
func FuzzEntries(f *testing.F) {
	for _, c := range removals {
		for pick := range uint8(3) {
			f.Add(uint8(c.syntax), c.before, pick)
		}
	}
	f.Fuzz(func(t *testing.T, syntax uint8, text string, pick uint8) {
		open := openers[int(syntax)%len(openers)]
		original, err := open([]byte(text))
		if err != nil {
			return
		}
		var nodes []*tree.Node
		original.Root.Walk(func(n *tree.Node) { nodes = append(nodes, n.Children...) })
		if len(nodes) == 0 {
			return
		}
		n := nodes[int(pick)%len(nodes)]
		for name, change := range map[string]edit{
			"Remove":       func(d *Document) error { return d.Remove(n) },
			"RemoveHolder": func(d *Document) error { return d.RemoveHolder(n, n.Children...) },
			"Replace":      func(d *Document) error { return d.Replace(n, original, n) },
			"Insert":       func(d *Document) error { return d.Insert(n.Parent, n, original, n) },
		} {
			doc := original.Copy()
			if change(doc) != nil && doc.Text != original.Text {
				t.Fatalf("a failed %s changed %q to %q", name, text, doc.Text)
			}
			if again, err := open(doc.Bytes()); err != nil || Outline(again.Root) != Outline(doc.Root) {
				t.Fatalf("%s turned %q into %q: %v", name, text, doc.Text, err)
			}
		}
	})
}
