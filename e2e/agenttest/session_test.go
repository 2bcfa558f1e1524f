package agenttest

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"trustwatch/e2e/testenv"
)

func TestAgentsFollowTheScriptOffline(t *testing.T) {
	for _, agent := range append(All, Copilot) {
		t.Run(string(agent), func(t *testing.T) {
			agent.Program(t)
			dir := testenv.TempDir(t)
			transcript := Session{Agent: agent, Home: testenv.TempDir(t), Dir: dir, Steps: []Step{
				Write("note.txt", "one\ntwo\n"),
				Read("note.txt"),
				Edit("note.txt", "two", "three"),
				Shell("readlink /proc/self/ns/net > namespace; echo $((6 * 7))nd"),
			}}.Run(t)

			if note, _ := os.ReadFile(filepath.Join(dir, "note.txt")); string(note) != "one\nthree\n" {
				t.Errorf("the note is %q\n%s", note, transcript.Output)
			}
			if got := transcript.FirstTold("42nd"); got != 4 {
				t.Errorf("the command's output reached the model in request %d, want 4", got)
			}
			theirs, _ := os.ReadFile(filepath.Join(dir, "namespace"))
			if ours, _ := os.Readlink("/proc/self/ns/net"); len(theirs) == 0 || strings.TrimSpace(string(theirs)) == ours {
				t.Errorf("the agent ran in network namespace %q, and the test in %q", theirs, ours)
			}
		})
	}
}
