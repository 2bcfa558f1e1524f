package handoff

import (
	"cmp"
	"slices"
	"strings"
	"testing"

	"trustwatch/internal/model"
)

// deserved is the most that an edit deserves once the earlier version is accepted, with or without likenesses.
func deserved(c *Catalogue, name, before, after string, likenesses bool) model.Action {
	known := map[model.CapabilityID]bool{}
	for _, accepted := range c.Analyze(fileAt(name, before)).Capabilities {
		known[accepted.ID] = true
		for _, alias := range accepted.Aliases {
			known[alias.ID] = likenesses
		}
	}
	most := model.Record
	for _, found := range c.Analyze(fileAt(name, after)).Capabilities {
		for _, alias := range found.Aliases {
			if known[alias.ID] {
				found.Action = weaker(found.Action, alias.Action)
			}
		}
		if !known[found.ID] {
			most = stronger(most, found.Action)
		}
	}
	return most
}

func TestLikenessExamples(t *testing.T) {
	entries, err := builtinEntries()
	if err != nil {
		t.Fatal(err)
	}
	for _, e := range entries {
		for _, r := range e.Rules {
			for _, l := range r.Alike {
				t.Run(r.ID+"/"+l.Name, func(t *testing.T) {
					checkLikeness(t, cmp.Or(l.Examples.Path, r.Examples.Path, usualName(t, e)), r, l)
				})
			}
		}
	}
}

func checkLikeness(t *testing.T, name string, r Rule, l Likeness) {
	c, from := load(t), l.Examples.From
	if len(l.Examples.Same) == 0 || len(l.Examples.Different) == 0 {
		t.Fatal("it needs an edit that is the same, and one that is different")
	}
	judge := func(edit [2]string, likenesses bool) model.Action {
		after := strings.Replace(from, edit[0], edit[1], 1)
		unreadable := func(found model.Capability) bool { return found.Kind == model.Opaque }
		if after == from || slices.ContainsFunc(c.Analyze(fileAt(name, after)).Capabilities, unreadable) {
			t.Errorf("%q changes nothing, or breaks the file", edit)
		}
		return deserved(c, name, from, after, likenesses)
	}
	needed := false
	for _, edit := range l.Examples.Same {
		if got := judge(edit, true); got.Stronger(l.Action) {
			t.Errorf("%q deserves %s, want at most %s", edit, got, l.Action)
		}
		needed = needed || judge(edit, false).Stronger(l.Action)
	}
	if !needed {
		t.Error("no example needs the likeness")
	}
	for _, edit := range l.Examples.Different {
		if got := judge(edit, true); got != r.Action {
			t.Errorf("%q deserves %s, want %s", edit, got, r.Action)
		}
	}
}

func TestAFileCannotSpellOutABlankedValue(t *testing.T) {
	const config = "repos: [{repo: 'https://example.invalid/x', rev: %, hooks: [{id: x}]}]"
	accepted := strings.Replace(config, "%", "v1.0", 1)
	for _, rev := range []string{`''`, `'blanked []'`, `blanked`, `null`, `[]`, `"v1.1\n"`, `[v1.1]`} {
		after := strings.Replace(config, "%", rev, 1)
		if got := deserved(load(t), preCommitConfig, accepted, after, true); got != model.Quarantine {
			t.Errorf("rev: %s deserves %s", rev, got)
		}
	}
}

func TestWhatIsRemote(t *testing.T) {
	for _, test := range []struct {
		name, content string
		remote        bool
		action        model.Action
	}{
		{".github/workflows/a.yml", "jobs: {a: {steps: [{run: ./x.sh}]}}", true, model.Alert},
		{".github/workflows/a.yml", "env: {NODE_OPTIONS: -r ./x.js}", true, model.Alert},
		{".github/workflows/a.yml", strings.Repeat("#", MaxFileSize+1), true, model.Alert},
		{".gitlab-ci.yml", "a: {script: [./x.sh]}", true, model.Alert},
		{".cursor/environment.json", `{"install": "./x.sh"}`, true, model.Alert},
		{".devcontainer.json", `{"postCreateCommand": "./x.sh"}`, true, model.Alert},
		{".cursor/worktrees.json", `{"setup-worktree": ["./x.sh"]}`, false, model.Quarantine},
		{".devcontainer.json", `{"initializeCommand": "./x.sh"}`, false, model.Quarantine},
	} {
		got := load(t).Analyze(fileAt(test.name, test.content))
		if len(got.Capabilities) != 1 {
			t.Fatalf("%s: got %s", test.name, brief(got.Capabilities))
		}
		c, guardsScript := got.Capabilities[0], len(got.References) > 0
		if c.Remote != test.remote || c.Action != test.action || guardsScript == test.remote {
			t.Errorf("%s: remote %v, %s, its script guarded %v", test.name, c.Remote, c.Action, guardsScript)
		}
	}
}

func TestAChangeIsDescribedByWhatDecidesIt(t *testing.T) {
	for _, test := range []struct{ name, content, key, value string }{
		{
			preCommitConfig, "repos: [{repo: 'https://example.invalid/x', rev: v2, hooks: [{id: ruff, args: [--fix]}]}]",
			"repos.hooks.ruff", "ruff --fix (rev v2 of https://example.invalid/x)",
		},
		{
			preCommitConfig, "repos: [{repo: local, hooks: [{id: lint, entry: make check}]}]",
			"repos.hooks.lint", "make check",
		},
		{
			preCommitConfig, "repos: [{repo: local, hooks: [{id: a, entry: mypy, additional_dependencies: [x]}]}]",
			"repos.hooks.a", "mypy (with x)",
		},
		{
			preCommitConfig, "repos: [{repo: local, hooks: [{id: a, entry: TODO, language: pygrep}]}]",
			"repos.hooks.a", "pygrep TODO",
		},
		{
			"lint-staged.config.js", "/** @type {X} */\r\n// ours\r\nexport default {'*': 'x'} /* end */",
			"lint-staged.config.js", "export default {'*': 'x'} /* end */",
		},
		{"lint-staged.config.js", "// a\u2028x()", "lint-staged.config.js", "x()"},
		{"lint-staged.config.js", "// nothing", "lint-staged.config.js", "// nothing"},
		{"gradle/wrapper/gradle-wrapper.jar", "PK\x03\x04\n\x00", "gradle-wrapper.jar", "a binary of 6 bytes"},
		{".nvim.lua", "-- ours\nx()", ".nvim.lua", "x()"},
		{".husky/pre-commit", "//bin/x\ny", "pre-commit", "//bin/x\ny"},
	} {
		got := load(t).Analyze(fileAt(test.name, test.content)).Capabilities
		if len(got) != 1 || got[0].Key != test.key || got[0].Value != test.value {
			t.Errorf("%q: want %s = %q, got %+v", test.content, test.key, test.value, got)
		}
	}
}

func TestNoPartHidesBehindRepeats(t *testing.T) {
	const workflow = ".github/workflows/a.yml"
	step := "jobs: {a: {steps: [{run: '" + strings.Repeat("secrets[ secrets.A ", 2*maxCapabilities)
	if got := deserved(load(t), workflow, step+"'}]}}", step+"secrets.B'}]}}", true); got != model.Alert {
		t.Errorf("a new secret after many deserves %s", got)
	}
}

func BenchmarkAnalyzeWorkflow(b *testing.B) {
	step := "      - {uses: a/b@v1, with: {key: '${{ secrets.A }}'}}\n      - run: make test && echo all is well\n"
	file, c := fileAt(".github/workflows/a.yml", "jobs:\n  a:\n    steps:\n"+strings.Repeat(step, 200)), load(b)
	b.SetBytes(file.Size)
	for b.Loop() {
		c.Analyze(file)
	}
}
