package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"trustwatch/e2e/harness"
	"trustwatch/e2e/testenv"
)

func TestMain(m *testing.M) { harness.Main(m) }

// madeUp adds a commit for each line. Its hook and its filter would each make a marker.
const madeUp = `set -e
save() { git add --all; git commit --quiet --allow-empty --message=x; }
git init --quiet .
mkdir .vscode 'a "b"'; echo 1 > 'a "b"/c'; ln -s .. up; echo '* filter=x' > .gitattributes; save
echo 2 > 'a "b"/c'; save
echo '{"tasks": [{"command": "true", "runOptions": {"runOn": "folderOpen"}}]}' > .vscode/tasks.json; save
git mv 'a "b"' d; save
rm up; mkdir up; echo 3 > up/file; save
save
echo 'use nix' > .envrc; save
printf '#!/bin/sh\ntouch "%s/marker"\n' "$HOME" > .git/hooks/post-checkout; chmod +x .git/hooks/post-checkout
git config filter.x.smudge "touch '$HOME/marker'; cat"
`

func shell(t *testing.T, dir, script string) {
	t.Helper()
	cmd := exec.Command("sh", "-c", script)
	cmd.Dir = dir
	if _, err := output(cmd, ""); err != nil {
		t.Fatal(err)
	}
}

func TestAMadeUpHistory(t *testing.T) {
	testenv.Program(t, "git")
	testenv.Program(t, "dbus-daemon")
	o := options{bin: harness.Binaries(t, harness.Options{}), ways: []way{cloned, pulled, byHand}, pull: 2}
	marker := filepath.Join(testenv.Home(t), "marker")
	source, scratch := testenv.TempDir(t), testenv.TempDir(t)
	shell(t, source, madeUp)

	h, err := copyHistory(t.Context(), source, 100, scratch)
	if err != nil {
		t.Fatal(err)
	}
	got, err := measure(t.Context(), o, h, scratch)
	if err != nil {
		t.Fatal(err)
	}
	var byHand []string
	for _, i := range got.Hand.Interruptions {
		byHand = append(byHand, i.Commit+" "+i.Rule)
	}
	want := []string{h.commits[2].original + " vscode.automatic-task", h.commits[6].original + " direnv.envrc"}
	if !slices.Equal(byHand, want) {
		t.Errorf("by hand: got %v, want %v", byHand, want)
	}
	for _, row := range []string{
		"| 2 of 3 (66.7%) | 2 of 6 (33.3%) | 1 | 1 / 1 / ",
		"| `direnv.envrc` | 1 | 1 |",
	} {
		if page := tables([]result{got}); !strings.Contains(page, row) {
			t.Errorf("no %q in\n%s", row, page)
		}
	}

	if _, err := os.Stat(marker); err == nil {
		t.Fatal("the replay ran the repository's hook or filter")
	}
	shell(t, source, "rm .envrc; git checkout .envrc")
	if _, err := os.Stat(marker); err != nil {
		t.Errorf("the control did not run them: %v", err)
	}
}

func TestPathsThatGitRefusesAreLeftOut(t *testing.T) {
	raw := "id\x00"
	for _, path := range []string{".git/config", "a/.GIT/hooks/x", "../a", "a"} {
		raw += ":000000 100644 0 1 A\x00" + path + "\x00"
	}
	commits, err := parseChanges(raw)
	if err != nil || len(commits[0].changes) != 1 || commits[0].changes[0].path != "a" {
		t.Errorf("got %+v, %v", commits, err)
	}
}

func FuzzParseChanges(f *testing.F) {
	f.Add("id\x00:100644 100755 1 2 R090\x00a\x00b\x00")
	f.Fuzz(func(t *testing.T, raw string) {
		commits, _ := parseChanges(raw)
		for _, c := range commits {
			for _, file := range c.changes {
				if !filepath.IsLocal(file.path) {
					t.Errorf("%q leaves the work tree", file.path)
				}
			}
		}
	})
}
