package doctor

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"trustwatch/internal/agent"
	"trustwatch/internal/agent/hook"
	"trustwatch/internal/sys/safefs"
	"trustwatch/internal/text/display"
)

// AgentHooks checks that each agent in use will call the hook.
func AgentHooks() Check { return Check{Name: "agents", Run: checkAgentHooks} }

func checkAgentHooks(_ context.Context, env Env) (findings []Finding) {
	for _, settings := range AgentsInUse(env.Dirs.Home) {
		path := settings.Path(env.Dirs.Home)
		content, err := readSettings(path)
		finding, hindered := HookProblem(settings, path, content)
		if err != nil {
			finding = unreadable(path, err)
		} else if !hindered {
			finding = OK("the hook is installed for " + settings.Title)
		}
		findings = append(findings, finding)
	}
	return findings
}

// AgentsInUse returns the agents that have a folder of settings, or are on PATH and have yet to make one.
func AgentsInUse(home string) (found []hook.Settings) {
	for _, settings := range hook.Supported {
		_, folderErr := os.Stat(settings.UserFolder(home))
		if _, pathErr := exec.LookPath(string(settings.ID)); folderErr == nil || pathErr == nil {
			found = append(found, settings)
		}
	}
	return found
}

// HasHook reports whether an agent's settings call the hook at all.
func HasHook(settings hook.Settings, home string) bool {
	content, _ := readSettings(settings.Path(home)) // what cannot be read calls nothing
	hooks, _, _ := settings.Installed(content)
	return len(hooks) > 0
}

// readSettings follows a link, as into a dotfiles repository. A missing file is empty.
func readSettings(path string) ([]byte, error) {
	data, err := safefs.Load(resolve(path))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return data, err
}

func unreadable(path string, err error) Finding {
	return Note(fmt.Sprintf("%s cannot be read: %s", display.Path(path), display.Line(safefs.Cause(err))),
		"correct that file")
}

// HookProblem says what keeps an agent from running the hook, if anything does.
func HookProblem(settings hook.Settings, path string, content []byte) (finding Finding, hindered bool) {
	install := fmt.Sprintf("run `trustwatch agent install %s`", settings.Agent)
	hooks, missing, err := settings.Installed(content)
	switch key, off := hook.SwitchedOff(content); {
	case err != nil:
		return unreadable(path, err), true
	case len(hooks) == 0:
		return Note(settings.Title+" has no hook, so it is not told what was quarantined", install), true
	case len(missing) > 0:
		return Problem(settings.Title+" does not call the hook for "+strings.Join(missing, ", "), install), true
	case off:
		return Problem(settings.Title+" has all hooks switched off", "remove "+key+" from "+display.Path(path)), true
	}
	for _, hook := range hooks {
		if _, err := exec.LookPath(hook.Program); err != nil {
			return Problem(fmt.Sprintf("%s calls %s, which is not there", settings.Title, display.Path(hook.Program)),
				install), true
		}
	}
	if settings.Agent == agent.Codex {
		return codexProblem(path, hooks)
	}
	return finding, false
}

func codexProblem(path string, hooks []hook.Hook) (finding Finding, hindered bool) {
	folder := filepath.Dir(path)
	config := filepath.Join(folder, "config.toml")
	data, err := readSettings(config)
	if err != nil {
		return unreadable(config, err), true
	}
	trust, err := hook.ParseCodexTrust(data)
	if err != nil {
		return unreadable(config, err), true
	}
	if trust.SwitchedOff() {
		return Problem("Codex has all hooks switched off",
			"remove `hooks = false` under [features] from "+display.Path(config)), true
	}
	resolved, _ := safefs.Resolve(folder)
	skipped := slices.DeleteFunc(hooks, func(installed hook.Hook) bool {
		return trust.Runs(path, installed) || trust.Runs(filepath.Join(resolved, filepath.Base(path)), installed)
	})
	if len(skipped) == 0 {
		return finding, false
	}
	var events []string
	for _, installed := range skipped {
		events = append(events, display.Line(installed.Event))
	}
	const message = "Codex silently skips a hook that is not trusted, and trustwatch's is not (%s)"
	return Problem(fmt.Sprintf(message, strings.Join(events, ", ")),
		"start `codex`, type /hooks and trust each trustwatch entry"), true
}
