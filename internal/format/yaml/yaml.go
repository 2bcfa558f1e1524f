// Package yaml reads YAML into the tree that package jsonc uses, with
// aliases and merge keys resolved.
package yaml

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"trustwatch/internal/format/jsonc"
	"trustwatch/internal/text/lazy"
)

// The limits past which Parse refuses a text.
const (
	MaxSize  = 4 << 20 // bytes, both as written and with aliases spelled out
	MaxDepth = 200
)

// The errors of Parse, besides a jsonc.Problem.
var (
	ErrTooLarge = fmt.Errorf("YAML is larger than %d MiB, counting what its aliases repeat", MaxSize>>20)
	ErrTooDeep  = fmt.Errorf("YAML is nested more than %d levels deep", MaxDepth)
)

// valueCost is what one value counts for against MaxSize, besides its text.
const valueCost = 8

var errorLine = lazy.Regexp(`^yaml: (?:line (\d+): )?`)

// Parse reads data, and returns nil if it holds no value. Later documents add
// their keys to the first. Nodes have a Line but no offsets, and duplicate keys
// are all kept. A syntax error is a jsonc.Problem.
func Parse(data []byte) (*jsonc.Node, error) {
	if len(data) > MaxSize {
		return nil, ErrTooLarge
	}
	var root *jsonc.Node
	c := converter{budget: MaxSize}
	for decoder := yaml.NewDecoder(bytes.NewReader(data)); ; {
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
			case root.Type() == jsonc.Object:
				root.Members = append(root.Members, node.Members...)
			case root == nil && node.Kind != jsonc.Null:
				root = node
			}
		}
	}
}

func problem(err error) error {
	p := jsonc.Problem{Line: 1, Message: err.Error()}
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

func (c *converter) convert(source *yaml.Node, depth int) (*jsonc.Node, error) {
	if depth > MaxDepth {
		return nil, ErrTooDeep
	}
	if c.budget -= valueCost + len(source.Value); c.budget < 0 {
		return nil, ErrTooLarge
	}
	switch source.Kind {
	case yaml.AliasNode:
		return c.convert(source.Alias, depth+1)
	case yaml.MappingNode:
		return c.mapping(source, depth)
	case yaml.SequenceNode:
		list := &jsonc.Node{Kind: jsonc.Array, Line: source.Line}
		for _, child := range source.Content {
			item, err := c.convert(child, depth+1)
			if err != nil {
				return nil, err
			}
			list.Items = append(list.Items, item)
		}
		return list, nil
	}
	return scalar(source), nil
}

func scalar(source *yaml.Node) *jsonc.Node {
	node := &jsonc.Node{Kind: jsonc.String, Text: source.Value, Line: source.Line}
	switch source.ShortTag() {
	case "!!null":
		node.Kind, node.Text = jsonc.Null, "null"
	case "!!bool":
		node.Kind, node.Text = jsonc.Bool, strings.ToLower(source.Value)
	case "!!int", "!!float":
		node.Kind = jsonc.Number
	case "!!binary":
		_ = source.Decode(&node.Text) // text that is not base64 stays as written
	}
	return node
}

func (c *converter) mapping(source *yaml.Node, depth int) (*jsonc.Node, error) {
	object := &jsonc.Node{Kind: jsonc.Object, Line: source.Line}
	present := map[string]bool{}
	var merged []*jsonc.Node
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
			merged = append(append(merged, value), value.Items...)
			continue
		}
		present[key.Text] = true
		object.Members = append(object.Members, jsonc.Member{Key: key.Text, Line: source.Content[i].Line, Value: value})
	}
	for _, defaults := range merged {
		for _, member := range defaults.Members {
			if !present[member.Key] {
				present[member.Key] = true
				object.Members = append(object.Members, member)
			}
		}
	}
	return object, nil
}
