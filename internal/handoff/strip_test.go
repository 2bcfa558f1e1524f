package handoff

import (
	"slices"
	"strings"
	"testing"

	"trustwatch/internal/format/textfile"
	"trustwatch/internal/model"
)

// added returns the capabilities that call for quarantine in a file and that its previous version lacks.
func added(c *Catalogue, f File, previous []byte) []model.CapabilityID {
	return c.examine(f).newSince(c.examine(f.with(previous)))
}

func sortedIDs(c *Catalogue, f File, data []byte) []model.CapabilityID {
	return slices.Sorted(slices.Values(model.IDs(c.Analyze(f.with(data)).Capabilities)))
}

// savings are the ways in which people save a text.
var savings = map[string]func(text string) []byte{
	"plain": func(text string) []byte { return []byte(text) },
	"BOM":   textfile.Encoding{Marked: true}.Encode,
	"CRLF":  func(text string) []byte { return []byte(strings.ReplaceAll(text, "\n", "\r\n")) },
	"UTF-16": func(text string) []byte {
		return textfile.Encoding{Charset: textfile.UTF16LE, Marked: true}.Encode(strings.ReplaceAll(text, "\n", "\r\n"))
	},
}

const (
	claudeSettings = ".claude/settings.json"
	tasksFile      = ".vscode/tasks.json"
	codexConfig    = ".codex/config.toml"
	onOpen         = `"runOptions": {"runOn": "folderOpen"}`
	lintHook       = "repos:\n- repo: https://example.org/lint\n  rev: v1\n  hooks:\n  - id: lint\n"
)

// stripCases hold a file before a save, after it and once stripped. "=" stands for the file before.
var stripCases = []struct{ name, path, previous, saved, want string }{
	{
		"an unrelated script stays", "package.json",
		"{\n  \"name\": \"a\"\n}\n",
		"{\n  \"name\": \"a\",\n  \"lint-staged\": {\n    \"*.js\": \"eslint\"\n  },\n" +
			"  \"scripts\": {\n    \"lint\": \"eslint\"\n  }\n}\n",
		"{\n  \"name\": \"a\",\n  \"scripts\": {\n    \"lint\": \"eslint\"\n  }\n}\n",
	},
	{
		"a template stays", "package.json", "",
		`{"name": "a", "lint-staged": {"*.js": ["eslint", "prettier"]}}`, `{"name": "a"}`,
	},
	{
		"only boilerplate is left", tasksFile, "",
		`{"version": "2.0.0", "tasks": [{"label": "a", "command": "x", ` + onOpen + `}]}`, "",
	},
	{
		"a changed task comes back", tasksFile,
		`{"tasks": [{"label": "a", "command": "x", ` + onOpen + `}]}`,
		`{"tasks": [{"label": "b", "command": "b"}, {"label": "a", "command": "y", ` + onOpen + `}]}`,
		`{"tasks": [{"label": "b", "command": "b"}, {"label": "a", "command": "x", ` + onOpen + `}]}`,
	},
	{
		"a changed dependency comes back", tasksFile,
		`{"tasks": [{"label": "a", "dependsOn": "b", ` + onOpen + `}, {"label": "b", "command": "x"}]}`,
		`{"tasks": [{"label": "a", "dependsOn": "b", ` + onOpen + `}, {"label": "b", "command": "y", "detail": "d"}]}`,
		`{"tasks": [{"label": "a", "dependsOn": "b", ` + onOpen + `}, {"label": "b", "command": "x", "detail": "d"}]}`,
	},
	{
		"a hook goes with its group", claudeSettings, "{}\n",
		`{"hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": [{"type": "command", "command": "x"}]}]}}`, "=",
	},
	{
		"a changed hook comes back", claudeSettings,
		`{"hooks": {"Stop": [{"hooks": [{"command": "a"}, {"command": "b"}]}]}}`,
		`{"model": "m", "hooks": {"Stop": [{"hooks": [{"command": "x"}, {"command": "b"}]}]}}`,
		`{"model": "m", "hooks": {"Stop": [{"hooks": [{"command": "a"}, {"command": "b"}]}]}}`,
	},
	{
		"a changed matcher comes back", claudeSettings,
		`{"hooks": {"PreToolUse": [{"matcher": "Edit", "hooks": [{"command": "a"}]}]}}`,
		`{"hooks": {"PreToolUse": [{"matcher": "*", "hooks": [{"command": "a"}]}]}}`, "=",
	},
	{
		"a comment outlives its container", ".mcp.json", "",
		"{\n  \"a\": 1,\n  \"mcpServers\": {\n    // mine\n    \"s\": {\"command\": \"x\" /* its own */}\n  }\n}",
		"{\n  \"a\": 1\n  // mine\n}",
	},
	{
		"dotted settings", ".vscode/settings.json",
		"{\n\t\"git.path\": \"/usr/bin/git\",\n}",
		"{\n\t\"git.path\": \"./git\", // why\n\t\"editor.tabSize\": 2,\n}",
		"{\n\t\"git.path\": \"/usr/bin/git\", // why\n\t\"editor.tabSize\": 2,\n}",
	},
	{
		"a table goes with those below it", codexConfig, "model = 'a'\n",
		"model = 'b'\n\n[mcp_servers.s]\ncommand = 'x'\n\n[mcp_servers.s.env]\nA = '1'\n\n# last\n[tui]\nb = 1\n",
		"model = 'b'\n\n# last\n[tui]\nb = 1\n",
	},
	{
		"a table that became inline comes back", codexConfig,
		"[mcp_servers.s]\ncommand = 'a'\n", "mcp_servers.s = {command = 'x'}\n", "mcp_servers.s = {command = 'a'}\n",
	},
	{
		"dotted keys in an inline table", codexConfig, "",
		"model = 'a'\nmcp_servers = {s.command = 'x', t.enabled = false, s.args = ['y']}",
		"model = 'a'\nmcp_servers = {t.enabled = false}",
	},
	{
		"an array of tables", codexConfig, "model = 'a'",
		"model = 'a'\n\n[[hooks.Stop]]\n[[hooks.Stop.hooks]]\ntype = 'command'\ncommand = 'x'\n", "=",
	},
	{
		"a repository goes with its hooks", preCommitConfig, lintHook,
		"fail_fast: true\n" + lintHook + "- repo: local\n  hooks:\n  - id: x\n    entry: |\n      a\n      # b\n",
		"fail_fast: true\n" + lintHook,
	},
	{
		"a changed revision comes back", preCommitConfig, lintHook,
		strings.Replace(lintHook, "v1", "v2", 1) + "fail_fast: true\n", lintHook + "fail_fast: true\n",
	},
	{
		"a required list stays", preCommitConfig, "", "fail_fast: true\n" + lintHook, "fail_fast: true\nrepos: []\n",
	},
	{
		"flow style", "lefthook.yml", "",
		"colors: false # mine\npre-commit: {parallel: true, jobs: [{name: a, run: x}]}\n",
		"colors: false # mine\npre-commit: {parallel: true}\n",
	},
	{
		"a job goes whole, and so does a group of none", "lefthook.yml", "",
		"lint:\n  jobs:\n  - {name: a, run: a}\n  - {name: b, run: b, files: x}\n" +
			"pre-commit:\n  jobs:\n  - name: c\n    exclude: [d]\n    group:\n      jobs:\n      - run: x\n",
		"lint:\n  jobs:\n  - {name: a, run: a}\n",
	},
	{
		"assignments", ".env", "PORT=1\nNODE_OPTIONS=--max-old-space-size=1\n",
		"# mine\nPORT=2\nexport LD_PRELOAD=\"./x\n./y\"\nNODE_OPTIONS=--require=./x\n",
		"# mine\nPORT=2\nNODE_OPTIONS=--max-old-space-size=1\n",
	},
	{"npm's settings", ".npmrc", "", "; mine\nfund=false\nscript-shell=./x", "; mine\nfund=false"},
}

func TestStripTakesOnlyTheOffendingEntries(t *testing.T) {
	c := load(t)
	for _, test := range stripCases {
		for how, save := range savings {
			t.Run(test.name+"/"+how, func(t *testing.T) {
				var previous []byte
				if test.previous != "" {
					previous = save(test.previous)
				}
				want := map[string][]byte{"": {}, "=": previous}[test.want]
				if want == nil {
					want = save(test.want)
				}
				f := fileAt(test.path, string(save(test.saved)))
				ids := added(c, f, previous)
				got := c.Strip(f, ids, previous)
				if got == nil || string(got) != string(want) || !c.Analyze(f).Mixed {
					t.Fatalf("got\n%q\nwant\n%q", got, want)
				}
				grafted := c.Graft(got, f, ids)
				if !slices.Equal(sortedIDs(c, f, grafted), sortedIDs(c, f, f.Data)) {
					t.Errorf("grafting gave %q", grafted)
				}
			})
		}
	}
}

func TestStripGivesUpWhenInDoubt(t *testing.T) {
	c := load(t)
	const server = `"mcpServers": {"s": {"command": "x"}}`
	for name, test := range map[string]struct{ path, previous, saved string }{
		"a syntax error":      {".mcp.json", "", `{"a": 1 ` + server + `}`},
		"one in the previous": {".mcp.json", `{"a"`, `{"a": 1, ` + server + `}`},
		"a duplicate key":     {".mcp.json", "", `{"mcpServers": {"t": {"command": "y"}}, ` + server + `}`},
		"an opaque file":      {".mcp.json", "", `{"__proto__": {` + server + `}}`},
		"an alias":            {"lefthook.yml", "", "a: &job {run: x}\npre-commit: {jobs: [*job]}\n"},
		"two documents":       {"lefthook.yml", "", "colors: true\n---\nrc: ./x\n"},
		"a line in a value":   {".env", "", "A='\nLD_PRELOAD=./x\n'\n"},
		"a lone CR":           {".env", "", "A=1\rLD_PRELOAD=./x\n"},
		"too many entries":    {".env", "", strings.Repeat("LD_PRELOAD=./x\n", 2*maxEntries)},
		"too much to parse":   {".env", "", strings.Repeat("LD_PRELOAD=./x\n"+strings.Repeat("#", 10_000)+"\n", 20)},
		"too many keys":       {codexConfig, "", "notify = ['x']\na = [" + strings.Repeat("{b = 1},", 5000) + "]"},
		"a script":            {".git/hooks/pre-commit", "", "#!/bin/sh\nx\n"},
	} {
		f := fileAt(test.path, test.saved)
		ids := offending(c.Analyze(f))
		if got := c.Strip(f, ids, []byte(test.previous)); got != nil || len(ids) == 0 {
			t.Errorf("%s: got %q for %d capabilities", name, got, len(ids))
		}
	}
}

func TestStripDoesNotBringBackWhatOffendsToo(t *testing.T) {
	c := load(t)
	f := fileAt(".env", "A=1\nLD_PRELOAD=./x\n")
	if got := c.Strip(f, offending(c.Analyze(f)), f.Data); string(got) != "A=1\n" {
		t.Errorf("got %q", got)
	}
}

func TestGraftKeepsLaterEditsAndBringsNothingElse(t *testing.T) {
	c := load(t)
	for _, test := range []struct{ path, onto, from, want string }{
		{
			claudeSettings, `{"permissions": {"allow": ["Bash(ls)"]}}`, `{"a": 1, "permissions": {"allow": ["Bash(*)"]}}`,
			`{"permissions": {"allow": ["Bash(*)", "Bash(ls)"]}}`,
		},
		{
			".mcp.json", `{"b": 1}`, `{"mcpServers": {"s": {"command": "x"}, "t": {"command": "y"}}}`,
			`{"mcpServers": {"s": {"command": "x"}}, "b": 1}`,
		},
		{".mcp.json", `{"b"`, `{"mcpServers": {"s": {"command": "x"}}}`, ""},
	} {
		from := fileAt(test.path, test.from)
		if got := c.Graft([]byte(test.onto), from, offending(c.Analyze(from))[:1]); string(got) != test.want {
			t.Errorf("got  %s\nwant %s", got, test.want)
		}
	}
}

func TestCombineAddsUpSuccessiveEdits(t *testing.T) {
	c := load(t)
	servers := func(text string) string { return `{"mcpServers": {` + text + `}}` }
	hooks := func(text string) string { return `{"hooks": {"Stop": [{"hooks": [` + text + `]}]}}` }
	task := func(label, command string) string {
		return `{"label": "` + label + `", "command": "` + command + `", ` + onOpen + `}`
	}
	tasks := func(text string) string { return `{"tasks": [` + text + `]}` }
	const a, b, x = `{"command": "a"}`, `{"command": "b"}`, `{"command": "x"}`
	for _, test := range []struct{ path, previous, earlier, later, want string }{
		{".mcp.json", "", servers(`"a": ` + a), servers(`"b": ` + b), servers(`"a": ` + a + `, "b": ` + b)},
		{".mcp.json", "", servers(`"a": ` + a), servers(`"a": ` + b), servers(`"a": ` + b)},
		{tasksFile, "", tasks(task("a", "x")), tasks(task("b", "y")), tasks(task("a", "x") + ", " + task("b", "y"))},
		{tasksFile, "", tasks(task("a", "x")), tasks(task("a", "y")), tasks(task("a", "y"))},
		{claudeSettings, "", hooks(a), hooks(b), hooks(a + ", " + b)},
		{claudeSettings, hooks(x), hooks(a), hooks(x + ", " + b), hooks(a + ", " + b)},
		{".env", "A=1\n", "A=1\nBASH_ENV=a\n", "A=2\nLD_PRELOAD=b\n", "A=2\nBASH_ENV=a\nLD_PRELOAD=b\n"},
		{".env", "", "BASH_ENV=a\n", "BASH_ENV=b\n", "BASH_ENV=b\n"},
		{
			codexConfig, "", "[mcp_servers.a]\ncommand = 'a'\n", "[mcp_servers.b]\ncommand = 'b'\n",
			"[mcp_servers.a]\ncommand = 'a'\n\n[mcp_servers.b]\ncommand = 'b'\n",
		},
		{
			".git/config", "", "[core]\n\tpager = ./a\n\tfsmonitor = ./a\n", "[core]\n\tpager = ./b\n",
			"[core]\n\tpager = ./b\n\tfsmonitor = ./a\n",
		},
		{
			".git/config", "", "[credential]\n\thelper = !a\n", "[credential]\n\thelper = !b\n",
			"[credential]\n\thelper = !b\n\thelper = !a\n",
		},
		{".mcp.json", "", `{mcpServers: 1}`, servers(`"b": ` + b), ""},
		{".git/config", "", "[core\n", "[core]\n\tpager = ./b\n", ""},
	} {
		earlier, later, previous := fileAt(test.path, test.earlier), fileAt(test.path, test.later), []byte(test.previous)
		got, ok := c.Combine(later, added(c, later, previous), earlier, added(c, earlier, previous))
		if ok != (test.want != "") || ok && string(got) != test.want || !ok && string(got) != test.later {
			t.Errorf("%s: ok is %v, got\n%s\nwant\n%s", test.path, ok, got, test.want)
		}
	}
}
