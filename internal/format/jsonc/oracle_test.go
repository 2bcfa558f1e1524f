package jsonc

import (
	"encoding/json"
	"errors"
	"math"
	"math/rand/v2"
	"os/exec"
	"reflect"
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"

	"trustwatch/e2e/testenv"
	"trustwatch/internal/format/textfile"
	"trustwatch/internal/format/tree"
)

const byteOrderMark = "\uFEFF"

var awkwardTexts = []string{
	``, `// only a comment`, `{"a": 1}`, "\uFEFF{\"a\":\u00a01}", `{"a": 1,}`, `[1,,2]`, `[,]`, `{"a": 1 "b": 2}`,
	`{"a": {"b": 1`,
	"{// hidden\r\"a\": 1}", "{// hidden\u2028\"a\": 1}", `{/* open "a": 1}`, `{"a": 1, "a": 2}`, `{a: 1, "b": 2}`,
	`{'a': 1, "b": 2}`,
	`{"a" 1, "b": 2}`, `{"a":, "b": 2}`, `{"a": 1} {"b": 2}`, `garbage {"a": 1}`, `{"a": [1}, "b": 2}`,
	`{"a": {x: {"y": 1}, "z": 2}, "b": 3}`,
	`["\u0061\ud83d\ude00\ud83d", "\x", "\u12", "\😀"]`, "[\"open\n, \"tab\t\"]",
	`[01, 1., 1e, -, -0, 1.5e+3, 1e999, .5, +1]`, `[truefalse, null/**/true]`,
}

var fragments = []string{
	"{", "}", "[", "]", ":", ",", ",", `"a"`, `"b":`, `"c": 1`, `"`, `\`, `\u00`, "1", "-", ".", "e", "true", "null", "x",
	"/", "//", "/*", "*/", " ", "\n", "\r", "\u2028", "\u00a0", "\u0085", "\uFEFF", "\x00", "é",
}

// reading is what a parser makes of a text.
type reading struct {
	Value any  `json:"value"`
	Clean bool `json:"clean"`
}

// startOracle runs the parser that VS Code's own matches, found through NODE_PATH.
func startOracle(t testing.TB) func(text string) (reading, error) {
	node := exec.Command(testenv.Program(t, "node"), "testdata/oracle.js")
	in, _ := node.StdinPipe()
	out, _ := node.StdoutPipe()
	if err := node.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = in.Close()
		_ = node.Wait()
	})
	questions, answers := json.NewEncoder(in), json.NewDecoder(out)
	var version string
	if answers.Decode(&version) != nil || version != "3.0.0" {
		testenv.Missing(t, "npm's jsonc-parser 3.0.0 on NODE_PATH")
	}
	return func(text string) (r reading, err error) {
		err = errors.Join(questions.Encode(text), answers.Decode(&r))
		return r, err
	}
}

// plain converts a node to what encoding/json would decode.
func plain(n *tree.Node) any {
	switch n.Type() {
	case tree.Bool:
		return n.Text == "true"
	case tree.String:
		return n.Text
	case tree.Number:
		if number, _ := strconv.ParseFloat(n.Text, 64); !math.IsInf(number, 0) {
			return number
		}
	case tree.Array:
		items := []any{}
		for _, item := range n.Children {
			items = append(items, plain(item))
		}
		return items
	case tree.Object:
		members := map[string]any{}
		for _, member := range n.Fields() {
			members[member.Key] = plain(member.Value)
		}
		return members
	}
	return nil
}

func FuzzAgreesWithJSONCParser(f *testing.F) {
	for _, text := range awkwardTexts {
		f.Add(text)
	}
	random := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		text := fragments[2*random.IntN(2)]
		for range random.IntN(14) {
			text += fragments[random.IntN(len(fragments))]
		}
		f.Add(text)
	}
	oracle := startOracle(f)
	f.Fuzz(func(t *testing.T, text string) {
		doc, err := Parse([]byte(text))
		if err != nil || !utf8.ValidString(text) || doc.Encoding.Wide() ||
			doc.Ambiguous != nil && strings.Contains(doc.Ambiguous.Message, "__proto__") {
			return
		}
		want, err := oracle(text)
		if err != nil {
			t.Fatal(err)
		}
		if got := plain(doc.Root); !reflect.DeepEqual(got, want.Value) {
			t.Fatalf("%q: we read %#v, jsonc-parser reads %#v", text, got, want.Value)
		}
		if len(doc.Problems) == 0 && !want.Clean {
			t.Fatalf("%q: only jsonc-parser finds an error", text)
		}
	})
}

func FuzzStrictness(f *testing.F) {
	for _, text := range awkwardTexts {
		f.Add([]byte(text))
		f.Add(textfile.Encoding{Charset: textfile.UTF16LE}.Encode(byteOrderMark + text))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		doc, err := Parse(data)
		if err != nil {
			return
		}
		if valid := json.Valid([]byte(strings.TrimPrefix(string(data), byteOrderMark))); valid != doc.Strict() {
			t.Fatalf("%q: valid JSON is %v, but we say %v", data, valid, doc.NotStrict)
		}
	})
}

func TestLimitsComeBeforeTheStackOverflows(t *testing.T) {
	for text, want := range map[string]error{
		strings.Repeat("[", 1<<20):            ErrTooDeep,
		strings.Repeat(`{"a":`, 1<<18):        ErrTooDeep,
		"[" + strings.Repeat("0,", MaxValues): ErrTooLarge,
		strings.Repeat(" ", MaxSize+1):        ErrTooLarge,
	} {
		if _, err := Parse([]byte(text)); !errors.Is(err, want) {
			t.Errorf("%.10q... gave %v", text, err)
		}
	}
}

func TestSavedFormsReadAlike(t *testing.T) {
	const text = "{\n  // why\n  \"a\": [\"é😀\"],\n}\n"
	want := plain(mustParse(t, text).Root)
	for name, data := range map[string][]byte{
		"BOM":                 []byte(byteOrderMark + text),
		"CRLF":                []byte(strings.ReplaceAll(text, "\n", "\r\n")),
		"CR":                  []byte(strings.ReplaceAll(text, "\n", "\r")),
		"UTF-16LE":            textfile.Encoding{Charset: textfile.UTF16LE}.Encode(byteOrderMark + text),
		"UTF-16BE":            textfile.Encoding{Charset: textfile.UTF16BE}.Encode(byteOrderMark + text),
		"UTF-16 with no mark": textfile.Encoding{Charset: textfile.UTF16LE}.Encode(text),
	} {
		doc := mustParse(t, string(data))
		if got := plain(doc.Root); !reflect.DeepEqual(got, want) || len(doc.Problems) > 0 || doc.Root.Get("a").Line != 3 {
			t.Errorf("%s: read %v with %v", name, got, doc.Problems)
		}
	}
}

func mustParse(t testing.TB, text string) *Document {
	t.Helper()
	doc, err := Parse([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return doc
}
