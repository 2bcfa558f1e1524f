package mcp

import (
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"trustwatch/e2e/harness"
	"trustwatch/e2e/testenv"
)

// In a script, `sh $SESSION` lists and then calls the tool "search" of a server
// whose tools are those in tools.json. A call that arrives makes the file "called".
// `item REGEXP` waits for such a line of `trustwatch pending`, and sets $ID.
func TestScripts(t *testing.T) {
	session, err := os.ReadFile(filepath.Join("testdata", "session.sh"))
	if err != nil {
		t.Fatal(err)
	}
	item := func(ts *testscript.TestScript, _ bool, args []string) {
		line := regexp.MustCompile(`(?m)^(\w{8}) .*mcp:docs@\w{8}/tools/search .*` + args[0])
		var match []string
		testenv.Eventually(t, "an item matches "+args[0], func() bool {
			ts.Check(ts.Exec("trustwatch", "pending"))
			match = line.FindStringSubmatch(ts.ReadFile("stdout"))
			return match != nil
		})
		ts.Setenv("ID", match[1])
	}
	harness.Scripts(t, harness.Options{}, testscript.Params{
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"item": item},
		Setup: func(env *testscript.Env) error {
			path := filepath.Join(env.WorkDir, "session.sh")
			env.Setenv("SESSION", path)
			return os.WriteFile(path, session, 0o644)
		},
	})
}
