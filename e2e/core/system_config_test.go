package core

import (
	"errors"
	"os"
	"strings"
	"testing"

	"trustwatch/e2e/harness"
	"trustwatch/e2e/testenv"
	"trustwatch/internal/model"
)

// This is not a script, because root writes the file and nobody runs the daemon.
func TestTheSystemFileOverrulesTheUser(t *testing.T) {
	if !testenv.IsRoot() {
		t.Skip("only root can write the system configuration")
	}
	site := harness.New(t, harness.Options{})
	shop := site.Repo("shop")
	site.Write(".config/trustwatch/config.yaml", `overrides: [{rule: "git.*", action: record}]`, 0o644)

	// On their own, the user's settings leave a hook in place.
	daemon := site.StartDaemon("--mode", "observe", shop)
	site.Write("shop/.git/hooks/post-commit", payloads["hook"], 0o755)
	site.Run("trustwatch", "check", "shop", "--", "git", "-C", "shop", "commit", "--allow-empty", "-m", "work")
	site.Run("rm", "ran", "shop/.git/hooks/post-commit") // fails unless the hook ran
	if err := daemon.Stop(); err != nil {
		t.Fatal(err)
	}

	// Under the administrator's file they cannot, and the user is told why.
	site.Write(harness.SystemConfig, "mode: enforce\npin_rules: true\n", 0o644)
	site.StartDaemon("--mode", "observe", shop)
	site.Write("shop/.git/hooks/pre-commit", payloads["hook"], 0o755)
	site.AwaitPending("shop/.git/hooks/pre-commit", model.Quarantined)
	site.Run("git", "-C", "shop", "commit", "--allow-empty", "-m", "work")
	if _, err := os.Stat(site.Path("ran")); !errors.Is(err, os.ErrNotExist) {
		t.Errorf("the hook ran: %v", err)
	}
	const reasons = "your `mode` is ignored; your `overrides` can only make an action stronger"
	if status := site.Run("trustwatch", "status"); !strings.Contains(status, reasons) {
		t.Errorf("the status is:\n%s", status)
	}
	pause := site.Try("trustwatch", "pause", "5m")
	if pause.Status != 1 || !strings.Contains(pause.Stderr, "pinned the mode") {
		t.Errorf("pausing gave %+v", pause)
	}
}
