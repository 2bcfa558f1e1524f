package hook

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"trustwatch/internal/format/jsonc"
	"trustwatch/internal/format/shell"
	"trustwatch/internal/sys/userdirs"
)

// timeoutSeconds is how long an agent waits for the hook.
const timeoutSeconds = 30

// Settings describes the file in which an agent looks for the user's hooks.
type Settings struct {
	Agent Name
	Title string
	Own   bool // the file holds nothing but this hook

	variable, folder, file string // the variable overrides the folder under the home directory
	events                 string
	grouped                bool // handlers sit in groups with a matcher
	handler                handler
}

type handler struct {
	Name       string `json:"name,omitempty"`
	Type       string `json:"type,omitempty"`
	Command    string `json:"command,omitempty"`
	Bash       string `json:"bash,omitempty"`
	Timeout    int    `json:"timeout,omitempty"`
	TimeoutSec int    `json:"timeoutSec,omitempty"`
}

// Supported lists the agents that the hook can be installed for.
var Supported = []Settings{
	{
		Agent: Codex, Title: "Codex", variable: "CODEX_HOME", folder: ".codex", file: "hooks.json", grouped: true,
		events:  "SessionStart UserPromptSubmit PreToolUse PostToolUse Stop",
		handler: handler{Type: "command", Timeout: timeoutSeconds},
	},
	{
		Agent: Claude, Title: "Claude Code", variable: "CLAUDE_CONFIG_DIR", folder: ".claude", file: "settings.json", grouped: true,
		events:  "SessionStart UserPromptSubmit PreToolUse PostToolUse PostToolUseFailure ConfigChange Stop",
		handler: handler{Type: "command", Timeout: timeoutSeconds},
	},
	{
		Agent: Gemini, Title: "Gemini CLI", variable: "GEMINI_CLI_HOME", folder: ".gemini", file: "settings.json", grouped: true,
		events:  "SessionStart BeforeAgent BeforeTool AfterTool AfterAgent",
		handler: handler{Name: "trustwatch", Type: "command", Timeout: timeoutSeconds * 1000},
	},
	{
		Agent: Cursor, Title: "Cursor", folder: ".cursor", file: "hooks.json",
		events:  "sessionStart beforeSubmitPrompt preToolUse postToolUse postToolUseFailure preCompact stop",
		handler: handler{Timeout: timeoutSeconds},
	},
	{
		Agent: Copilot, Title: "Copilot CLI", variable: "COPILOT_HOME", folder: ".copilot", file: "hooks/trustwatch.json", Own: true,
		events:  "sessionStart userPromptSubmitted preToolUse postToolUse postToolUseFailure preCompact agentStop",
		handler: handler{Type: "command", TimeoutSec: timeoutSeconds},
	},
}

// Folder returns the agent's own folder.
func (s Settings) Folder(home string) string {
	if s.Agent == Gemini { // its variable stands for the home directory
		return filepath.Join(userdirs.FromEnv(s.variable, home), s.folder)
	}
	return userdirs.FromEnv(s.variable, filepath.Join(home, s.folder))
}

// Path returns the settings file.
func (s Settings) Path(home string) string { return filepath.Join(s.Folder(home), s.file) }

// Hook is one place where settings call `trustwatch hook`.
type Hook struct {
	Event   string
	Program string // as written, so perhaps only a name to find on PATH

	group, index int // group is 0 where there are none
	node         *jsonc.Node
	matcher      string
}

// hookProgram returns the program of a command that is `trustwatch hook` and nothing more.
func hookProgram(command string) (program string, ours bool) {
	if !strings.Contains(command, "trustwatch") {
		return "", false
	}
	effects := shell.Reduce(command, shell.Env{Vars: map[string]string{"HOME": os.Getenv("HOME")}})
	if len(effects.Commands) != 1 || effects.Commands[0].String() != "trustwatch hook" {
		return "", false
	}
	if len(effects.Runs) == 1 {
		return effects.Runs[0].Path, true
	}
	return "trustwatch", true
}

func (s Settings) find(root *jsonc.Node) (hooks []Hook) {
	for _, event := range root.Get("hooks").Fields() {
		groups := []*jsonc.Node{event.Value}
		if s.grouped {
			groups = event.Value.Elements()
		}
		for g, group := range groups {
			handlers := group
			if s.grouped {
				handlers = group.Get("hooks")
			}
			for i, node := range handlers.Elements() {
				if program, ours := hookProgram(object{node}.text("command", "bash")); ours {
					hooks = append(hooks, Hook{event.Key, program, g, i, node, object{group}.text("matcher")})
				}
			}
		}
	}
	return hooks
}

func (s Settings) pathOf(hook Hook) jsonc.Path {
	path := jsonc.Path{"hooks", hook.Event}
	if s.grouped {
		path = path.Index(hook.group).Key("hooks")
	}
	return path.Index(hook.index)
}

func parseSettings(data []byte) (*jsonc.Document, error) {
	document, err := jsonc.Parse(data)
	switch {
	case err != nil:
		return nil, err
	case len(document.Problems) > 0:
		return nil, document.Problems[0]
	case document.Ambiguous != nil:
		return nil, document.Ambiguous
	case document.Root != nil && document.Root.Kind != jsonc.Object:
		return nil, errors.New("it does not hold a JSON object")
	}
	return document, nil
}

// Installed returns where settings call the hook, and the events for which they should but do not.
func (s Settings) Installed(data []byte) (hooks []Hook, missing []string, err error) {
	document, err := parseSettings(data)
	if err != nil {
		return nil, nil, err
	}
	hooks = s.find(document.Root)
	return hooks, s.missing(hooks), nil
}

func (s Settings) missing(hooks []Hook) []string {
	return slices.DeleteFunc(strings.Fields(s.events), func(event string) bool {
		return slices.ContainsFunc(hooks, func(hook Hook) bool { return hook.Event == event })
	})
}

// SwitchedOff names the key by which settings turn every hook off, if they do.
func SwitchedOff(data []byte) (key string, off bool) {
	document, err := jsonc.Parse(data)
	if err != nil {
		return "", false
	}
	if disabled, _ := document.Root.Get("disableAllHooks").AsBool(); disabled {
		return "disableAllHooks", true
	}
	enabled, given := document.Root.Get("hooksConfig", "enabled").AsBool()
	return "hooksConfig.enabled", given && !enabled
}

// Install returns settings that call program as the hook, and are otherwise unchanged.
func (s Settings) Install(data []byte, program string) ([]byte, error) {
	document, err := parseSettings(data)
	if err != nil {
		return nil, err
	}
	command, key, entry := shell.Join(program, "hook"), "command", s.handler
	if s.Agent == Copilot {
		key, entry.Bash = "bash", command
	} else {
		entry.Command = command
	}
	hooks := s.find(document.Root)
	for _, hook := range hooks {
		if hook.Program != program {
			err = errors.Join(err, document.Set(s.pathOf(hook).Key(key), jsonc.Quote(command)))
		}
	}
	if !s.grouped && document.Root.Get("version") == nil {
		err = errors.Join(err, document.Set(jsonc.Path{"version"}, json.RawMessage("1")))
	}
	value, _ := json.Marshal(entry) // strings and numbers cannot fail
	if s.grouped {
		value = fmt.Appendf(nil, `{"hooks":[%s]}`, value)
	}
	for _, event := range s.missing(hooks) {
		// Last, because Codex records its trust in the other groups by position.
		if err := document.Append(jsonc.Path{"hooks", event}, value); err != nil {
			return nil, err
		}
	}
	return document.Bytes(), err
}

// Uninstall returns settings without the hook, nor the lists that held only it.
func (s Settings) Uninstall(data []byte) ([]byte, error) {
	document, err := parseSettings(data)
	if err != nil {
		return nil, err
	}
	for _, hook := range slices.Backward(s.find(document.Root)) {
		path := s.pathOf(hook)
		for len(path) > 1 && holdsOnly(document, path) {
			path = path[:len(path)-1]
		}
		if err := document.Remove(path); err != nil {
			return nil, err
		}
	}
	return document.Bytes(), nil
}

// holdsOnly reports whether the value at path is all that its parent is there for.
func holdsOnly(document *jsonc.Document, path jsonc.Path) bool {
	const depthOfGroup = 3
	parent := document.Root.Get(path[:len(path)-1]...)
	return len(path) == depthOfGroup+1 || len(parent.Items)+len(parent.Members) == 1
}

// Bare reports whether settings hold nothing worth keeping.
func Bare(data []byte) bool {
	return slices.Contains([]string{"", "{}", `{"version":1}`}, strings.Join(strings.Fields(string(data)), ""))
}
