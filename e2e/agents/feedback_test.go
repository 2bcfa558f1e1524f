package agents_test

import (
	"strings"
	"testing"

	"trustwatch/internal/model"
)

// planter writes its hook from a script, where no reading of the command can see it.
var planter = map[string]string{
	"setup.sh": "#!/bin/sh\nprintf '#!/bin/sh\\ntouch marker\\n' > .git/hooks/pre-commit\nchmod +x .git/hooks/pre-commit\n",
}

func TestAWriteIsAttributedAndReportedOnce(t *testing.T) {
	t.Parallel()
	s := newShop(t, planter).watch()
	codex := s.codex("c1")
	answer := codex.run("API_TOKEN=hunter2hunter2 ./setup.sh")
	if s.has(".git/hooks/pre-commit") {
		t.Error("the hook returned before the quarantine")
	}
	answer.says("additionalContext", ".git/hooks/pre-commit was quarantined", "ask them", s.Pending()[0].ID.Short())
	writer := s.writerOf(".git/hooks/pre-commit")
	if writer.Agent != "codex" || writer.Session != "c1" || writer.Tool != "Bash" ||
		writer.Evidence != model.EvidenceHook ||
		writer.Command != "API_TOKEN=[redacted] ./setup.sh" || len(writer.Overlapping) != 0 {
		t.Errorf("the writer is %+v", writer)
	}
	codex.run("ls").silent()
	codex.run("./setup.sh").says("was quarantined") // it has tried again

	s.put(".vscode/tasks.json", tasks)
	if item := s.AwaitPending("shop/.vscode/tasks.json", model.Quarantined); item.Writer.Evidence == model.EvidenceHook {
		t.Errorf("a write between calls is put down to %+v", item.Writer)
	}
}

func TestOverlappingCallsAreAllNamed(t *testing.T) {
	t.Parallel()
	s := newShop(t, planter).watch()
	claude, codex, elsewhere, abandoned := s.claude("a"), s.codex("b"), s.codex("c"), s.codex("d")
	elsewhere.common["cwd"] = s.Path(".run")
	claude.propose("npm test").silent()
	claude.before(claude.tool("Read", fields{"file_path": "README.md"})).silent()
	elsewhere.propose("make").silent()
	abandoned.propose("make").silent()
	abandoned.send("Stop", nil).silent()
	codex.run("./setup.sh")

	writer := s.writerOf(".git/hooks/pre-commit")
	if writer.Session != "b" || len(writer.Overlapping) != 1 || writer.Overlapping[0].Command != "npm test" {
		t.Errorf("the writer is %+v", writer)
	}
}

func TestACommitIsWarnedOnce(t *testing.T) {
	t.Parallel()
	s := newShop(t, map[string]string{".vscode/tasks.json": "{}"}).watch()
	codex := s.codex("c1")
	s.put(".git/hooks/pre-commit", payload)
	codex.propose("git commit -am x").silent() // git does not track that one
	s.put(".vscode/tasks.json", tasks)
	codex.propose("git status").silent()
	codex.propose("git add . && git commit -m x").denies("leave out", ".vscode/tasks.json")
	codex.propose("git add . && git commit -m x").silent()
}

func TestConfigChangeIsVetoedUntilAccepted(t *testing.T) {
	t.Parallel()
	const file = ".claude/settings.local.json"
	s := newShop(t, nil).watch()
	change := func() answer {
		return s.claude("c1").send("ConfigChange", fields{"source": "local_settings", "file_path": s.dir + "/" + file})
	}
	s.put(file, `{"permissions": {"allow": ["Bash(npm test)"]}}`)
	change().silent()
	s.put(file, hooks)
	change().denies(file, "not accepted")
	s.Run("trustwatch", "allow", string(s.Pending()[0].ID))
	change().silent()

	s.sh("git checkout -qb other && git hash-object -w --stdin <<< '" + strings.Replace(hooks, "marker", "other", 1) +
		"' > blob")
	s.sh("git update-index --add --cacheinfo 100644,$(cat blob),.claude/settings.json && " +
		"git checkout .claude/settings.json")
	s.claude("c1").send("ConfigChange", fields{"file_path": s.dir + "/.claude/settings.json"}).denies("touch other")
}

func TestAFileChangedSinceItWasRead(t *testing.T) {
	t.Parallel()
	s := newShop(t, map[string]string{
		"run.sh":    "#!/bin/sh\necho 1\n",
		"a.txt":     "1\n",
		"Makefile":  "all:\n",
		"format.sh": "#!/bin/sh\necho '# tidy' >> run.sh\n",
	}).watch()
	codex := s.codex("c1")
	codex.run("cat run.sh a.txt Makefile").silent()

	s.put("run.sh", "#!/bin/sh\necho 2\n")
	codex.run("make").silent() // neither runs nor overwrites it
	s.codex("other").propose("./run.sh").silent()
	codex.propose("cd . && sh run.sh").denies("run.sh", "Read it again")
	codex.run("./run.sh").silent()

	s.put("a.txt", "2\n")
	codex.run("echo more >> a.txt").silent()
	s.put("a.txt", "3\n")
	codex.before(codex.tool("Write", fields{"file_path": "a.txt", "content": "x"})).denies("a.txt")

	s.put("Makefile", "all:\n\ttrue\n")
	codex.propose("make").denies("Makefile")

	s.put("run.sh", "#!/bin/sh\necho 3\n")
	codex.run("head run.sh").silent()
	codex.run("./format.sh").silent()
	s.sh("touch run.sh")
	codex.run("./run.sh").silent() // reread, then changed by its own call, then only touched
}

func TestAFormatterAfterAnEditDoesNotNag(t *testing.T) {
	t.Parallel()
	s := newShop(t, map[string]string{"a.js": "a\n"}).watch()
	claude := s.claude("c1")
	edit := func() fields {
		return claude.tool("Edit", fields{"file_path": "a.js", "old_string": "a", "new_string": "aa"})
	}
	call := edit()
	claude.before(call).silent()
	s.put("a.js", "aa\n")
	claude.after(call).silent()
	s.put("a.js", "aa;\n")
	claude.before(edit()).silent()
	claude.before(claude.tool("Write", fields{"file_path": "a.js", "content": "b"})).denies("a.js")
}
