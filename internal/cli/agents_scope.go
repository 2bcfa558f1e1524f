package cli

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"trustwatch/internal/api"
	"trustwatch/internal/model"
	"trustwatch/internal/text/display"
)

// recentConversations is how many `scope show` prints for a person.
const recentConversations = 5

func (a *app) scopeCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "scope", GroupID: groupAgents, Short: "Keep agents to the files that their task needs",
		Long: `A scope bounds what agents may change in the workspace around the current
directory. The hook objects to a write outside it, and reports files that changed
outside it. A line "scope: GLOB..." in a prompt bounds that conversation alone.`,
		Example: `  trustwatch scope set 'src/billing/**' '*.md' --task 'Fix the VAT rounding'
  trustwatch scope show
  trustwatch scope clear`,
	}
	var task string
	var asJSON *bool
	set := inWorkspace("set GLOB...", "Bound the writes of every agent in this workspace",
		func(ctx context.Context, here model.Location, globs []string) error {
			return a.setScope(ctx, api.ScopeChange{Location: here, Globs: globs, Task: task})
		})
	set.Args = takes(1, unlimited, "a glob, such as 'src/**'")
	set.Flags().StringVar(&task, "task", "", "what the agents are to do; given back to them after compaction")
	show := inWorkspace("show", "Print the scope, and each conversation's task and the files it touched",
		func(ctx context.Context, here model.Location, _ []string) error {
			return a.showScopes(ctx, here, *asJSON)
		})
	asJSON = jsonFlag(show)
	command.AddCommand(set, show, inWorkspace("clear", "Lift the scopes of this workspace and its conversations", a.clearScope))
	return command
}

func inWorkspace(use, short string, run func(ctx context.Context, here model.Location, args []string) error) *cobra.Command {
	return &cobra.Command{Use: use, Short: short, Args: noArguments, RunE: func(cmd *cobra.Command, args []string) error {
		here, err := resolveDir(".")
		if err != nil {
			return err
		}
		return run(cmd.Context(), model.At(here), args)
	}}
}

func globsOf(scope api.Scope) string { return display.Line(strings.Join(scope.Globs, " ")) }

func (a *app) setScope(ctx context.Context, change api.ScopeChange) error {
	scope, err := api.SetScopeRoute.Call(ctx, a.client, change)
	if err == nil {
		a.say("Agents in %s may now change: %s", display.Path(scope.Workspace), globsOf(scope))
	}
	return err
}

func (a *app) clearScope(ctx context.Context, here model.Location, _ []string) error {
	lifted, err := api.ClearScopeRoute.Call(ctx, a.client, here)
	for _, scope := range lifted {
		a.say("Lifted the scope of %s: %s", ownerOf(scope), globsOf(scope))
	}
	if err == nil && len(lifted) == 0 {
		a.say("No scope is set here.")
	}
	return err
}

func ownerOf(scope api.Scope) string {
	if scope.Session == "" {
		return display.Path(scope.Workspace)
	}
	return display.Line(scope.Agent + " conversation " + scope.Session)
}

func (a *app) showScopes(ctx context.Context, here model.Location, asJSON bool) error {
	scopes, err := api.ScopesRoute.Call(ctx, a.client, here)
	if err != nil {
		return err
	}
	if asJSON {
		return printJSON(scopes...)
	}
	if len(scopes) == 0 || scopes[0].Session != "" {
		a.say("No scope is set for this workspace.")
	}
	older := 0
	for i, scope := range scopes {
		if scope.Session != "" && i < len(scopes)-recentConversations {
			older++
			continue
		}
		if i > 0 || scope.Session != "" {
			a.say("")
		}
		a.printScope(scope)
	}
	if older > 0 {
		a.say("\n--json also lists %s.", display.Count(older, "older conversation"))
	}
	return nil
}

func (a *app) printScope(scope api.Scope) {
	const indent = "\n           "
	a.say("%s %s", a.palette.Bold(ownerOf(scope)), a.palette.Dim("("+display.Ago(scope.Time, time.Now())+")"))
	if scope.Task != "" {
		a.say("  task     %s", strings.ReplaceAll(display.Block(scope.Task), "\n", indent))
	}
	if len(scope.Globs) > 0 {
		a.say("  scope    %s", globsOf(scope))
	}
	var touched []string
	for _, path := range scope.Touched {
		line := display.Line(strings.TrimPrefix(path, scope.Workspace+"/"))
		if slices.Contains(scope.Outside, path) {
			line += a.palette.Yellow("  (outside the scope)")
		}
		touched = append(touched, line)
	}
	if len(touched) > 0 {
		a.say("  touched  %s", strings.Join(touched, indent))
	}
}
