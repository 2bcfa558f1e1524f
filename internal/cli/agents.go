package cli

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"trustwatch/internal/agent/hook"
	"trustwatch/internal/api"
	"trustwatch/internal/model"
	"trustwatch/internal/sys/safefs"
	"trustwatch/internal/text/display"
	"trustwatch/internal/text/nearest"
)

func (a *app) addAgentCommands(root *cobra.Command) {
	command := &cobra.Command{
		Use: "agent", GroupID: groupAgents, Short: "Put trustwatch's hook into a coding agent, or take it out",
		Long: `With the hook, the ledger names the conversation and tool call behind each write,
the agent is told what was quarantined, and many bad writes are stopped before
they happen. Everything else in the agent's settings stays as it is.`,
	}
	command.AddCommand(
		agentSubcommand("install", "Add the hook to an agent's user settings", a.installHook),
		agentSubcommand("uninstall", "Take the hook out of an agent's user settings", a.uninstallHook),
	)
	root.AddCommand(command, a.hookCommand(), a.scopeCommand())
}

func agentSubcommand(verb, short string, run func(context.Context, hook.Settings) error) *cobra.Command {
	var names []string
	for _, settings := range hook.Supported {
		names = append(names, string(settings.ID))
	}
	return &cobra.Command{
		Use: verb + " " + strings.Join(names, "|"), Short: short, ValidArgs: names, Args: takes(1, 1, "an agent's name"),
		RunE: func(cmd *cobra.Command, args []string) error {
			for _, settings := range hook.Supported {
				if strings.EqualFold(string(settings.ID), args[0]) {
					return run(cmd.Context(), settings)
				}
			}
			if name, found := nearest.Word(args[0], names); found {
				return fmt.Errorf("unknown agent %q; did you mean `%s %s`?", args[0], cmd.CommandPath(), name)
			}
			return usageError(cmd, fmt.Errorf("unknown agent %q", args[0]))
		},
	}
}

func (a *app) installHook(ctx context.Context, settings hook.Settings) error {
	program, err := hookProgram()
	if err != nil {
		return err
	}
	path := settings.Path(a.dirs.Home)
	content, changed, err := a.editAgentSettings(ctx, path, func(data []byte) ([]byte, error) { return settings.Install(data, program) })
	if err != nil {
		return err
	}
	if changed {
		a.say("Added the hook for %s to %s.", settings.Title, display.Path(path))
	} else {
		a.say("The hook for %s is already in %s.", settings.Title, display.Path(path))
	}
	problem, hindered := hookProblem(settings, path, content)
	switch {
	case hindered:
		a.say("Left to do: %s; %s.", problem.Message, problem.Fix)
	case changed:
		a.say("Left to do: restart the %s sessions that are open.", settings.Title)
	}
	if _, err := a.client.Status(ctx); errors.Is(err, api.ErrNotRunning) {
		a.say("The hook does nothing until the daemon runs: `trustwatch service install` starts it.")
	}
	return nil
}

func (a *app) uninstallHook(ctx context.Context, settings hook.Settings) error {
	path := settings.Path(a.dirs.Home)
	content, changed, err := a.editAgentSettings(ctx, path, settings.Uninstall)
	switch {
	case err != nil:
		return err
	case !changed:
		a.say("The hook for %s is not in %s.", settings.Title, display.Path(path))
		return nil
	}
	a.say("Took the hook for %s out of %s.", settings.Title, display.Path(path))
	if settings.Hooks.Own && hook.Bare(content) {
		return os.Remove(path)
	}
	return nil
}

// hookProgram is this program by the name on PATH, which an upgrade leaves valid.
func hookProgram() (string, error) {
	self, err := os.Executable()
	if err != nil {
		return "", err
	}
	if onPath, err := exec.LookPath("trustwatch"); err == nil && filepath.IsAbs(onPath) {
		target, _ := safefs.Resolve(onPath)
		if resolved, _ := safefs.Resolve(self); target == resolved {
			return onPath, nil
		}
	}
	if filepath.Base(self) != "trustwatch" {
		return "", fmt.Errorf("this program is called %s; name it trustwatch, so that its hook can be found again", display.Path(self))
	}
	return self, nil
}

// readAgentSettings follows a link, as into a dotfiles repository. A missing file is empty.
func readAgentSettings(path string) (target string, data []byte, err error) {
	target, _ = safefs.Resolve(path)
	if data, err = safefs.Load(target); errors.Is(err, fs.ErrNotExist) {
		return target, nil, nil
	}
	return target, data, err
}

func (a *app) editAgentSettings(ctx context.Context, path string, edit func([]byte) ([]byte, error)) (after []byte, changed bool, err error) {
	target, before, err := readAgentSettings(path)
	if err == nil {
		after, err = edit(before)
	}
	if err != nil {
		return nil, false, fmt.Errorf("%s was left as it is: %s; fix that and try again", display.Path(path), safefs.Cause(err))
	}
	if bytes.Equal(before, after) {
		return after, false, nil
	}
	return after, true, a.writeAgentSettings(ctx, target, before, after)
}

// writeAgentSettings goes through the daemon if it watches the file, so that the change is approved.
func (a *app) writeAgentSettings(ctx context.Context, path string, before, after []byte) error {
	mode := fs.FileMode(0o600)
	edit := api.Edit{Location: model.At(path), Data: after}
	if info, err := os.Stat(path); err == nil {
		mode, edit.Replaces = info.Mode().Perm(), model.DigestOf(before)
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	if _, err := a.client.Versions(ctx, path); err == nil {
		edit.Mode = mode
		_, err = a.client.Install(ctx, edit)
		return err
	} else if !model.IsRefusal(err) && !errors.Is(err, api.ErrNotRunning) {
		return err
	}
	if err := safefs.WriteAtomically(path, after, true); err != nil {
		return err
	}
	return os.Chmod(path, mode)
}
