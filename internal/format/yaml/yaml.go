// Package yaml reads YAML into a tree, with aliases and merge keys resolved.
package yaml

import (
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"trustwatch/internal/format/tree"
	"trustwatch/internal/text/lazy"
)

// The limits past which Parse refuses a text.
const (
	MaxSize  = 4 << 20 // bytes, both as written and with aliases spelled out
	MaxDepth = 200
)

// The errors of Parse, besides a tree.Problem.
var (
	ErrTooLarge = fmt.Errorf("YAML is larger than %d MiB, counting what its aliases repeat", MaxSize>>20)
	ErrTooDeep  = fmt.Errorf("YAML is nested more than %d levels deep", MaxDepth)
)

// valueCost is what one value counts for against MaxSize, besides its text.
const valueCost = 8

var errorLine = lazy.Regexp(`^yaml: (?:line (\d+): )?`)

// Parse reads a text, and returns nil if it holds no value. Later documents add
// their keys to the first. Nodes have lines but no spans, and duplicate keys
// are all kept. A syntax error is a tree.Problem.
func Parse(text string) (*tree.Node, error) {
	if len(text) > MaxSize {
		return nil, ErrTooLarge
	}
	var root *tree.Node
	c := converter{budget: MaxSize}
	for decoder := yaml.NewDecoder(strings.NewReader(text)); ; {
		var document yaml.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			return root, nil
		} else if err != nil {
			return root, problem(err)
		}
		for _, content := range document.Content {
			node, err := c.convert(content, 0)
			switch {
			case err != nil:
				return root, err
			case root.IsObject():
				for _, member := range node.Members() {
					root.Add(member.Key, member.Line, member)
				}
			case root == nil && node.Kind != tree.Null:
				root = node
			}
		}
	}
}

func problem(err error) error {
	p := tree.Problem{Line: 1, Message: err.Error()}
	if strings.Contains(p.Message, "exceeded max depth") {
		return ErrTooDeep
	}
	if found := errorLine().FindStringSubmatch(p.Message); found != nil {
		line, _ := strconv.Atoi(found[1])
		p.Line, p.Message = max(line, 1), p.Message[len(found[0]):]
	}
	return p
}

type converter struct{ budget int }

func (c *converter) convert(source *yaml.Node, depth int) (*tree.Node, error) {
	if depth > MaxDepth {
		return nil, ErrTooDeep
	}
	c.budget -= valueCost + len(source.Value)
	if c.budget < 0 {
		return nil, ErrTooLarge
	}
	switch source.Kind {
	case yaml.AliasNode:
		return c.convert(source.Alias, depth+1)
	case yaml.MappingNode:
		return c.mapping(source, depth)
	case yaml.SequenceNode:
		list := &tree.Node{Kind: tree.Array, ValueLine: source.Line}
		for _, child := range source.Content {
			item, err := c.convert(child, depth+1)
			if err != nil {
				return nil, err
			}
			list.Add("", item.ValueLine, item)
		}
		return list, nil
	}
	return scalar(source), nil
}

func scalar(source *yaml.Node) *tree.Node {
	node := &tree.Node{Kind: tree.String, Text: source.Value, ValueLine: source.Line}
	switch source.ShortTag() {
	case "!!null":
		node.Kind, node.Text = tree.Null, "null"
	case "!!bool":
		node.Kind, node.Text = tree.Bool, strings.ToLower(source.Value)
	case "!!int", "!!float":
		node.Kind = tree.Number
	case "!!binary":
		_ = source.Decode(&node.Text) // text that is not base64 stays as written
	}
	return node
}

func (c *converter) mapping(source *yaml.Node, depth int) (*tree.Node, error) {
	object := &tree.Node{Kind: tree.Object, ValueLine: source.Line}
	present := map[string]bool{}
	var merged []*tree.Node
	for i := 0; i+1 < len(source.Content); i += 2 {
		key, err := c.convert(source.Content[i], depth+1)
		if err != nil {
			return nil, err
		}
		value, err := c.convert(source.Content[i+1], depth+1)
		if err != nil {
			return nil, err
		}
		if source.Content[i].ShortTag() == "!!merge" {
			merged = append(append(merged, value), value.Elements()...)
			continue
		}
		present[key.Text] = true
		object.Add(key.Text, source.Content[i].Line, value)
	}
	for _, defaults := range merged {
		for _, member := range defaults.Members() {
			if !present[member.Key] {
				present[member.Key] = true
				object.Add(member.Key, member.Line, member)
			}
		}
	}
	return object, nil
}
