package document

import (
	"bytes"
	"crypto/sha256"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"strings"

	"trustwatch/internal/format/tree"
	"trustwatch/internal/handoff/pathset"
	"trustwatch/internal/text/lazy"
)

// textKey holds the text of an element that also has attributes or children.
const textKey = "#text"

// readXML makes attributes and child elements into keys. JetBrains' settings,
// <option name="A" value="b"/> and <component name="A">, go under their name.
func readXML(text string) Document {
	decoder := xml.NewDecoder(strings.NewReader(strings.ToValidUTF8(text, "\uFFFD")))
	decoder.Entity = xml.HTMLEntity
	decoder.CharsetReader = func(_ string, input io.Reader) (io.Reader, error) { return input, nil }
	doc := Document{Root: tree.NewObject()}
	current := doc.Root
	texts := [][]byte{nil} // of each open element
	for {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return doc
		} else if err != nil {
			doc.Err, doc.Malformed, doc.Incomplete = err, true, true
			return doc
		}
		line, _ := decoder.InputPos()
		switch token := token.(type) {
		case xml.StartElement:
			texts = append(texts, nil)
			if len(texts) > maxDepth {
				doc.Err = errTooDeep
				return doc
			}
			current = openElement(current, token, line)
		case xml.CharData:
			texts[len(texts)-1] = append(texts[len(texts)-1], token...)
		case xml.EndElement:
			closeElement(current, string(bytes.TrimSpace(texts[len(texts)-1])))
			current, texts = current.Parent, texts[:len(texts)-1]
		case xml.Directive:
			if bytes.Contains(token, []byte("<!ENTITY")) || bytes.Contains(token, []byte("<!ATTLIST")) {
				doc.Err = errors.New("it declares XML entities or default attributes")
				return doc
			}
		}
	}
}

func openElement(parent *tree.Node, start xml.StartElement, line int) *tree.Node {
	element, key := tree.NewObject(), start.Name.Local
	named := key == "option" || key == "component" || key == "property" || key == "env"
	for _, attribute := range start.Attr {
		if named && attribute.Name.Local == "name" {
			key = attribute.Value
		} else {
			element.Add(attribute.Name.Local, line, tree.Scalar(attribute.Value))
		}
	}
	return parent.Add(key, line, element)
}

func closeElement(element *tree.Node, text string) {
	switch children := element.Children; {
	case len(children) == 0:
		element.Kind, element.Text = tree.String, text
	case text != "":
		element.Add(textKey, element.Line, tree.Scalar(text))
	case len(children) == 1 && children[0].Key == "value" && children[0].IsScalar():
		element.Kind, element.Text, element.Children = tree.String, children[0].Text, nil
	}
}

var printable = lazy.Regexp(`[ -~]{4,}`)

// readPlist reads a property list in XML. Any other kind becomes one value: the
// strings in it, and its digest.
func readPlist(data []byte) Document {
	doc := decoded(readXML)(data)
	doc.Root.FoldKeys(pathset.Fold)
	if top := doc.Root.Get("plist", "dict"); doc.Err == nil && top != nil {
		return Document{Root: fromPlist(top)}
	}
	words := printable().FindAllString(string(data), -1)
	return Document{
		Root:       tree.Scalar(fmt.Sprintf("%s (sha256 %x)", strings.Join(words, " "), sha256.Sum256(data))),
		Incomplete: doc.Incomplete && bytes.HasPrefix(data, []byte("<")),
	}
}

func fromPlist(element *tree.Node) *tree.Node {
	switch element.Key {
	case "dict":
		object, key := tree.NewObject(), ""
		for _, child := range element.Children {
			if child.Key == "key" {
				key = child.Text
			} else {
				object.Add(key, child.Line, fromPlist(child))
			}
		}
		return object
	case "array":
		list := tree.NewList()
		for _, child := range element.Children {
			list.Add("", child.Line, fromPlist(child))
		}
		return list
	case "true", "false":
		return &tree.Node{Kind: tree.Bool, Text: element.Key}
	}
	return tree.Scalar(element.Text + element.Get(textKey).Value())
}
