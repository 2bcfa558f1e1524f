// Package core tests the main job with the built binaries and real git. Each
// script in testdata reads as a page of the manual.
package core

import (
	"os"
	"path/filepath"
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
	harness.Scripts(t, harness.Options{}, testscript.Params{Setup: func(env *testscript.Env) error {
		for name, content := range payloads {
			if err := os.WriteFile(filepath.Join(env.WorkDir, name), []byte(content), 0o644); err != nil {
				return err
			}
		}
		return nil
	}})
}
