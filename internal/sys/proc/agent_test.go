package proc

import (
	"encoding/binary"
	"slices"
	"strings"
	"testing"
)

// running describes a process by its command line, with leading NAME=value words as its environment.
func running(pid int, command string) Process {
	words := strings.Fields(command)
	first := slices.IndexFunc(words, func(word string) bool { return !strings.Contains(word, "=") })
	return Process{PID: pid, Exe: words[first], Args: words[first:], env: words[:first]}
}

func TestFindAgent(t *testing.T) {
	for lineage, want := range map[string]string{
		"sh < /usr/bin/claude":                                          "claude",
		"sh < /home/a/.local/share/claude/versions/2.1.0":               "claude",
		"sh < node /lib/node_modules/@anthropic-ai/claude-code/cli.js":  "claude",
		"sh < node --max-old-space-size=4096 /usr/bin/gemini -p hello":  "gemini",
		"sh < node /usr/lib/node_modules/@openai/codex/bin/codex.js":    "codex",
		"CURSOR_AGENT=1 sh < /opt/cursor/cursor":                        "cursor",
		"cp < COPILOT_CLI=1 sh":                                         "copilot",
		"CODEX_CI=1 CLAUDECODE=1 sh < CODEX_CI=1 claude < sh < codex":   "claude",
		"CODEX_CI=1 CLAUDECODE=1 sh < CLAUDECODE=1 codex < sh < claude": "codex",

		"CURSOR_TRACE_ID=1 CLAUDE_CODE_SSE_PORT=1 bash < /opt/cursor/cursor": "",
		"CODEX_HOME=/x GEMINI_API_KEY=k CLAUDECODE= bash":                    "",
		"sh < vim claude":             "",
		"sh < node build.js gemini":   "",
		"sh < /home/claude/bin/emacs": "",
	} {
		var ancestry []Process
		for i, command := range strings.Split(lineage, " < ") {
			ancestry = append(ancestry, running(i+1, command))
		}
		if got, ok := FindAgent(ancestry); got.Agent != want || ok != (want != "") {
			t.Errorf("%s: got %q, %v; want %q", lineage, got.Agent, ok, want)
		}
	}
}

func TestUnderAgent(t *testing.T) {
	ours := []Process{running(3, "CLAUDECODE=1 sh"), running(2, "claude"), running(1, "init")}
	own := append([]Process{running(4, "trustwatchd")}, ours...)
	cli := running(9, "trustwatch allow")
	for want, below := range map[string][]Process{
		"":                             {cli, running(8, "bash")},
		"it runs under codex (pid 7)":  {cli, running(8, "bash"), running(7, "codex")},
		"it runs under cursor (pid 8)": {cli, running(8, "CURSOR_AGENT=1 bash")},
		"its environment has CLAUDECODE, which claude sets": {running(9, "CLAUDECODE=1 trustwatch allow")},
		"its process cannot be inspected":                   {{PID: 9, Name: "zombie"}},
	} {
		if got, ok := underAgent(append(below, ours...), own); got != want || ok != (want != "") {
			t.Errorf("got %q, %v; want %q", got, ok, want)
		}
	}
	if _, ok := UnderAgent(0); !ok {
		t.Error("pid 0 may decide")
	}
}

func procArgs(count uint32, rest string) []byte {
	return append(binary.NativeEndian.AppendUint32(nil, count), rest...)
}

func TestParseProcArgs(t *testing.T) {
	exe, args, env := parseProcArgs(procArgs(3, "/bin/sh\x00\x00\x00sh\x00\x00x\x00A=1\x00\x00"))
	if exe != "/bin/sh" || !slices.Equal(args, []string{"sh", "", "x"}) || !slices.Equal(env, []string{"A=1"}) {
		t.Errorf("got %q %q %q", exe, args, env)
	}
}
