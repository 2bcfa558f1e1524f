package gitconfig

import (
	"strings"
	"testing"
)

func named(name string) func(Entry) bool { return func(e Entry) bool { return e.Name == name } }

func TestUnsetLeavesEveryOtherByte(t *testing.T) {
	for _, c := range []struct{ before, unset string }{
		{"[a]\n\tx = 1 # gone\n\ty = 2 ; stays\n", "[a]\n\ty = 2 ; stays\n"},
		{"\uFEFF[A] X = 1\r\n y\r\n", "\uFEFF[A]\r\n y\r\n"},
		{"[a]\nx = one \\\n two\ny\nx", "[a]\ny\n"},
		{"[b]\ny\n[a]\n\tx = 1\n[c]\n", "[b]\ny\n[c]\n"},
		{"[b][a]x\ny\n", "[b][a]\ny\n"},
		{"[a]\n# why\nx\n", "[a]\n# why\n"},
		{"[a]\nx\n!broken\nx\n", "[a]\n!broken\nx\n"},
	} {
		f, _ := Parse([]byte(c.before))
		f.Unset(named("a.x"))
		if string(f.Bytes()) != c.unset {
			t.Errorf("Unset on %q gave %q, want %q", c.before, f.Bytes(), c.unset)
		}
	}
}

func TestSet(t *testing.T) {
	for _, c := range []struct {
		before string
		entry  Entry
		after  string
	}{
		{"", Entry{Name: "core.hooksPath", Value: "x"}, "[core]\n\thooksPath = x\n"},
		{"[a]\r\n\tx\r\n[b]\r\n", Entry{Name: "a.y", Bare: true}, "[a]\r\n\tx\r\n\ty\r\n[b]\r\n"},
		{"[a]\nx = 1\nx = 2\n", Entry{Name: "A.x", Value: " #\"\n"}, "[a]\nx = 1\nx = \" #\\\"\\n\"\n"},
		{"[a]\nx = \"1\" # same\n", Entry{Name: "a.x", Value: "1"}, "[a]\nx = \"1\" # same\n"},
		{"[a]\nx = 1\\", Entry{Name: `a.B."c.y`, Value: "2"}, "[a]\nx = 1\\\n\n[a \"B.\\\"c\"]\n\ty = 2\n"},
	} {
		f, _ := Parse([]byte(c.before))
		if err := f.Set(c.entry); err != nil || string(f.Bytes()) != c.after {
			t.Errorf("%q: got %q, %v; want %q", c.before, f.Bytes(), err, c.after)
		}
	}
}

func TestRefusedEditsChangeNothing(t *testing.T) {
	for _, c := range []struct {
		text  string
		entry Entry
		want  string
	}{
		{"[a]\n[b", Entry{Name: "a.x"}, "line 2"},
		{"", Entry{Name: "x"}, "not a git config name"},
		{"", Entry{Name: "a.1x"}, "not a git config name"},
		{"", Entry{Name: "a]\n[b.x"}, "not a git config name"},
		{"", Entry{Name: "a.b\n.x"}, "not a git config name"},
		{"", Entry{Name: "a.x", Value: "\x00"}, "NUL"},
	} {
		f, _ := Parse([]byte(c.text))
		if err := f.Set(c.entry); err == nil || !strings.Contains(err.Error(), c.want) || string(f.Bytes()) != c.text {
			t.Errorf("%q: got %v and %q, want an error with %q", c.entry.Name, err, f.Bytes(), c.want)
		}
	}
}
