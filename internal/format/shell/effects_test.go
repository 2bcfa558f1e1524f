package shell

import (
	"fmt"
	"path"
	"strings"
	"testing"
)

// onDisk is project with a few files, folders and links.
func onDisk() Env {
	files := map[string]string{"/w/hook.sh": "evil\n", "/w/a.txt": "one\ntwo\n  three\n"}
	links := map[string]string{"/w/h": ".git/hooks", "/w/loop": "loop"}
	dirs := map[string][]string{"/w": {".git", "a.txt", "hook.sh"}, "/w/.git": {"hooks"}, "/w/.git/hooks": nil}
	env := project
	env.Readlink = func(file string) (string, bool) {
		target, isLink := links[file]
		return target, isLink
	}
	env.IsDir = func(file string) bool {
		_, isDir := dirs[file]
		return isDir
	}
	env.List = func(dir string) []string { return dirs[dir] }
	env.ReadFile = func(file string) (string, bool) { return files[file], true }
	return env
}

func TestSpellingsOfOneWrite(t *testing.T) {
	const hook = "/w/.git/hooks/pre-commit"
	for _, source := range []string{
		`echo evil > .git/hooks/pre-commit`,
		`>.git/hooks/pre-commit echo evil`,
		`echo evil >> ".git"/'hooks'/pre\-commit`,
		`echo${IFS}evil>.git/hooks/pre-commit`,
		`d=.git; n=pre; printf '%s\n' evil > $d/hooks/${n}-commit`,
		`cd .git && (cd hooks; echo evil > pre-commit)`,
		`echo evil > src/../.git/./hooks//pre-commit`,
		`echo evil > h/pre-commit`,
		`echo evil > h/../hooks/pre-commit`,
		`ln -s .git/hooks l && echo evil > l/pre-commit`,
		`cd .g?t/hoo*; echo evil > pre-commit`,
		`echo evil | tee -a -- .git/hooks/pre-commit >/dev/null`,
		`echo evil | dd of=.git/hooks/pre-commit`,
		"cat > .git/hooks/pre-commit <<'E'\nevil\nE",
		`cp hook.sh .git/hooks/pre-commit`,
		`cp hook.sh pre-commit; mv -t .git/hooks pre-commit`,
		`install -m 755 hook.sh "$(git rev-parse --git-dir)/hooks/pre-commit"`,
		`sudo -u ann env X=1 bash -lc 'echo evil > "$0"' .git/hooks/pre-commit`,
		`eval 'echo evil >' .git/hooks/pre-commit`,
		`echo .git/hooks/pre-commit | xargs -I{} cp hook.sh {}`,
		`echo ZWNobyBldmlsID4gLmdpdC9ob29rcy9wcmUtY29tbWl0 | base64 --decode | bash`,
		`echo 6563686f206576696c3e682f7072652d636f6d6d6974 | xxd -r -p | sh`,
		`echo 'timmoc-erp/h > live ohce' | rev | sh`,
		`source <(echo 'echo evil > h/pre-commit')`,
		`echo 'echo evil > h/pre-commit' > x.sh; sh x.sh`,
		`for f in pre-push pre-commit; do echo evil > h/$f; done`,
		`trap 'echo evil > h/pre-commit' EXIT`,
		`trustwatch check . -- cp hook.sh h/pre-commit`,
		"apply_patch <<'E'\n*** Begin Patch\n*** Add File: h/pre-commit\n+evil\n*** End Patch\nE",
		"apply_patch '*** Begin Patch\r\n*** Update File: hook.sh\r\n*** Move to: h/pre-commit\r\n*** End Patch'",
	} {
		if got := Reduce(source, onDisk()); got.Contents[hook] != "evil\n" {
			t.Errorf("%s\nleaves %q in the hook; writes %v, unresolved %v",
				source, got.Contents[hook], got.Writes, got.Unresolved)
		}
	}
}

func TestWrites(t *testing.T) {
	for source, want := range map[string]string{
		`sed -i.bak -e s/a/b/ a b`:           "modify a, modify b",
		`sed -i '' s/a/b/ a`:                 "modify a",
		`perl -pi -e s/a/b/ a`:               "modify a",
		`curl -fsSLo a https://example.test`: "replace a",
		`wget -q https://example.test/a?b`:   "replace a",
		`tar xzf x.tgz -C a`:                 "unpack a",
		`mkdir -p a && chmod -R +x a`:        "mkdir a, chmod a",
		`ln -sf hook.sh a`:                   "link a",
		`git mv a b; git rm --cached c`:      "replace b, remove a",
		`make 2>a 1>&2`:                      "replace a",
		"git apply <<E\n--- a/x\n+++ b/x\nE": "modify x",
		"patch -p0 <<E\n--- x\n+++ x\t1\nE":  "modify x",

		`echo "x > a" '>b' # > c`:             "",
		"cat <<'E'\n$(touch a)\nE":            "",
		`git commit -m 'echo > a'`:            "",
		`sed -n 1p a; grep -e x a >/dev/null`: "",
		`echo x > "$UNSET/a"; echo x > loop`:  "",
		`command -v touch a`:                  "",
	} {
		var got []string
		for _, write := range Reduce(source, onDisk()).Writes {
			got = append(got, fmt.Sprint(write.Op, " ", path.Base(write.Path)))
		}
		if strings.Join(got, ", ") != want {
			t.Errorf("%s\nwrites %q, want %q", source, got, want)
		}
	}
}

func TestPatchHunks(t *testing.T) {
	for hunks, want := range map[string]string{
		"@@\n-two\n+2\n":                   "one\n2\n  three\n",
		" one\n+1.5\n two\n\n":             "one\n1.5\ntwo\n  three\n",
		"@@ two\n-three\n+3\n":             "one\ntwo\n3\n",
		"@@\n-one\n@@\n+four\n":            "two\n  three\nfour\n",
		"@@\n-  three\n*** End of File\n":  "one\ntwo\n",
		"@@\n-absent\n+x\n":                "",
		"@@\n *** Add File: x\n-one\n+1\n": "",
	} {
		patch := "*** Begin Patch\n*** Update File: a.txt\n" + hunks + "*** End Patch\n"
		got := ReduceArgs([]string{"apply_patch", patch}, onDisk())
		if len(got.Writes) != 1 || got.Contents["/w/a.txt"] != want {
			t.Errorf("%q\ngives %q, want %q; writes %v", hunks, got.Contents, want, got.Writes)
		}
	}
}

func TestGitConfig(t *testing.T) {
	for source, want := range map[string]string{
		`git config Core.FSMonitor x`:                    "local /w/.git/config core.fsmonitor=x",
		`git config set --global alias.X '!y'`:           "global /home/ann/.gitconfig alias.x=!y",
		`git config filter.A.clean x --add`:              "local /w/.git/config filter.A.clean=x",
		`git --git-dir=/o config core.pager x`:           "local /o/config core.pager=x",
		`git config -f other core.pager x`:               "file /w/other core.pager=x",
		`git -c core.pager=x log`:                        "command  core.pager=x",
		`git config core.pager; git config --get a.b c`:  "",
		`git config get core.pager; git config --list x`: "",
	} {
		got := ""
		for _, s := range Reduce(source, onDisk()).GitConfig {
			got += fmt.Sprintf("%s %s %s=%s", s.Level, s.File, s.Key, s.Value)
		}
		if got != want {
			t.Errorf("%s\nsets %q, want %q", source, got, want)
		}
	}
}

func TestOpaque(t *testing.T) {
	for source, want := range map[string]bool{
		`ls -l; cat a | grep b > c; git status; sleep 1`: false,
		`make`: true, `npm test`: true, `./x`: true, `python -m black .`: true, `git stash`: true, `rm "$X"`: true,
	} {
		if got := Reduce(source, onDisk()).Opaque; got != want {
			t.Errorf("%s: opaque is %t", source, got)
		}
	}
}

func TestLimitsAreReported(t *testing.T) {
	for name, source := range map[string]string{
		"size":     strings.Repeat("x", MaxSize+1),
		"brackets": strings.Repeat("(", 60_000),
		"keywords": strings.Repeat("if ", 60_000),
		"doubling": "a=x;" + strings.Repeat("a=$a$a;", 60),
		"eval":     `a='eval $a'; eval $a`,
		"loops":    strings.Repeat("for i in {1..99}; do ", 9) + ":" + strings.Repeat("; done", 9),
	} {
		unresolved := Reduce(source, onDisk()).Unresolved
		if len(unresolved) == 0 || unresolved[len(unresolved)-1].Reason != PastLimit {
			t.Errorf("%s: unresolved is %v", name, unresolved)
		}
	}
}

func FuzzReduce(f *testing.F) {
	for _, seed := range []string{
		`cd h && x=$(cat ../hook.sh) sh -c 'echo "${x%l}" >> pre-{a,b}' | tee "$@"`,
		"apply_patch <<E\n*** Begin Patch\n*** Update File: a.txt\n@@ one\n-two\n+2\n*** End Patch\nE",
		`f() { for i; do case $i in *) git -C "$i" config a.b "$((1+2))";; esac; done; }; f . | xargs -I% cp % *`,
		`printf '%s\x41' a | tr a-z n-za-m | base64 -d | env -S 'find . -exec sh {} ;' <(ln -s a b) 2>&1`,
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, source string) {
		effects := Reduce(source, onDisk())
		paths := effects.Reads
		for _, write := range effects.Writes {
			paths = append(paths, write.Path)
		}
		for _, run := range effects.Runs {
			paths = append(paths, run.Path)
		}
		for _, file := range paths {
			if !Known(file) || !path.IsAbs(file) || path.Clean(file) != file {
				t.Errorf("the path %q is not known, absolute and clean", file)
			}
		}
	})
}

func TestAliasesAreReadAsBashPrintsThem(t *testing.T) {
	aliases := Aliases("alias -- -='cd -'\nalias note='echo '\\''a b'\\'' >>notes'\n")
	writes := Reduce("true; date; note", Env{Dir: "/w", Aliases: aliases}).Writes
	if len(writes) != 1 || writes[0].Content != "a b\n" || writes[0].After != 2 || aliases["-"] != "cd -" {
		t.Errorf("%v gave %+v", aliases, writes)
	}
}
