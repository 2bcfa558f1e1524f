package document

import (
	"testing"

	"trustwatch/internal/format/tree"
)

// FuzzRead gives every reader the same bytes.
func FuzzRead(f *testing.F) {
	for _, sample := range samples {
		f.Add([]byte(sample.text))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		for format := range readers {
			doc := Read(format, data)
			if doc.Root == nil || (doc.Malformed && doc.Err == nil) {
				t.Fatalf("%s: %+v", format, doc)
			}
			doc.Root.Walk(func(n *tree.Node) {
				for _, child := range n.Children {
					if child.Parent != n {
						t.Fatalf("%s: %q has the wrong parent", format, child.Key)
					}
				}
			})
		}
	})
}
