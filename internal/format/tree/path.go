package tree

import (
	"slices"
	"strconv"
	"strings"
)

// Path leads from a node to one inside it. A step into a list is a decimal index.
type Path []string

// Key returns a copy of the path with one more key.
func (p Path) Key(key string) Path { return append(slices.Clip(p), key) }

// Index returns a copy of the path with one more list index.
func (p Path) Index(i int) Path { return p.Key(strconv.Itoa(i)) }

func (p Path) String() string {
	if len(p) == 0 {
		return "the top level"
	}
	return strconv.Quote(strings.Join(p, "."))
}

// At follows a path, and returns nil if nothing is there.
func (n *Node) At(path Path) *Node {
	for _, step := range path {
		i, err := strconv.Atoi(step)
		if err == nil && i >= 0 && i < len(n.Elements()) {
			n = n.Children[i]
		} else {
			n = n.Get(step)
		}
	}
	return n
}

// Keys returns the keys that lead from the root to the node, without list positions.
func (n *Node) Keys() []string {
	var keys []string
	for ; n.Parent != nil; n = n.Parent {
		if n.Parent.IsObject() {
			keys = append(keys, n.Key)
		}
	}
	slices.Reverse(keys)
	return keys
}

// Index returns the node's position among its parent's children.
func (n *Node) Index() int { return slices.Index(n.Parent.Children, n) }

// Twin returns the node below the root n that stands where other stands in
// another parse of the text, or nil. Changes to what follows other do not matter.
func (n *Node) Twin(other *Node) *Node {
	if other == nil {
		return nil
	}
	if other.Parent == nil {
		return n
	}
	parent := n.Twin(other.Parent)
	if parent == nil {
		return nil
	}
	twins := parent.Under(other.Key)
	if i := slices.Index(other.Parent.Under(other.Key), other); i >= 0 && i < len(twins) {
		return twins[i]
	}
	return nil
}

// Under returns every child with exactly this key. A list's items are all under "".
func (n *Node) Under(key string) []*Node {
	var found []*Node
	for _, child := range n.Children {
		if child.Key == key {
			found = append(found, child)
		}
	}
	return found
}
