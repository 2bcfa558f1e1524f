package agent

import "trustwatch/internal/sys/userdirs"

// Claude is Anthropic's Claude Code.
var Claude = define(&Agent{
	ID:    "claude",
	Title: "Claude Code",
	Order: 20,

	Folder: ".claude",
	Moves: []userdirs.Move{
		{Variable: "CLAUDE_CONFIG_DIR", Usual: ".claude", Dir: true},
		{Variable: "CLAUDE_CONFIG_DIR", Usual: ".claude.json", Moved: ".claude.json"},
	},
	SystemFolders: map[string]string{
		"linux":  "/etc/claude-code",
		"darwin": "/Library/Application Support/ClaudeCode",
	},
	Settings:         []string{".claude/settings.json", ".claude.json"},
	Instructions:     []string{"CLAUDE.md", "CLAUDE.local.md"},
	ProjectVariables: []string{"CLAUDE_PROJECT_DIR"},
	MCPServers:       []KeyPath{{"mcpServers"}, {"projects", AnyKey, "mcpServers"}},

	Process: Process{
		Markers:  []string{"CLAUDECODE", "CLAUDE_CODE_SESSION_ID", "CLAUDE_PID"},
		Sessions: []string{"CLAUDE_CODE_SESSION_ID"},
		Programs: []string{"claude"},
		Installs: []string{"/@anthropic-ai/claude-code/", "/claude/versions/"},
	},
	Hooks: HookFile{
		Name:    "settings.json",
		Grouped: true,
		Events: []string{
			"SessionStart", "UserPromptSubmit", "PreToolUse", "PostToolUse", "PostToolUseFailure",
			"ConfigChange", "Stop",
		},
		Handler:    Handler{Type: "command", Timeout: hookTimeout},
		CommandKey: KeyCommand,
	},
	Dialect: Dialect{
		// The others copied its protocol, so what shows no sign of them is Claude's.
		Sent:       func(Payload) bool { return true },
		Precedence: 0,
		Events: Events{
			Start:   []string{"SessionStart"},
			Prompt:  []string{"UserPromptSubmit"},
			Before:  []string{"PreToolUse"},
			After:   []string{"PostToolUse", "PostToolUseFailure"},
			Compact: []string{"PreCompact", "PostCompact"},
			Config:  []string{"ConfigChange"},
			Stop:    []string{"Stop", "SessionEnd"},
		},
		Tools: Tools{
			Shell: []string{"Bash", "Monitor"},
			Edit:  []string{"Write", "Edit", "MultiEdit", "NotebookEdit"},
			Read:  []string{"Read"},
			Passive: []string{
				"Grep", "Glob", "LS", "WebFetch", "WebSearch", "TodoWrite", "Task", "Agent", "Skill",
				"ToolSearch", "AskUserQuestion", "EnterPlanMode", "ExitPlanMode",
			},
		},
		CanAsk: true,
	},
})
