// Package state opens the state folders that earlier versions wrote. Never edit
// one: record a new folder for a new format, with the script beside this file.
package state

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"trustwatch/e2e/harness"
	"trustwatch/e2e/testenv"
)

func TestMain(m *testing.M) { harness.Main(m, harness.Options{Failpoints: true}) }

func withEachFormat(t *testing.T, test func(t *testing.T, site *harness.Site)) {
	folders, _ := filepath.Glob("testdata/format-*")
	if len(folders) == 0 {
		t.Fatal("there is no recorded folder")
	}
	for _, folder := range folders {
		t.Run(filepath.Base(folder), func(t *testing.T) {
			site := siteWith(t, folder)
			test(t, site)
		})
	}
}

func want(t *testing.T, output string, texts ...string) {
	t.Helper()
	for _, text := range texts {
		if !strings.Contains(output, text) {
			t.Errorf("no %q in:\n%s", text, output)
		}
	}
}

func TestTheLedgerItemsAndPinsAreReadWhole(t *testing.T) {
	withEachFormat(t, wantReadWhole)
}

func wantReadWhole(t *testing.T, site *harness.Site) {
	recorded, _ := os.ReadFile(site.Path("recorded/log.jsonl"))
	entries := site.Log()
	if len(entries) != strings.Count(string(recorded), "\n") {
		t.Errorf("the ledger has %d entries", len(entries))
	}
	var contents string
	for _, entry := range entries {
		want(t, string(recorded), entry.Hash, entry.Path, string(entry.SHA256))
		if entry.ID != "" {
			contents += site.Run("trustwatch", "show", "--raw", string(entry.ID))
		}
	}
	want(t, contents, "echo allowed", "echo rejected", "echo waiting", "Changed.")
	site.Run("trustwatch", "log", "--verify")
	want(t, site.Run("trustwatch", "pending"), "post-merge", "tools/search")
	want(t, site.Run("trustwatch", "mcp", "list"), "docs", "/srv/server.sh")
}

// resume puts the workspace back where it was recorded, and carries on from there.
const resume = `mkdir -p /srv/shop/.vscode; cp recorded/server.sh /srv; cd /srv/shop
git init -q --template=; mkdir .git/hooks
{ echo '// saved again'; cat ~/recorded/tasks.json; } >.vscode/tasks.json
install ~/recorded/pre-commit .git/hooks
trustwatchd 2>/dev/null &
trustwatch status --wait >/dev/null
trustwatch allow "$(trustwatch pending --json | grep post-merge | cut -d'"' -f4)"
trustwatch check
cat .git/hooks/* .vscode/tasks.json
trustwatch scope show
echo '{"jsonrpc":"2.0","id":1,"method":"tools/list"}' |
	DESCRIPTION=Changed. trustwatch mcp run --name docs -- sh /srv/server.sh
trustwatch log --verify`

func TestApprovalsScopesAndPinsStillHold(t *testing.T) {
	withEachFormat(t, wantResumed)
}

func wantResumed(t *testing.T, site *harness.Site) {
	bwrap := testenv.Program(t, "bwrap")
	output := site.Run(bwrap, "--dev-bind", "/", "/", "--tmpfs", "/srv", "--unshare-pid",
		"--proc", "/proc", "--die-with-parent", "sh", "-ec", resume)
	want(t, output, "echo allowed", "echo waiting", "saved again", "Fix the VAT rounding", `"tools":[]`)
}

func TestACrashDuringTheMigrationLosesNothing(t *testing.T) {
	for _, step := range []string{"migrating", "migrated"} {
		t.Run(step, func(t *testing.T) {
			site := siteWith(t, "testdata/format-1")
			site.Write("failpoints/"+step, "", 0o644)
			if result := site.Try("env", "FAILPOINTS="+site.Path("failpoints"), "trustwatchd"); result.Status != -1 {
				t.Fatalf("the daemon was not killed: %+v", result)
			}
			wantReadWhole(t, site)
			wantResumed(t, site)
		})
	}
}

func TestALimitOnAddressSpaceIsNoDamage(t *testing.T) {
	if harness.UnderRaceDetector() {
		t.Skip("the race detector needs more address space than that")
	}
	site := siteWith(t, "testdata/format-1")
	output := site.Run("sh", "-ec", `(ulimit -v 2200000; exec trustwatchd 2>/dev/null) &
		trustwatch status --wait || true; trustwatch pending; kill $!; wait; ls .local/state/trustwatch`)
	want(t, output, "post-merge", "tools/search")
	if strings.Contains(output, "damaged") || strings.Contains(output, "database") {
		t.Error(output)
	}
}

func siteWith(t *testing.T, folder string) *harness.Site {
	site := harness.New(t, harness.Options{Failpoints: true})
	if err := os.CopyFS(site.Path("recorded"), os.DirFS(folder)); err != nil {
		t.Fatal(err)
	}
	site.Run("sh", "-ec", `mkdir -p .local/state .config/trustwatch; cp recorded/config.yaml .config/trustwatch
				mv recorded/state .local/state/trustwatch; chmod -R go= .local/state`)
	return site
}
