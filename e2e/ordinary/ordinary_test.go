// Package ordinary runs everyday work with the real tools beside the daemon.
// None of it may fail or lose anything, and only a new automatic command may be
// quarantined. The git that is tested is the first on PATH.
//
//	TRUSTWATCH_TEST_NPM=DIR   holds `npm pack husky lefthook lefthook-OS-ARCH`
//	TRUSTWATCH_TEST_GATE=1    runs everything with the gate on, which takes root
package ordinary

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"trustwatch/e2e/harness"
	"trustwatch/e2e/testenv"
)

var withGate = os.Getenv("TRUSTWATCH_TEST_GATE") != ""

func TestOrdinaryWork(t *testing.T) {
	testenv.Program(t, "git")
	if withGate && os.Geteuid() != 0 {
		testenv.Missing(t, "root, for the gate")
	}
	harness.Scripts(t, harness.Options{KeepRoot: withGate}, testscript.Params{
		Setup: func(env *testscript.Env) error {
			env.Values[stateKey{}] = &state{t: env.T()}
			env.Vars = append(env.Vars,
				"npm_config_offline=true", "npm_config_audit=false", "npm_config_update_notifier=false",
				"UV_OFFLINE=1", "GIT_EDITOR=true")
			if withGate {
				startGate(t, env)
			}
			return nil
		},
		Condition: gitIsAtLeast,
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"sh": shell, "task": writeTask, "clean": treeIsClean, "package": findPackage,
			"baseline": baseline, "quiet": quiet, "untouched": untouched, "alerted": alerted,
			"held": held, "allow": allowAll,
		},
	})
}

type stateKey struct{}

// state is what one running script holds.
type state struct {
	t   testscript.T
	seq uint64 // how far it has read the ledger
}

func stateOf(ts *testscript.TestScript) *state { return ts.Value(stateKey{}).(*state) }

func startGate(t *testing.T, env *testscript.Env) {
	gate := exec.Command(filepath.Join(harness.Binaries(t, harness.Options{}), "trustwatch-gate"))
	gate.Env = env.Vars
	if err := gate.Start(); err != nil {
		env.T().Fatal(err)
	}
	env.Defer(func() {
		_ = gate.Process.Kill()
		_ = gate.Wait()
	})
	testenv.Eventually(t, "the gate listens", func() bool {
		_, err := os.Stat(env.Getenv("TRUSTWATCH_GATE_SOCKET"))
		return err == nil
	})
}

// gitIsAtLeast answers conditions such as [git:2.45].
func gitIsAtLeast(condition string) (bool, error) {
	var have, want [2]int
	if _, err := fmt.Sscanf(condition, "git:%d.%d", &want[0], &want[1]); err != nil {
		return false, fmt.Errorf("unknown condition %q", condition)
	}
	version, err := exec.Command("git", "version").Output()
	if err == nil {
		_, err = fmt.Sscanf(string(version), "git version %d.%d", &have[0], &have[1])
	}
	return slices.Compare(have[:], want[:]) >= 0, err
}

// sh TEXT runs a line of shell, which must succeed.
func shell(ts *testscript.TestScript, _ bool, args []string) {
	ts.Check(ts.Exec("sh", "-ec", strings.Join(args, " ")))
}

// task DIR WORD gives a project a task that echoes WORD when the folder opens.
func writeTask(ts *testscript.TestScript, _ bool, args []string) {
	const tasks = `{
  "version": "2.0.0",
  "tasks": [{
    "label": "greet",
    "type": "shell",
    "command": "echo %s",
    "runOptions": {"runOn": "folderOpen"}
  }]
}
`
	dir := filepath.Join(ts.MkAbs(args[0]), ".vscode")
	ts.Check(os.MkdirAll(dir, 0o755))
	ts.Check(os.WriteFile(filepath.Join(dir, "tasks.json"), fmt.Appendf(nil, tasks, args[1]), 0o644))
}

// clean [DIR] checks that git sees no change and no stray file.
func treeIsClean(ts *testscript.TestScript, _ bool, args []string) {
	ts.Check(ts.Exec("git", "-C", append(args, ".")[0], "status", "--porcelain"))
	if changes := ts.ReadFile("stdout"); changes != "" {
		ts.Fatalf("the work tree is not clean:\n%s", changes)
	}
}

// package VARIABLE GLOB names an npm tarball, so that installing it needs no network.
func findPackage(ts *testscript.TestScript, _ bool, args []string) {
	dir := os.Getenv("TRUSTWATCH_TEST_NPM")
	if found, _ := filepath.Glob(filepath.Join(dir, args[1])); dir != "" && len(found) > 0 {
		ts.Setenv(args[0], found[0])
		return
	}
	missing := "this test needs " + args[1] + " in the folder that TRUSTWATCH_TEST_NPM names"
	if testenv.InCI() {
		ts.Fatalf("%s, and CI is set", missing)
	}
	stateOf(ts).t.Skip(missing)
}
