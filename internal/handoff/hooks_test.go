package handoff

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"trustwatch/internal/model"
)

// installedHook returns the pre-commit hook that a real manager writes, as if the manager were at program.
func installedHook(t *testing.T, manager, script string) func(program string) string {
	t.Helper()
	dir := newProject(t, manager)
	runIn(t, dir, script)
	data, err := os.ReadFile(filepath.Join(dir, ".git/hooks/pre-commit"))
	if err != nil {
		t.Fatal(err)
	}
	real := regexp.MustCompile(`[" ](/\S+/` + manager + `)[" ]`).FindStringSubmatch(string(data))[1]
	return func(program string) string { return strings.ReplaceAll(string(data), real, program) }
}

// askedAbout returns the capabilities of a pre-commit hook that need a decision.
func askedAbout(t *testing.T, hook string) []model.Capability {
	f := fileAt(".git/hooks/pre-commit", hook)
	f.Watched = func(path string) bool { return model.Within(path, "/srv") }
	return slices.DeleteFunc(load(t).Analyze(f).Capabilities, func(c model.Capability) bool {
		return c.Action == model.Record
	})
}

func TestPrek(t *testing.T) {
	stubFor := installedHook(t, "prek", "echo 'repos: []' >.pre-commit-config.yaml; prek install")
	installed := stubFor("/opt/bin/prek")
	if got := askedAbout(t, installed); len(got) > 0 {
		t.Errorf("an installed prek: got %s", brief(got))
	}
	if got := load(t).HookManagers([]byte(installed)); !slices.Equal(got, []string{"prek"}) {
		t.Errorf("managers: %q", got)
	}
	for _, test := range []struct {
		name, hook, rule string
		shared           bool
	}{
		{"in the project", stubFor(testRoot + "/.venv/bin/prek"), "stub.program", false},
		{"in a scratch folder", stubFor("/tmp/prek"), "stub.program", false},
		{"an unknown version", installed + "# new\n", "stub.unknown", true},
		{"an unknown version in the project", stubFor(testRoot+"/prek") + "# new\n", "git.hook", false},
		{"another program", stubFor("/bin/sh"), "stub.unknown", true},
		{"another config", strings.Replace(installed, " -- ", " --config=x.yaml -- ", 1), "git.hook", false},
	} {
		asPlainHook := identify("git.hook", fmt.Sprintf("%x", sha256.Sum256([]byte(test.hook))), "pre-commit")
		got := askedAbout(t, test.hook)
		if len(got) != 1 || got[0].Rule != test.rule || got[0].Shared != test.shared || got[0].ID != asPlainHook {
			t.Errorf("%s: got %+v", test.name, got)
		}
	}
}

func TestAProgramInAnotherWorkTreeIsTheSame(t *testing.T) {
	const program = "/node_modules/lefthook-linux-x64/bin/lefthook"
	stubFor := installedHook(t, "lefthook", "echo 'pre-commit: {jobs: [{run: make}]}' >lefthook.yml; lefthook install")
	at := func(file string) model.Capability { return askedAbout(t, stubFor(file))[0] }
	trees := []string{testRoot, "/srv/fix", testRoot + "/.claude/worktrees/a"}
	approved := at(testRoot + program)
	for file, want := range map[string]bool{
		trees[1] + program:          true,
		trees[2] + program:          true,
		"/srv/stranger" + program:   false,
		"/tmp" + program:            false,
		trees[1] + "/sub" + program: false,
	} {
		if got := slices.Contains(Aliases(at(file), trees), approved.ID); got != want {
			t.Errorf("%s: covered is %v", file, got)
		}
	}
	if Aliases(at("/srv/renamed"+program), []string{"/srv/renamed"})[0] != Aliases(approved, trees)[0] {
		t.Error("the first alias depends on where the work tree is")
	}
	if got := Aliases(model.Capability{Rule: "git.fsmonitor", Value: testRoot + "/x"}, trees); got != nil {
		t.Errorf("another rule has the aliases %v", got)
	}
}
