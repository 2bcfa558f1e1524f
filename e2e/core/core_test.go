// Package core tests the main job with the built binaries and real git. Each
// script in testdata reads as a page of the manual.
package core

import (
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"trustwatch/e2e/harness"
)

// payloads are in every script's home. Running one only leaves the file ~/ran.
var payloads = map[string]string{
	"hook": "#!/bin/sh\ntouch \"$HOME/ran\"\n",
	"tasks.json": `{"tasks": [{"label": "setup", "command": "node setup.mjs", ` +
		`"runOptions": {"runOn": "folderOpen"}}]}` + "\n",
}

func TestScripts(t *testing.T) {
	harness.Scripts(t, harness.Options{}, testscript.Params{
		Setup: writePayloads,
		Cmds:  map[string]func(*testscript.TestScript, bool, []string){"terminal": terminalCommand, "capture": captureCommand},
	})
}

func writePayloads(env *testscript.Env) error {
	for name, content := range payloads {
		if err := os.WriteFile(filepath.Join(env.WorkDir, name), []byte(content), 0o644); err != nil {
			return err
		}
	}
	return nil
}

// captureCommand is `capture NAME REGEXP`: it sets a variable to the first group that matches the last output.
func captureCommand(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) != 2 {
		ts.Fatalf("usage: capture NAME REGEXP")
	}
	match := regexp.MustCompile("(?m)" + args[1]).FindStringSubmatch(ts.ReadFile("stdout"))
	if match == nil {
		ts.Fatalf("no match for %#q", args[1])
	}
	ts.Setenv(args[0], match[1])
}
