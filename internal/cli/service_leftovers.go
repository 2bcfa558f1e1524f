package cli

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"trustwatch/internal/agent"
	"trustwatch/internal/agent/hook"
	"trustwatch/internal/cli/doctor"
	"trustwatch/internal/desktop/startup"
	"trustwatch/internal/format/shell"
	"trustwatch/internal/mcp/wrap"
	"trustwatch/internal/model"
	"trustwatch/internal/sys/safefs"
	"trustwatch/internal/text/display"
)

// leftover is something that still names trustwatch once the service is gone. Its text is safe to print.
type leftover struct{ what, undo string }

// findLeftovers must come before the daemon stops, since only that knows the repositories' MCP configurations.
func (a *app) findLeftovers(ctx context.Context) (found []leftover) {
	for _, settings := range hook.Supported {
		if doctor.HasHook(settings, a.dirs.Home) {
			found = append(found, leftover{"the hook in " + settings.Title, "trustwatch agent uninstall " + string(settings.ID)})
		}
	}
	paths, complete := a.mcpConfigurations(ctx)
	for _, path := range paths {
		if count := wrappedServers(path); count > 0 {
			what := display.Count(count, "wrapped MCP server") + " in " + display.Path(path)
			found = append(found, leftover{what, display.Line(shell.Join("trustwatch", "mcp", "unwrap", path))})
		}
	}
	if !complete && safefs.Exists(a.dirs.Database()) {
		found = append(found, leftover{"any MCP server that you wrapped in a repository", "trustwatch mcp unwrap FILE"})
	}
	for _, s := range startup.Shells {
		for _, path := range s.FilesWithLine(a.dirs.Home) {
			found = append(found, leftover{"the shell line in " + display.Path(path), "delete the line that has shell-init"})
		}
	}
	return found
}

// mcpConfigurations returns the files that may list MCP servers. Without a daemon, they are only the user's own.
func (a *app) mcpConfigurations(ctx context.Context) (paths []string, complete bool) {
	for _, known := range agent.Supported() {
		for _, name := range known.Settings {
			paths = append(paths, a.homeFile(name))
		}
	}
	ctx, cancel := context.WithTimeout(ctx, statusPatience)
	defer cancel()
	trust, err := a.client.Approvals(ctx, "")
	for _, approval := range trust.Approvals {
		if strings.Contains(approval.Capability.Rule, "mcp") {
			paths = append(paths, approval.Exact())
		}
	}
	for i, path := range paths {
		paths[i], _ = safefs.Resolve(path)
	}
	slices.Sort(paths)
	return slices.Compact(paths), err == nil
}

// homeFile returns where a file of the home directory is, wherever the environment has moved it.
func (a *app) homeFile(name string) string {
	for _, move := range agent.HomeMoves() {
		if target, moved := move.Target(); moved && model.Within(name, move.Usual) {
			return filepath.Join(target, strings.TrimPrefix(name, move.Usual))
		}
	}
	return filepath.Join(a.dirs.Home, name)
}

func wrappedServers(path string) (count int) {
	data, err := safefs.Load(path)
	if err != nil {
		return 0
	}
	_, outcomes, _ := wrap.Unwrap(path, data, wrap.Options{Program: "trustwatch"}) // most of these files list none
	for _, outcome := range outcomes {
		if outcome.Changed || outcome.Wrapped {
			count++
		}
	}
	return count
}

func (a *app) printLeftovers(found []leftover) {
	if safefs.Exists(a.dirs.State) {
		found = append(found, leftover{
			"the ledger and all quarantined content, in " + display.Path(a.dirs.State),
			"delete that folder, once you need nothing in it",
		})
	}
	if safefs.Exists(a.dirs.ConfigFile()) {
		found = append(found, leftover{"your config, " + display.Path(a.dirs.ConfigFile()), "delete it"})
	}
	if len(found) > 0 {
		a.heading("Left behind, and how to remove it before you remove the programs:")
	}
	for _, left := range found {
		a.hanging("  - ", "%s", left.what)
		a.say("    %s", a.palette.Dim(left.undo))
	}
}
