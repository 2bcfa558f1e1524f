package agent

import (
	"go/build"
	"path"
	"slices"
	"strings"
	"testing"
)

func TestEachAgentIsWhole(t *testing.T) {
	precedences := map[int]ID{}
	for _, a := range All() {
		if Named(a.ID) != a || a.Title == "" {
			t.Errorf("%s has no title, or shares its ID", a)
		}
		if a.Dialect.Sent == nil {
			continue
		}
		if other, taken := precedences[a.Dialect.Precedence]; taken {
			t.Errorf("%s and %s have the same precedence", a, other)
		}
		precedences[a.Dialect.Precedence] = a.ID
	}
	for _, a := range Supported() {
		if a.Dialect.Sent == nil || a.Hooks.CommandKey == "" || len(a.Process.Programs) == 0 {
			t.Errorf("%s lacks a dialect, a hook entry or a program", a)
		}
		if !slices.Contains(a.Settings, path.Join(a.Folder, a.Hooks.Name)) {
			t.Errorf("the settings of %s leave out its hooks", a)
		}
		e := a.Dialect.Events
		understood := slices.Concat(e.Start, e.Prompt, e.Before, e.After, e.Compact, e.Config, e.Stop)
		for _, event := range a.Hooks.Events {
			if !slices.Contains(understood, event) {
				t.Errorf("the hook is installed for %s's %s, which its dialect lacks", a, event)
			}
		}
	}
}

func TestUserFolder(t *testing.T) {
	for _, variable := range LocationVariables() {
		t.Setenv(variable, "/moved")
	}
	t.Setenv("COPILOT_HOME", "relative")
	for a, want := range map[*Agent]string{
		Codex:   "/moved",
		Gemini:  "/moved/.gemini",
		Cursor:  "/home/a/.cursor",
		Copilot: "/home/a/.copilot",
	} {
		if got := a.UserFolder("/home/a"); got != want {
			t.Errorf("%s has the folder %s, want %s", a, got, want)
		}
	}
}

func TestTheTableStaysCheapToLink(t *testing.T) {
	pkg, err := build.ImportDir(".", 0)
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range pkg.Imports {
		if strings.Contains(name, ".") || (strings.HasPrefix(name, "trustwatch/") && path.Base(name) != "userdirs") {
			t.Errorf("it imports %s", name)
		}
	}
}
