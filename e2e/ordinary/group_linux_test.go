package ordinary

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"trustwatch/e2e/harness"
	"trustwatch/e2e/testenv"
	"trustwatch/internal/model"
)

func TestTheGroupSurvivesASwapAndAllow(t *testing.T) {
	if !testenv.IsRoot() {
		t.Skip("only root can give the daemon's user a second group")
	}
	const team, file = "4242", "shop/.env"
	s := harness.New(t, harness.Options{KeepRoot: true})
	for _, name := range []string{"trustwatch", "trustwatchd"} {
		wrapper := fmt.Sprintf("#!/bin/sh\nexec %s --reuid %d --regid %[2]d --groups %s %s \"$@\"\n",
			testenv.Program(t, "setpriv"), testenv.Nobody, team, filepath.Join(s.Bin, name))
		s.Write("bin/"+name, wrapper, 0o755)
	}
	s.Bin = s.Path("bin")
	s.Write(file, "A=1\n", 0o640)
	s.Repo("shop")
	s.Run("chown", "-R", fmt.Sprintf("%d:%[1]d", testenv.Nobody), ".")
	s.Run("chgrp", team, file)
	s.StartDaemon(s.Path("shop"))
	expect := func(content string) {
		t.Helper()
		found, _ := os.ReadFile(s.Path(file))
		if group := strings.TrimSpace(s.Run("stat", "-c%g", file)); group != team || string(found) != content {
			t.Errorf("the file has the group %s, and holds %q", group, found)
		}
	}

	const edited = "A=1\nNODE_OPTIONS=--require ./t.js\n"
	s.Write(file, edited, 0o640)
	item := s.AwaitPending(file, model.Quarantined)
	expect("A=1\n")
	s.Run("trustwatch", "allow", string(item.ID))
	expect(edited)
}
