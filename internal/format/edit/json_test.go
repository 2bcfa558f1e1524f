package edit

import (
	"encoding/json"
	"strings"
	"testing"

	"trustwatch/internal/format/textfile"
	"trustwatch/internal/format/tree"
)

func mustParse(t testing.TB, text string) *Document {
	t.Helper()
	doc, err := OpenJSON([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return doc
}

type edit func(*Document) error

func set(path, value string) edit {
	return func(d *Document) error { return d.Set(strings.Fields(path), json.RawMessage(value)) }
}

func insert(path string, index int, value string) edit {
	return func(d *Document) error { return d.InsertAt(strings.Fields(path), index, json.RawMessage(value)) }
}

func appendTo(path, value string) edit {
	return func(d *Document) error { return d.Append(strings.Fields(path), json.RawMessage(value)) }
}

func remove(path string) edit {
	return func(d *Document) error { return d.Delete(strings.Fields(path)) }
}

func TestEdits(t *testing.T) {
	for _, c := range []struct {
		name, before string
		edit         edit
		after        string
		undo         edit
	}{
		{"empty file", "", set("a b", "1"), "{\n  \"a\": {\n    \"b\": 1\n  }\n}\n", nil},
		{"only a comment", "// mine", set("a", "1"), "// mine\n{\n  \"a\": 1\n}\n", nil},
		{"empty object", "{}\n", appendTo("a", `"x\u0026y"`), "{\n  \"a\": [\n    \"x&y\"\n  ]\n}\n", remove("a")},
		{"comment in an empty object", "{\n  // none\n}", set("a", "1"), "{\n  // none\n  \"a\": 1\n}", remove("a")},
		{"tabs, CRLF and a mark", "\uFEFF{\r\n\t\"a\": 1 // one\r\n}\r\n", set("b", "[2]"),
			"\uFEFF{\r\n\t\"a\": 1, // one\r\n\t\"b\": [\r\n\t\t2\r\n\t]\r\n}\r\n", remove("b")},
		{"trailing comma", "[\n    1,\n]", appendTo("", "2"), "[\n    1,\n    2,\n]", remove("1")},
		{"minified", `{"a":[1]}`, set("b", `{"c": [1, 2]}`), `{"a":[1],"b":{"c":[1,2]}}`, remove("b")},
		{"array on one line", "{\n  \"a\": [ 1 ]\n}", appendTo("a", "2"), "{\n  \"a\": [ 1, 2 ]\n}", remove("a 1")},
		{"front of one line", `["b"]`, insert("", 0, `"a"`), `["a", "b"]`, remove("0")},
		{"comments stay with their items", "[\n  1, // one\n  // three\n  3\n]", insert("", 1, "2"),
			"[\n  1, // one\n  2,\n  // three\n  3\n]", remove("1")},
		{"last duplicate", `{"a": 1, "a": 2}`, set("a", "3"), `{"a": 1, "a": 3}`, set("a", "2")},
		{"same value", `{"a": [ 1.0 /* x */ ]}`, set("a", "[1]"), `{"a": [ 1.0 /* x */ ]}`, nil},
		{"every duplicate removed", `{"a": 1, "b": 2, "a": 3}`, remove("a"), `{"b": 2}`, nil},
		{
			"comment outlives its member",
			"{\n  \"a\": 1, // why\n  \"b\": 2\n}",
			remove("a"),
			"{\n  // why\n  \"b\": 2\n}",
			nil,
		},
		{"nothing to remove", `{"a": 1}`, remove("b c"), `{"a": 1}`, nil},
	} {
		for _, encoding := range []textfile.Encoding{{}, {Charset: textfile.UTF16LE}, {Charset: textfile.UTF16BE}} {
			if c.before == "" && encoding.Wide() {
				continue
			}
			t.Run(c.name, func(t *testing.T) {
				doc := mustParse(t, string(encoding.Encode(c.before)))
				check := func(e edit, want string) {
					t.Helper()
					if err := e(doc); err != nil {
						t.Fatal(err)
					}
					if string(doc.Bytes()) != string(encoding.Encode(want)) {
						t.Fatalf("got\n%q\nwant\n%q", doc.Text, want)
					}
				}
				check(c.edit, c.after)
				if c.undo != nil {
					check(c.undo, c.before)
				}
			})
		}
	}
}

func TestRefusedEditsChangeNothing(t *testing.T) {
	for _, c := range []struct {
		text string
		edit edit
		want string
	}{
		{"{\n\"a\": 1\n\"b\": 2}", set("c", "1"), "line 3: expected a comma"},
		{`{"a": 1`, remove("a"), "ends inside an object"},
		{`{"a": 1}`, set("a b", "1"), `"a" is a number, not an object`},
		{`{"a": {}}`, appendTo("a", "1"), `"a" is an object, not an array`},
		{`[1]`, insert("", 2, "1"), "no position 2"},
		{`{}`, set("a", "{oops}"), "not JSON"},
		{`{}`, remove(""), "cannot be removed"},
	} {
		after := c.text
		doc, err := OpenJSON([]byte(c.text))
		if err == nil {
			err = c.edit(doc)
			after = doc.Text
		}
		if err == nil || !strings.Contains(err.Error(), c.want) || after != c.text {
			t.Errorf("%q: got %v and %q, want an error with %q", c.text, err, after, c.want)
		}
	}
}

func FuzzSetAndDelete(f *testing.F) {
	for _, text := range []string{
		`{}`, `{"a": 1,}`, "{// hidden\r\"a\": 1}", "\uFEFF{\"a\":\u00a01}", `{"a": 1, "a": 2}`,
	} {
		f.Add([]byte(text))
		f.Add(textfile.Encoding{Charset: textfile.UTF16LE, Marked: true}.Encode(text))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		doc, err := OpenJSON(data)
		if err != nil || !doc.Root.IsObject() || doc.Root.Get("added") != nil {
			return
		}
		before := string(doc.Root.JSON())
		if err := set("added", "[1]")(doc); err != nil {
			t.Fatalf("%q: %v", data, err)
		}
		doc = mustParse(t, string(doc.Bytes()))
		if doc.Root.At(tree.Path{"added", "0"}) == nil || remove("added")(doc) != nil ||
			string(doc.Root.JSON()) != before {
			t.Fatalf("adding a key to %q and removing it gave %q", data, doc.Text)
		}
	})
}
