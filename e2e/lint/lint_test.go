// Package lint drives `trustwatch lint`, and compares it with the real Codex on request.
package lint

import (
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"trustwatch/e2e/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }

func TestScripts(t *testing.T) { harness.Scripts(t, harness.Options{}, testscript.Params{}) }
