package jsonc

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
)

// Edits change the document in place and parse it again, so nodes taken from
// it earlier are stale. A new value is laid out like the text around it. An
// edit that fails changes nothing, and a text with Problems is never edited.

// Set makes value the value at path, creating the objects on the way to it.
// Setting the value that is already there changes nothing.
func (d *Document) Set(path Path, value json.RawMessage) error {
	node, err := d.prepare(value)
	if err != nil {
		return err
	}
	return d.set(path, node)
}

// Insert puts value into the array at path, before the item at index. A missing
// array is created.
func (d *Document) Insert(path Path, index int, value json.RawMessage) error {
	node, err := d.prepare(value)
	if err != nil {
		return err
	}
	array := d.Root.Get(path...)
	switch {
	case array != nil && array.Kind != Array:
		return fmt.Errorf("%s is %s, not an array", path, array.Kind)
	case index < 0 || index > len(array.Elements()):
		return fmt.Errorf("%s has no position %d", path, index)
	case array == nil:
		return d.set(path, &Node{Kind: Array, Items: []*Node{node}})
	}
	return d.apply(d.insertion(array, index, func(s style, indent string) []byte {
		return s.append(nil, node, indent)
	})...)
}

// Append adds value to the end of the array at path. A missing array is created.
func (d *Document) Append(path Path, value json.RawMessage) error {
	return d.Insert(path, len(d.Root.Get(path...).Elements()), value)
}

// Remove takes out an item, or a member with all its duplicates, and keeps the
// comments around it. Removing what is not there changes nothing.
func (d *Document) Remove(path Path) error {
	if err := d.editable(); err != nil {
		return err
	}
	if len(path) == 0 {
		return errors.New("the top-level value cannot be removed")
	}
	for edited := *d; ; {
		parent := edited.Root.Get(path[:len(path)-1]...)
		index := parent.find(path[len(path)-1])
		if index >= 0 {
			if err := edited.apply(edited.removal(parent, index)...); err != nil {
				return err
			}
		}
		if index < 0 || parent.Kind == Array {
			*d = edited
			return nil
		}
	}
}

func (d *Document) editable() error {
	if len(d.Problems) > 0 {
		return fmt.Errorf("fix the syntax first: %w", d.Problems[0])
	}
	return nil
}

func (d *Document) prepare(value json.RawMessage) (*Node, error) {
	if err := d.editable(); err != nil {
		return nil, err
	}
	parsed, err := parseText(string(value), UTF8)
	if err != nil {
		return nil, err
	}
	if !parsed.Strict() {
		return nil, fmt.Errorf("the new value is not JSON: %w", parsed.NotStrict)
	}
	return parsed.Root, nil
}

func (d *Document) set(path Path, value *Node) error {
	if old := d.Root.Get(path...); old != nil {
		if bytes.Equal(old.Canonical(), value.Canonical()) {
			return nil
		}
		return d.apply(d.replacement(old, value))
	}
	if len(path) == 0 {
		return d.apply(d.firstValue(value))
	}
	parentPath, key := path[:len(path)-1], path[len(path)-1]
	switch parent := d.Root.Get(parentPath...); parent.Type() {
	case Missing:
		return d.set(parentPath, &Node{Kind: Object, Members: []Member{{Key: key, Value: value}}})
	case Object:
		return d.apply(d.insertion(parent, len(parent.Members), func(s style, indent string) []byte {
			return s.appendMember(nil, key, value, indent)
		})...)
	default:
		return fmt.Errorf("%s is %s, not an object", parentPath, parent.Kind)
	}
}

// splice replaces a range of the text.
type splice struct {
	start, end int
	text       string
}

// apply makes splices that are in order and do not overlap.
func (d *Document) apply(splices ...splice) error {
	text := d.Text
	for _, s := range slices.Backward(splices) {
		text = text[:s.start] + s.text + text[s.end:]
	}
	edited, err := Parse(d.Encoding.encode(text))
	if err != nil {
		return err
	}
	if len(edited.Problems) > 0 {
		return fmt.Errorf("the edit would damage the text: %w", edited.Problems[0])
	}
	*d = *edited
	return nil
}
