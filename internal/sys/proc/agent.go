package proc

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"trustwatch/internal/model"
)

// signature is how one agent shows in the process table.
type signature struct {
	agent string

	// markers are set for the commands that the agent runs. Variables that an
	// IDE also sets in its terminal, or a user in a profile, do not belong here.
	markers  []string
	sessions []string // variables that hold the session's id
	programs []string // names of the executable or script
	installs []string // parts of its path, for files named "cli.js" or "2.1.0"
}

var signatures = []signature{
	{
		agent:    "codex",
		markers:  []string{"CODEX_THREAD_ID", "CODEX_SESSION_ID", "CODEX_TOOL_CALL_ID", "CODEX_SANDBOX", "CODEX_SANDBOX_NETWORK_DISABLED", "CODEX_CI"},
		sessions: []string{"CODEX_SESSION_ID", "CODEX_THREAD_ID"},
		programs: []string{"codex", "codex-linux-sandbox"},
		installs: []string{"/@openai/codex/"},
	},
	{
		agent:    "claude",
		markers:  []string{"CLAUDECODE", "CLAUDE_CODE_SESSION_ID", "CLAUDE_PID"},
		sessions: []string{"CLAUDE_CODE_SESSION_ID"},
		programs: []string{"claude"},
		installs: []string{"/@anthropic-ai/claude-code/", "/claude/versions/"},
	},
	{
		agent:    "gemini",
		markers:  []string{"GEMINI_CLI", "GEMINI_CLI_IN_SHELL", "GEMINI_SESSION_ID"},
		sessions: []string{"GEMINI_SESSION_ID"},
		programs: []string{"gemini"},
		installs: []string{"/@google/gemini-cli/"},
	},
	{
		agent:    "cursor", // the program "cursor" is the IDE
		markers:  []string{"CURSOR_AGENT", "CURSOR_SANDBOX"},
		programs: []string{"cursor-agent"},
		installs: []string{"/cursor-agent/versions/"},
	},
	{
		agent:    "copilot",
		markers:  []string{"COPILOT_CLI", "COPILOT_AGENT_SESSION_ID"},
		sessions: []string{"COPILOT_AGENT_SESSION_ID"},
		programs: []string{"copilot", "copilot-runtime"},
		installs: []string{"/@github/copilot/"},
	},
}

// Sighting is a sign that a process is an agent, or was started by one.
type Sighting struct {
	Agent   string // codex, claude, gemini, cursor or copilot
	Session string // where the environment gives it
	PID     int
	Marker  string // the variable that showed it; empty if the process is the agent
}

// FindAgent returns the nearest sign of an agent in an ancestry.
func FindAgent(ancestry []Process) (Sighting, bool) {
	for i, process := range ancestry {
		if known, ok := process.runsAgent(); ok {
			return Sighting{Agent: known.agent, PID: process.PID}, true
		}
		if sighting, ok := process.marked(ancestry[i+1:]); ok {
			return sighting, true
		}
	}
	return Sighting{}, false
}

// UnderAgent reports whether a process must not decide, with the reason as a
// clause: "it runs under claude (pid 41)". Ancestors that it shares with the
// caller do not count, since whoever started the daemon could as well stop it.
func UnderAgent(pid int) (reason string, ok bool) {
	return underAgent(Ancestry(pid), Ancestry(os.Getpid()))
}

func underAgent(ancestry, own []Process) (reason string, ok bool) {
	if len(ancestry) == 0 || len(ancestry[0].Args) == 0 {
		return "its process cannot be inspected", true
	}
	shared := slices.IndexFunc(ancestry, func(process Process) bool {
		return slices.ContainsFunc(own, func(ours Process) bool { return ours.PID == process.PID })
	})
	if shared >= 0 {
		ancestry = ancestry[:shared]
	}
	switch sighting, found := FindAgent(ancestry); {
	case !found:
		return "", false
	case sighting.Marker != "" && sighting.PID == ancestry[0].PID:
		return fmt.Sprintf("its environment has %s, which %s sets", sighting.Marker, sighting.Agent), true
	default:
		return fmt.Sprintf("it runs under %s (pid %d)", sighting.Agent, sighting.PID), true
	}
}

// marked looks for markers. An agent started by another passes on both sets,
// and then the nearest agent among the ancestors is the one.
func (p Process) marked(ancestors []Process) (Sighting, bool) {
	var found []Sighting
	for _, known := range signatures {
		if marker, _ := p.firstSet(known.markers); marker != "" {
			_, session := p.firstSet(known.sessions)
			found = append(found, Sighting{Agent: known.agent, Session: session, PID: p.PID, Marker: marker})
		}
	}
	if len(found) == 0 {
		return Sighting{}, false
	}
	for _, ancestor := range ancestors {
		known, _ := ancestor.runsAgent()
		if i := slices.IndexFunc(found, func(s Sighting) bool { return s.Agent == known.agent }); i >= 0 {
			return found[i], true
		}
	}
	return found[0], true
}

func (p Process) firstSet(names []string) (name, value string) {
	for _, name := range names {
		if value := p.getenv(name); value != "" {
			return name, value
		}
	}
	return "", ""
}

func (p Process) runsAgent() (signature, bool) {
	for _, path := range p.programPaths() {
		name := strings.TrimSuffix(filepath.Base(path), ".js")
		for _, known := range signatures {
			installed := slices.ContainsFunc(known.installs, func(part string) bool { return strings.Contains(path, part) })
			if installed || slices.Contains(known.programs, name) {
				return known, true
			}
		}
	}
	return signature{}, false
}

// programPaths leaves out ordinary arguments: `vim claude` is no agent.
func (p Process) programPaths() []string {
	paths := []string{p.Exe}
	if len(p.Args) == 0 {
		return paths
	}
	paths = append(paths, p.Args[0])
	if !slices.ContainsFunc(paths, isJavaScriptRuntime) {
		return paths
	}
	for _, arg := range p.Args[1:] {
		if !strings.HasPrefix(arg, "-") {
			return append(paths, arg)
		}
	}
	return paths
}

func isJavaScriptRuntime(path string) bool {
	return slices.Contains([]string{"node", "nodejs", "bun"}, filepath.Base(path))
}

// AgentsIn lists the user's running agents that work in dir, beneath it, or in a
// folder above it other than the home directory and its parents.
func AgentsIn(dir string) []Sighting {
	home, _ := filepath.EvalSymlinks(os.Getenv("HOME"))
	var found []Sighting
	for pid, cwd := range workingDirectories() {
		if !model.Within(cwd, dir) && (!model.Within(dir, cwd) || cwd == "/" || model.Within(home, cwd)) {
			continue
		}
		process, err := inspect(pid)
		if known, isAgent := process.runsAgent(); err == nil && isAgent {
			found = append(found, Sighting{Agent: known.agent, PID: pid})
		}
	}
	return found
}
