package gate_test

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

// What runs as root has to stay small enough to audit, and must not gain a parser of workspace files.
func TestTheRootProgramLinksAlmostNothing(t *testing.T) {
	linked := strings.Fields(string(must(exec.Command("go", "list", "-deps", "trustwatch/cmd/trustwatch-gate").Output())))
	standard := strings.Fields(string(must(exec.Command("go", "list", "std").Output())))
	allowed := []string{
		"golang.org/x/sys/unix", "trustwatch/internal/gate/wire",
		"trustwatch/internal/gate/keeper", "trustwatch/cmd/trustwatch-gate",
	}
	unwanted := []string{"net", "os/exec", "encoding/json"}
	for _, name := range linked {
		if slices.Contains(unwanted, name) || (!slices.Contains(standard, name) && !slices.Contains(allowed, name)) {
			t.Errorf("the gate links %s", name)
		}
	}
}

func TestSystemdAcceptsTheUnit(t *testing.T) {
	analyze := testenv.Program(t, "systemd-analyze")
	unit := filepath.Join(t.TempDir(), filepath.Base(unitFile))
	text := strings.ReplaceAll(string(must(os.ReadFile(unitFile))), "/usr/bin", harness.Binaries(t, harness.Options{}))
	if err := os.WriteFile(unit, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
	if said, err := exec.Command(analyze, "verify", "--man=no", unit).CombinedOutput(); err != nil || len(said) > 0 {
		t.Errorf("%v: %s", err, said)
	}
}
