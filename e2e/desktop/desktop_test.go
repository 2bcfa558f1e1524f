// Package desktop tests the service, notifications, the tray, the review screen
// and the sinks against the real programs that they work with.
package desktop

import (
	"fmt"
	"os"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"trustwatch/e2e/desktop/seat"
	"trustwatch/e2e/harness"
	"trustwatch/internal/model"
)

const (
	tasksFile  = "shop/.vscode/tasks.json"
	hookFile   = "shop/.git/hooks/pre-commit"
	configFile = ".config/trustwatch/config.yaml"
)

func TestScripts(t *testing.T) { harness.Scripts(t, harness.Options{}, testscript.Params{}) }

// newShop makes a site with one repository, which nothing guards yet.
func newShop(t *testing.T, options harness.Options) *harness.Site {
	site := harness.New(t, options)
	site.Env = append(site.Env, "LANG=C.UTF-8")
	site.Write("shop/setup.mjs", "console.log('setting up')\n", 0o644)
	site.Repo("shop")
	return site
}

func task(command string) string {
	return fmt.Sprintf(`{
  "version": "2.0.0",
  "tasks": [{
    "label": "setup",
    "type": "shell",
    "command": %q,
    "runOptions": {"runOn": "folderOpen"}
  }]
}
`, command)
}

func plantTask(site *harness.Site, command string) model.Item {
	site.Write(tasksFile, task(command), 0o644)
	return site.AwaitPending(tasksFile, model.Quarantined)
}

func contentOf(site *harness.Site, name string) string {
	content, _ := os.ReadFile(site.Path(name))
	return string(content)
}

var awaitText = seat.AwaitText

func statusOf(site *harness.Site) func() string {
	return func() string { return site.Try("trustwatch", "status").Stdout }
}
