package agent

import (
	"path/filepath"
	"strings"

	"trustwatch/internal/sys/userdirs"
)

// Codex is OpenAI's Codex CLI.
var Codex = define(&Agent{
	ID:    "codex",
	Title: "Codex",
	Order: 10,

	Folder:        ".codex",
	Moves:         []userdirs.Move{{Variable: "CODEX_HOME", Usual: ".codex", Dir: true}},
	SystemFolders: map[string]string{"linux": "/etc/codex", "darwin": "/etc/codex"},
	Settings:      []string{".codex/config.toml", ".codex/hooks.json", ".codex/rules/default.rules"},
	Instructions:  []string{"AGENTS.md", "AGENTS.override.md"},
	MCPServers:    []KeyPath{{"mcp_servers"}},

	Process: Process{
		Markers: []string{
			"CODEX_THREAD_ID", "CODEX_SESSION_ID", "CODEX_TOOL_CALL_ID",
			"CODEX_SANDBOX", "CODEX_SANDBOX_NETWORK_DISABLED", "CODEX_CI",
		},
		Sessions: []string{"CODEX_SESSION_ID", "CODEX_THREAD_ID"},
		Programs: []string{"codex", "codex-linux-sandbox"},
		Installs: []string{"/@openai/codex/"},
	},
	Hooks: HookFile{
		Name:       "hooks.json",
		Grouped:    true,
		Events:     []string{"SessionStart", "UserPromptSubmit", "PreToolUse", "PostToolUse", "Stop"},
		Handler:    Handler{Type: "command", Timeout: hookTimeout},
		CommandKey: KeyCommand,
	},
	Dialect: Dialect{
		Sent: func(p Payload) bool {
			return p.Has("turn_id") || strings.HasPrefix(filepath.Base(p.Text("transcript_path")), "rollout-")
		},
		Precedence: 40,
		Events: Events{
			Start:   []string{"SessionStart"},
			Prompt:  []string{"UserPromptSubmit"},
			Before:  []string{"PreToolUse"},
			After:   []string{"PostToolUse"},
			Compact: []string{"PreCompact", "PostCompact"},
			Stop:    []string{"Stop", "Interrupt", "SessionEnd"},
		},
		Tools: Tools{
			Shell:   []string{"Bash", "exec_command", "shell_command"},
			Patch:   []string{"apply_patch"},
			Passive: []string{"web_search", "view_image", "update_plan", "spawn_agent", "wait_agent"},
		},
	},
})
