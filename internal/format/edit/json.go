package edit

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"trustwatch/internal/format/jsonc"
	"trustwatch/internal/format/tree"
)

// Set makes value the value at path, creating the objects on the way to it. It
// is laid out like the text around it. Setting what is there changes nothing.
func (d *Document) Set(path tree.Path, value json.RawMessage) error {
	node, err := d.newValue(value)
	if err != nil {
		return err
	}
	return d.set(path, node)
}

// InsertAt puts value into the array at path, before the item at index. A
// missing array is created.
func (d *Document) InsertAt(path tree.Path, index int, value json.RawMessage) error {
	node, err := d.newValue(value)
	if err != nil {
		return err
	}
	array := d.Root.At(path)
	switch {
	case array != nil && !array.IsList():
		return fmt.Errorf("%s is %s, not an array", path, array.Kind)
	case index < 0 || index > len(array.Elements()):
		return fmt.Errorf("%s has no position %d", path, index)
	case array == nil:
		array = tree.NewList()
		array.Add("", 0, node)
		return d.set(path, array)
	}
	return d.add(array, index, node)
}

// Append adds value to the end of the array at path. A missing array is created.
func (d *Document) Append(path tree.Path, value json.RawMessage) error {
	return d.InsertAt(path, len(d.Root.At(path).Elements()), value)
}

// Delete removes the item at path, or the member with all its duplicates.
// Deleting what is not there changes nothing.
func (d *Document) Delete(path tree.Path) error {
	edited := d.Copy()
	for n := edited.Root.At(path); n != nil; n = edited.Root.At(path) {
		if err := edited.Remove(n); err != nil {
			return err
		}
		if n.Parent.IsList() {
			break
		}
	}
	*d = *edited
	return nil
}

func (d *Document) newValue(value json.RawMessage) (*tree.Node, error) {
	if d.Syntax != JSON {
		return nil, errors.New("only JSON can be edited by path")
	}
	parsed, err := jsonc.Parse(value)
	if err != nil {
		return nil, err
	}
	if !parsed.Strict() {
		return nil, fmt.Errorf("the new value is not JSON: %w", parsed.NotStrict)
	}
	return parsed.Root, nil
}

func (d *Document) set(path tree.Path, value *tree.Node) error {
	if old := d.Root.At(path); old != nil {
		if bytes.Equal(old.CanonicalJSON(), value.CanonicalJSON()) {
			return nil
		}
		return d.reparse(d.overwrite(old, value))
	}
	if len(path) == 0 {
		return d.reparse(d.firstValue(value))
	}
	parentPath, key := path[:len(path)-1], path[len(path)-1]
	switch parent := d.Root.At(parentPath); parent.Type() {
	case tree.Missing:
		object := tree.NewObject()
		object.Add(key, 0, value)
		return d.set(parentPath, object)
	case tree.Object:
		value.Key = key
		return d.add(parent, len(parent.Children), value)
	default:
		return fmt.Errorf("%s is %s, not an object", parentPath, parent.Kind)
	}
}

func (d *Document) add(container *tree.Node, index int, value *tree.Node) error {
	want := outcome{container, slices.Insert(slices.Clone(container.Children), index, value)}
	return d.commit(want, d.insertInBrackets(container, index, func(l tree.Layout, indent string) string {
		var key []byte
		if container.IsObject() {
			key = append(tree.Quote(value.Key), ":"+l.Space...)
		}
		return string(l.Append(key, value, indent))
	}))
}

// firstValue adds a value to a text that holds at most comments.
func (d *Document) firstValue(value *tree.Node) splice {
	l := d.Layout()
	text := string(l.Append(nil, value, "")) + l.Newline
	if _, first := d.indentAt(len(d.Text)); !first {
		text = l.Newline + text
	}
	return insertAt(len(d.Text), text)
}

func (d *Document) overwrite(old, value *tree.Node) splice {
	l := d.Layout()
	if len(old.Children) > 0 && !strings.ContainsAny(d.Source(old), "\r\n") {
		l = l.OneLine()
	}
	indent, _ := d.indentAt(old.Start)
	return splice{old.Start, old.End, string(l.Append(nil, value, indent))}
}

// reparse makes splices whose only check is that the text still parses.
func (d *Document) reparse(splices ...splice) error {
	text := d.spliced(splices)
	root, err := d.parse(text)
	if err != nil {
		return ErrLayout
	}
	d.Text, d.Root = text, root
	return nil
}
