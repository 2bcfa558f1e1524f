package handoff

import (
	"flag"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"trustwatch/internal/format/jsonc"
	"trustwatch/internal/format/textfile"
	"trustwatch/internal/format/tree"
	"trustwatch/internal/handoff/document"
)

// mixedFile has all the entries that a generated file may have. Those that
// hold "./run" offend, and those that hold "keep" do not.
type mixedFile struct {
	path     string
	format   document.Format
	template string
}

const agentTemplate = `{"model": "keep1", "mcp_servers": {
	"a": {"command": "./run1", "args": ["-x", "é # y"], "env": {"A": "1"}}, "b.c": {"command": "./run2"}},
	"hooks": {"PreToolUse": [
		{"matcher": "Bash", "hooks": [{"type": "command", "command": "./run3"},
			{"type": "command", "command": "./run4"}]},
		{"hooks": [{"type": "command", "command": "./run5"}]}]},
	"env": {"EDITION": "keep2", "BASH_ENV": "./run6"}, "tui": {"colors": ["keep3", "keep4"], "theme": "keep5"}}`

const assignmentsTemplate = `{"fund": "keep1", "script-shell": "./run1", "tag": "keep2", "git": "./run2"}`

var mixedFiles = []mixedFile{
	{claudeSettings, "jsonc", agentTemplate},
	{codexConfig, "toml", agentTemplate},
	{"package.json", "jsonc", `{"name": "keep1", "lint-staged": {"*.js": "./run1", "*.css": ["./run2", "./run3"]},
		"scripts": {"lint": "keep2", "test": "keep3"}}`},
	{tasksFile, "jsonc", `{"version": "2.0.0", "tasks": [{"label": "a", "command": "./run1", ` + onOpen + `},
		{"label": "b", "command": "keep1"}, {"label": "c", "command": "./run2", ` + onOpen + `}]}`},
	{".vscode/settings.json", "dotted-jsonc", `{"git.path": "./run1", "editor.fontFamily": "keep1",
		"terminal.integrated.env.linux": {"A": "keep2", "BASH_ENV": "./run2"}, "[go]": {"editor.wordWrap": "keep3"}}`},
	{"mise.toml", "toml", `{"tools": {"node": "keep1"}, "env": {"A": "keep2", "BASH_ENV": "./run1"},
		"hooks": {"enter": "./run2", "cd": ["./run3", "./run4"]}}`},
	{preCommitConfig, "yaml", `{"exclude": "keep1", "repos": [
		{"repo": "local", "hooks": [{"id": "a", "entry": "./run1\nb"}, {"id": "b", "entry": "./run2", "args": ["-x"]}]},
		{"repo": "https://example.org/c", "rev": "v1", "hooks": [{"id": "c", "entry": "./run3"}]}],
		"ci": {"skip": ["keep2", "keep3"]}}`},
	{"lefthook.yml", "yaml", `{"min_version": "keep1", "rc": "./run1", "output": ["keep2", "keep3"], "pre-commit": {
		"commands": {"a": {"run": "./run2", "glob": "*.go"}, "b": {"run": "./run3"}}, "exclude_tags": ["keep4"]},
		"pre-push": {"jobs": [{"name": "c", "run": "./run4"}, {"run": "./run5"}]}}`},
	{".env", "dotenv", `{"A": "keep1", "LD_PRELOAD": "./run1", "B": "keep2", "BASH_ENV": "./run2"}`},
	{".npmrc", "npmrc", assignmentsTemplate},
	{".venv/pyvenv.cfg", "ini", `{"prompt": "keep1", "home": "./run1", "uv": "keep2"}`},
}

// isWhole reports whether a value's parts make sense only together.
func isWhole(n *tree.Node) bool {
	return n.Get("command") != nil || n.Get("run") != nil || n.Get("entry") != nil
}

// someOf returns a value with some of its entries.
func someOf(t *rapid.T, n *tree.Node, whole bool) *tree.Node {
	some := &tree.Node{Kind: n.Kind, Text: n.Text}
	whole = whole || isWhole(n)
	for _, child := range n.Children {
		needed := whole || isRecord(n)
		if needed || rapid.IntRange(0, 3).Draw(t, "entry") < 3 {
			some.Add(child.Key, 0, someOf(t, child, whole))
		}
	}
	if len(some.Children) == 0 && len(n.Children) > 0 {
		some.Add(n.Children[0].Key, 0, someOf(t, n.Children[0], whole))
	}
	return some
}

// scribe writes a value in one of the ways that people do.
type scribe struct {
	t        *rapid.T
	comments int
	unit     string
}

func (s *scribe) may(what string) bool { return rapid.Bool().Draw(s.t, what) }

// comment sometimes returns a line of comment for an entry that is not inside a whole.
func (s *scribe) comment(n *tree.Node, opener string) string {
	for above := n.Parent; above != nil; above = above.Parent {
		if isWhole(above) {
			return ""
		}
	}
	if rapid.IntRange(0, 4).Draw(s.t, "comment") < 4 {
		return ""
	}
	s.comments++
	return fmt.Sprintf("%s keep%d, [\"\n", opener, 100+s.comments)
}

func (s *scribe) json(n *tree.Node, indent string) string {
	if n.IsScalar() || s.may("one line") {
		return string(tree.Layout{Space: s.unit[:1]}.Append(nil, n, ""))
	}
	var entries []string
	for _, child := range n.Children {
		entry := s.comment(child, indent+s.unit+"//") + indent + s.unit
		if n.IsObject() {
			entry += strconv.Quote(child.Key) + ": "
		}
		entries = append(entries, entry+s.json(child, indent+s.unit))
	}
	body := "\n" + strings.Join(entries, ",\n")
	if s.may("trailing comma") {
		body += ","
	}
	return enclose(n, body+"\n"+indent)
}

func enclose(n *tree.Node, body string) string {
	if n.IsList() {
		return "[" + body + "]"
	}
	return "{" + body + "}"
}

func (s *scribe) flow(n *tree.Node, assign string) string {
	if n.IsScalar() {
		return strconv.Quote(n.Text)
	}
	var entries []string
	for _, child := range n.Children {
		entry := s.flow(child, assign)
		if n.IsObject() {
			entry = s.key(child.Key) + assign + entry
		}
		entries = append(entries, entry)
	}
	if n.IsList() && assign == " = " && s.may("an item a line") {
		return enclose(n, "\n"+s.unit+strings.Join(entries, ",\n"+s.unit)+",\n")
	}
	return enclose(n, strings.Join(entries, ", "))
}

func (s *scribe) key(key string) string {
	if strings.Contains(key, ".") {
		return strconv.Quote(key)
	}
	return key
}

// toml returns the assignments of a table, and the sections that follow them.
func (s *scribe) toml(table *tree.Node, header, dotted string) (lines, sections string) {
	for _, n := range table.Children {
		key := s.key(n.Key)
		switch {
		case n.IsObject() && s.may("header"):
			own, below := s.toml(n, header+key+".", "")
			if own != "" || s.may("empty header") {
				sections += "\n" + s.comment(n, "#") + "[" + header + key + "]\n"
			}
			sections += own + below
		case n.IsObject() && s.may("dotted keys"):
			own, below := s.toml(n, header+key+".", dotted+key+".")
			lines, sections = lines+own, sections+below
		case n.IsList() && n.Children[0].IsObject() && s.may("array of tables"):
			for _, item := range n.Children {
				own, below := s.toml(item, header+key+".", "")
				sections += s.comment(item, "#") + "[[" + header + key + "]]\n" + own + below
			}
		default:
			lines += s.comment(n, "#") + dotted + key + " = " + s.flow(n, " = ") + "\n"
		}
	}
	return lines, sections
}

func (s *scribe) yaml(container *tree.Node, indent string) (text string) {
	for _, n := range container.Children {
		lead := "-"
		if container.IsObject() {
			lead = n.Key + ":"
		}
		text += s.comment(n, indent+"#") + indent + lead
		switch {
		case n.IsScalar() && s.may("block scalar"):
			text += " |-\n" + indent + "  " + strings.ReplaceAll(n.Text, "\n", "\n  "+indent) + "\n"
		case n.IsScalar() && !strings.ContainsAny(n.Text, "*\n") && s.may("plain"):
			text += " " + n.Text + "\n"
		case n.IsScalar() || s.may("flow") && s.may("really"):
			text += " " + s.flow(n, ": ") + "\n"
		case container.IsList() && s.may("on the dash's line"):
			text += " " + strings.TrimLeft(s.yaml(n, indent+"  "), " ")
		case n.IsList() && s.may("not indented"):
			text += "\n" + s.yaml(n, indent)
		default:
			text += "\n" + s.yaml(n, indent+"    ")
		}
	}
	return text
}

func (s *scribe) write(format document.Format, root *tree.Node) (text string) {
	switch format {
	case "jsonc", "dotted-jsonc":
		return s.json(root, "") + "\n"
	case "toml":
		lines, sections := s.toml(root, "", "")
		return lines + sections
	case "yaml":
		return s.yaml(root, "")
	}
	for _, n := range root.Children {
		text += s.comment(n, "#") + n.Key + rapid.SampledFrom([]string{"=", " = "}).Draw(s.t, "sign") + n.Text + "\n"
	}
	return text
}

// draw returns a version of the file, with its commands named as given.
func (m mixedFile) draw(t *rapid.T, command string) []byte {
	template, err := jsonc.Parse([]byte(strings.ReplaceAll(m.template, "./run", command)))
	if err != nil {
		t.Fatal(err)
	}
	s := scribe{t: t, unit: rapid.SampledFrom([]string{"  ", "\t"}).Draw(t, "indentation")}
	text := s.write(m.format, someOf(t, template.Root, false))
	if s.may("no final newline") {
		text = strings.TrimSuffix(text, "\n")
	}
	return savings[rapid.SampledFrom([]string{"plain", "BOM", "CRLF", "UTF-16"}).Draw(t, "saving")](text)
}

// checkEach runs a seeded property on each kind of mixed file.
func checkEach(t *testing.T, property func(*rapid.T, mixedFile)) {
	defaults := map[string]string{"rapid.seed": "1", "rapid.checks": "60", "rapid.nofailfile": "true"}
	flag.Visit(func(given *flag.Flag) { delete(defaults, given.Name) })
	for name, value := range defaults {
		if err := flag.Set(name, value); err != nil {
			t.Fatal(err)
		}
	}
	for _, m := range mixedFiles {
		t.Run(m.path, rapid.MakeCheck(func(t *rapid.T) { property(t, m) }))
	}
}

func textOf(data []byte) string {
	text, _ := textfile.Decode(data)
	return text
}

var keptWord = regexp.MustCompile(`keep\d+`)

func keptWords(data []byte) []string {
	return slices.Sorted(slices.Values(keptWord.FindAllString(textOf(data), -1)))
}

func TestStripKeepsAllElseAndGraftUndoesIt(t *testing.T) {
	c := load(t)
	checkEach(t, func(t *rapid.T, m mixedFile) {
		var previous []byte
		if command := rapid.SampledFrom([]string{"", "./run", "./old"}).Draw(t, "previous"); command != "" {
			previous = m.draw(t, command)
		}
		f := fileAt(m.path, string(m.draw(t, "./run")))
		ids := added(c, f, previous)
		if len(ids) == 0 {
			t.Skip("nothing offends")
		}
		stripped := c.Strip(f, ids, previous)
		t.Logf("previous:\n%s\nsaved:\n%s\nstripped:\n%s", textOf(previous), textOf(f.Data), textOf(stripped))
		if _, err := document.Open(m.format, stripped); err != nil || stripped == nil {
			t.Fatalf("the result is nil or does not parse: %v", err)
		}
		if left := added(c, f.with(stripped), previous); len(left) > 0 {
			t.Fatalf("%d capabilities still offend", len(left))
		}
		want := keptWords(f.Data)
		if len(stripped) == 0 { // comments alone are no reason to keep a new file
			want = slices.DeleteFunc(want, func(word string) bool { return len(word) == len("keep100") })
		}
		if got := keptWords(stripped); !slices.Equal(got, want) {
			t.Fatalf("%v are left of %v", got, want)
		}
		text, encoding := textfile.Decode(stripped)
		savedText, savedEncoding := textfile.Decode(f.Data)
		mixedEnds := strings.Contains(savedText, "\r\n") && strings.Count(text, "\n") != strings.Count(text, "\r\n")
		if len(stripped) > 0 && (encoding != savedEncoding || mixedEnds && string(stripped) != string(previous)) {
			t.Fatal("the encoding or the line ends changed")
		}
		grafted := c.Graft(stripped, f, ids)
		if !slices.Equal(sortedIDs(c, f, grafted), sortedIDs(c, f, f.Data)) {
			t.Fatalf("grafting gave:\n%s", textOf(grafted))
		}
	})
}

func TestCombineDropsNoEntryOfEitherEdit(t *testing.T) {
	c := load(t)
	checkEach(t, func(t *rapid.T, m mixedFile) {
		earlier, later := fileAt(m.path, string(m.draw(t, "./run"))), fileAt(m.path, string(m.draw(t, "./run")))
		earlierIDs, laterIDs := offending(c.Analyze(earlier)), offending(c.Analyze(later))
		data, ok := c.Combine(later, laterIDs, earlier, earlierIDs)
		t.Logf("earlier:\n%s\nlater:\n%s\ncombined:\n%s", textOf(earlier.Data), textOf(later.Data), textOf(data))
		if lacked := c.examine(later.with(data)).lacked(slices.Concat(earlierIDs, laterIDs)); !ok || len(lacked) > 0 {
			t.Fatalf("ok is %v, and %d capabilities are missing", ok, len(lacked))
		}
		for _, word := range keptWords(later.Data) {
			if !slices.Contains(keptWords(data), word) {
				t.Fatalf("%s is gone", word)
			}
		}
	})
}

// FuzzStripMixed checks that whatever was written, what Strip leaves parses and gives nothing unapproved.
func FuzzStripMixed(f *testing.F) {
	c := load(f)
	for _, test := range stripCases {
		if i := slices.IndexFunc(mixedFiles, func(m mixedFile) bool { return m.path == test.path }); i >= 0 {
			f.Add(uint8(i), test.saved, []byte(test.previous))
		}
	}
	f.Fuzz(func(t *testing.T, which uint8, saved string, previous []byte) {
		m := mixedFiles[int(which)%len(mixedFiles)]
		file := fileAt(m.path, saved)
		ids := added(c, file, previous)
		c.Graft(previous, file, ids)
		c.Combine(file.with(previous), offending(c.Analyze(file.with(previous))), file, ids)
		stripped := c.Strip(file, ids, previous)
		if _, err := document.Open(m.format, stripped); err != nil {
			t.Fatalf("%q does not parse: %v", stripped, err)
		}
		if left := c.examine(file.with(stripped)).given(ids); len(left) > 0 {
			t.Fatalf("%q still offends", stripped)
		}
	})
}
