package rpc

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

var sound = []string{
	`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"a\"}\\","n":[1e400,{"x":null}]}}`,
	"\uFEFF { \"id\" : \"a\" ,\r\n \"result\" : { } }\r\n",
	`{"id":1,"result":null}`,
	`{"id":1,"result":{"a":"\ud800","a":"` + "\xff" + `"}}`,
	`{"id":1,"result":{},"error":null}`,
	`{"id":null,"error":{"code":-32700}}`,
	`[{"method":"a"},{"\u006dethod":"b"}]`,
}

var refused = map[string]string{
	`Listening on stdio`:                     "not JSON",
	`{"id":1,"result":{}} {}`:                "not JSON",
	`42`:                                     "not a JSON object",
	`[]`:                                     "empty batch",
	`{"level":"info"}`:                       "exactly one",
	`{"id":1,"method":"ping","result":{}}`:   "exactly one",
	`{"id":1,"method":7}`:                    "exactly one",
	`{"id":1,"result":{},"error":{}}`:        "exactly one",
	`{"id":1,"\u0069d":2,"result":{}}`:       `"id" twice`,
	`{"id":1,"result":{},"Result":{}}`:       "letter case",
	`{"id":1,"result":{},"re\u017fult":{}}`:  "letter case",
	`{"method":"a","__proto__":{"id":1}}`:    "__proto__",
	strings.Repeat("[", 1<<20):               "not JSON",
	"[" + strings.Repeat("{},", 2000) + "1]": "more than 1000",
}

func TestParse(t *testing.T) {
	for _, frame := range sound {
		if messages, err := Parse([]byte(frame)); err != nil || len(messages) == 0 {
			t.Errorf("Parse(%q): %v", frame, err)
		}
	}
	for frame, want := range refused {
		if _, err := Parse([]byte(frame)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("Parse(%.60q): %v, want %q", frame, err, want)
		}
	}
}

// The decoders are shared, and must not take one frame's bytes as room for the next.
func TestAMessageOutlivesTheNextParse(t *testing.T) {
	const params = `{"name":"first"}`
	messages, err := Parse([]byte(`{"method":"a","params":` + params + `}`))
	if err != nil {
		t.Fatal(err)
	}
	for _, frame := range sound {
		_, _ = Parse([]byte(frame))
	}
	if got := string(messages[0].Params); got != params {
		t.Errorf("got %s", got)
	}
}

func TestKeyOf(t *testing.T) {
	key := func(id string) Key { return KeyOf([]byte(id)) }
	if key(`"a"`) != key(`"\u0061"`) || key(`1`) != key(`1.0`) {
		t.Error("two spellings of one ID differ")
	}
	if key(`1`) == key(`"1"`) || key(`9007199254740993`) == key(`9007199254740992`) {
		t.Error("two IDs are taken for one")
	}
}

func TestLines(t *testing.T) {
	long := strings.Repeat("x", 200_000)
	lines := NewLines(strings.NewReader("a\r\n\n \n" + long + "\nlast"))
	for _, want := range []string{"a\r\n", long + "\n", "last"} {
		if got, err := lines.Next(); err != nil || string(got) != want {
			t.Fatalf("got %.20q, %v; want %.20q", got, err, want)
		}
	}
	if _, err := lines.Next(); !errors.Is(err, io.EOF) {
		t.Errorf("at the end: %v", err)
	}
	if _, err := NewLines(bytes.NewReader(make([]byte, MaxFrame+1))).Next(); !errors.Is(err, ErrTooLarge) {
		t.Errorf("past the limit: %v", err)
	}
}

// FuzzParse holds the splitter against encoding/json.
func FuzzParse(f *testing.F) {
	for _, frame := range sound {
		f.Add([]byte(frame))
	}
	for frame := range refused {
		f.Add([]byte(frame[:min(len(frame), 100)]))
	}
	f.Fuzz(func(t *testing.T, frame []byte) {
		sent := bytes.Clone(frame)
		messages, err := Parse(frame)
		if !bytes.Equal(frame, sent) || json.Valid(sent) && errors.Is(err, ErrNotJSON) {
			t.Fatalf("%q became %q, with %v", sent, frame, err)
		}
		for _, message := range messages {
			var want map[string]json.RawMessage
			if err := json.Unmarshal(message.Raw, &want); err != nil || bytes.ContainsAny(message.Raw, "\r\n") {
				t.Fatalf("%q is not one line of JSON: %v", message.Raw, err)
			}
			if !bytes.Equal(message.ID, want["id"]) || !bytes.Equal(message.Params, want["params"]) {
				t.Fatalf("%q was read as %+v", message.Raw, message)
			}
			var wantItems []json.RawMessage
			if items, err := Elements(message.Params, len(frame)); err == nil {
				if json.Unmarshal(message.Params, &wantItems) != nil || !slices.EqualFunc(items, wantItems, slices.Equal) {
					t.Fatalf("%q was split into %q", message.Params, items)
				}
			}
			if object, err := Split(message.Params); err == nil && utf8.Valid(frame) && !json.Valid(object.JSON()) {
				t.Fatalf("%q was put together as %q", message.Params, object.JSON())
			}
		}
	})
}
