package handoff

import (
	"slices"
	"testing"
)

func TestThirdPartyFolder(t *testing.T) {
	c := load(t)
	for _, test := range []struct{ name, rule, folder string }{
		{"vendor/pyo3/.pre-commit-config.yaml", "pre-commit.hook", "vendor/pyo3"},
		{"vendor/ring/.cargo/config.toml", "cargo.tool", "vendor/ring"},
		{"vendor/golang.org/x/a/.envrc", "", "vendor/golang.org/x/a"},
		{"build/_deps/fmt-src/.vscode/tasks.json", "vscode.automatic-task", "build/_deps/fmt-src"},
		{"a/TestData/b/.claude/settings.json", "agent.hook", "a/TestData/b"},
		{"examples/.husky/pre-commit", "husky.hook", "examples"},
		{"examples/a/.githooks/pre-push", "git.hook", "examples/a"},
		{"examples/a/.vscode/tasks.json", "file.unreadable", "examples/a"},
		{"fixtures/a/package.json", "npm.install-script", "fixtures/a"},
		{"fixtures/a/.idea/workspace.xml", "jetbrains.tool-path", "fixtures/a"},
		{".build/checkouts/a/.mcp.json", "agent.mcp-server", ".build/checkouts/a"},

		// Not in such a tree.
		{".vscode/tasks.json", "", ""},
		{"a/b/c/.vscode/tasks.json", "", ""},
		{"vendors/a/.vscode/tasks.json", "", ""},
		{".lefthook/examples/x.sh", "hooks.script", ""},
		{".devcontainer/examples/devcontainer.json", "", ""},
		{".claude/skills/examples/.mcp.json", "", ""},
		{"vendor/a/x.sh", "script.content", ""},

		// What reaches out of one.
		{"vendor/a/.git", "", ""},
		{"vendor/a/.git/config", "git.fsmonitor", ""},
		{"vendor/a/.GIT/hooks/pre-commit", "git.hook", ""},
		{"vendor/a/.git/hooks/pre-commit.d/x", "hooks.script", ""},
		{"vendor/a/.gitattributes", "", ""},
		{"fixtures/a/package.json", "hooks.command", ""},
		{"fixtures/a/package.json", "file.unreadable", ""},
		{"fixtures/a/.lintstagedrc", "hooks.command", ""},
		{"fixtures/a/lint-staged.config.mjs", "hooks.script", ""},
		{"examples/a/.claude/skills/x/SKILL.md", "agent.hook", ""},
		{"examples/a/AGENTS.md", "", ""},
		{"examples/a/.zed/settings.json", "zed.tool", ""},
		{"examples/a/x.run.xml", "", ""},
		{"examples/a/.venv/bin/python", "", ""},
		{"examples/a/gradle/wrapper/gradle-wrapper.properties", "", ""},
		{"examples/.cargo/config.toml", "cargo.tool", ""},
		{"examples/rust-toolchain.toml", "", ""},
	} {
		if folder, ok := c.ThirdPartyFolder(test.name, test.rule); folder != test.folder || ok != (folder != "") {
			t.Errorf("%s, rule %q: got %q, %v; want %q", test.name, test.rule, folder, ok, test.folder)
		}
	}
}

func TestPrekReachesIntoThirdPartyTrees(t *testing.T) {
	c := load(t)
	for manager, want := range map[string]bool{"pre-commit": true, "prek": false} {
		if _, ok := c.ThirdPartyFolder("vendor/a/.pre-commit-config.yaml", "pre-commit.hook", manager); ok != want {
			t.Errorf("with %s: got %v", manager, ok)
		}
	}
}

func TestEveryEntrysReachHolds(t *testing.T) {
	c := load(t)
	for _, e := range c.entries {
		for _, d := range e.Discovered {
			if e.Reach != FolderReach || slices.ContainsFunc(d.Rules, func(id string) bool { return !e.applies(id) }) {
				t.Errorf("%v: %+v is an exception to nothing", e.Paths, d)
			}
		}
		for _, glob := range e.Paths {
			name := nameFor(t, glob)
			if _, ok := c.ThirdPartyFolder("src/a/"+name, ""); ok {
				t.Errorf("src/a/%s counts as third-party", name)
			}
			if _, ok := c.ThirdPartyFolder("vendor/a/"+name, ""); ok && e.Reach != FolderReach {
				t.Errorf("vendor/a/%s does not reach out", name)
			}
		}
	}
}

func TestHuskyInAThirdPartyTreeIsJudgedOnceGitUsesIt(t *testing.T) {
	c := load(t)
	hook := fileAt("examples/a/.husky/_/pre-commit", "#!/usr/bin/env sh\n. \"$(dirname \"$0\")/h\"")
	if got := targets(c.Analyze(hook)); len(got) > 0 {
		t.Errorf("while unused: got %q", got)
	}
	hook.As = ".git/hooks/pre-commit"
	want := []string{"examples/a/.husky/_/h as .husky/_/h", "examples/a/.husky/pre-commit as .husky/pre-commit"}
	if got := targets(c.Analyze(hook)); !slices.Equal(got, want) {
		t.Errorf("under core.hooksPath: got %q", got)
	}
}
