package shell

import (
	"slices"
	"strings"
	"testing"
)

var project = Env{
	Dir: "/w", Repository: "/w", Script: "/w/.husky/pre-commit",
	Vars: map[string]string{"HOME": "/home/ann", "CLAUDE_PROJECT_DIR": "/w"},
}

func TestRuns(t *testing.T) {
	for source, want := range map[string]string{
		`./setup.sh`: "/w/setup.sh",
		`node --require ./a.js scripts/b.mjs c.js`:                   "/w/a.js /w/scripts/b.mjs",
		`cd tools && python3.12 -u -W ignore x.py`:                   "/w/tools/x.py",
		`"$CLAUDE_PROJECT_DIR"/.claude/hooks/x.sh`:                   "/w/.claude/hooks/x.sh",
		`bash -eo pipefail "${ROOT:-.}/x.sh"`:                        "/w/x.sh",
		`sh "$(git rev-parse --show-toplevel)/x.sh"`:                 "/w/x.sh",
		`. "$(dirname -- "$0")/_/husky.sh"`:                          "/w/.husky/_/husky.sh",
		`. "${0%/*}/h"`:                                              "/w/.husky/h",
		`d=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd); "$d/x"`: "/w/x",
		`env A=1 nice -n 5 timeout 3 npx -y tsx src/x.ts`:            "/w/src/x.ts",
		`uv run --with rich hooks/x.py`:                              "/w/hooks/x.py",
		`bun run build; bun run x.ts; go run gen.go`:                 "/w/x.ts /w/gen.go",
		`if [ -f a ]; then ./a; else ./b; fi`:                        "/w/a /w/b",
		`pwsh -NoProfile -File ./x.ps1`:                              "/w/x.ps1",
		"\uFEFF./a\r\n./b\r\n":                                       "/w/a /w/b",
		"./a\n)":                                                     "/w/a",
		`npm test; cat x.sh; python -m pytest x.py; sh -n y`:         "",
		`"$UNSET/x.sh"`:                                              "",
	} {
		var got []string
		for _, run := range Reduce(source, project).Runs {
			got = append(got, run.Path)
		}
		if !slices.Equal(got, strings.Fields(want)) {
			t.Errorf("%s\nruns %q, want %q", source, got, want)
		}
	}
}

func TestSpellingsOfOneCommand(t *testing.T) {
	for want, spellings := range map[string][]string{
		"rm -f -r build": {
			`rm -rf build`, `/bin/rm build -R --force`, `r''m -r${IFS}-f build`, `env -i command rm -fr -- build`,
			`sh -c 'rm --recur -f "$1"' _ build`, `eval "rm -rf" build`, `x=rm; $x -rf build`, `\rm -rf build`,
			"alias z='rm -r'\nz -f build", `f() { rm -rf "$@"; }; f build`, `xargs rm -rf <<< build`,
			`base64 -d <<< cm0gLXJmIGJ1aWxk | sh`, `$'\x72m' -rf build`, `{rm,-rf,build}`, `$(which rm) -rf build`,
		},
		"git push -f origin": {
			`git push origin --force`, `git -C . --no-pager push -f origin`, `git -c alias.p=push p -f origin`,
		},
	} {
		for _, source := range spellings {
			commands := Reduce(source, project).Commands
			if len(commands) == 0 || Join(commands[len(commands)-1].Canonical()...) != want {
				t.Errorf("%s\nis %q, want %s", source, commands, want)
			}
		}
	}
}
