package supervisor

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"trustwatch/internal/agent"
	"trustwatch/internal/agent/scope"
	"trustwatch/internal/api"
	"trustwatch/internal/format/shell"
	"trustwatch/internal/model"
	"trustwatch/internal/text/display"
)

// lookTime bounds one look at a workspace, which an agent waits for.
const lookTime = 5 * time.Second

// scopes returns all that bound the conversation. A write must satisfy each, so
// a prompt cannot widen what was set for the workspace.
func (x *exchange) scopes() (scopes []*scope.Scope) {
	if x.talk.scope != nil {
		scopes = append(scopes, x.talk.scope)
	}
	for _, bound := range x.store.workspaceScopes() {
		workspace := bound.scope.Workspace
		if model.Within(x.talk.Dir, workspace) || model.Within(x.event.Dir, workspace) ||
			model.Within(workspace, x.talk.Dir) {
			scopes = append(scopes, bound.scope)
		}
	}
	return scopes
}

func (c *conversation) tree(workspace string) *scope.Tree {
	if c.trees[workspace] == nil {
		c.trees[workspace] = scope.NewTree(workspace)
	}
	return c.trees[workspace]
}

// excludes reports whether a scope forbids a change to a path.
func (x *exchange) excludes(bounds *scope.Scope, path string, isDir bool) bool {
	if model.Within(path, bounds.Workspace) {
		return !bounds.Admits(path) && !x.talk.tree(bounds.Workspace).Holds(path, isDir)
	}
	return model.Within(x.talk.Dir, bounds.Workspace) && !x.isScratch(path, bounds.Workspace)
}

// isScratch reports whether a path outside the workspace is a temporary file, a
// cache, or one of an agent's own notes.
func (x *exchange) isScratch(path, workspace string) bool {
	if rest, inHome := strings.CutPrefix(path, x.self.home+"/"); inHome {
		top, _, _ := strings.Cut(rest, "/")
		isAgents := func(a *agent.Agent) bool { return a.Folder == top }
		return top == ".cache" || slices.ContainsFunc(agent.Supported(), isAgents)
	}
	for _, temp := range []string{"/tmp", "/var/tmp", "/dev/shm", os.TempDir(), x.event.Vars["TMPDIR"]} {
		if rest, inTemp := strings.CutPrefix(path, resolve(temp)+"/"); inTemp && filepath.IsAbs(temp) {
			top, _, _ := strings.Cut(rest, "/")
			return !model.Within(workspace, filepath.Join(resolve(temp), top)) // its neighbours are not scratch
		}
	}
	return false
}

func (x *exchange) checkScope(c *call) {
	for _, bounds := range x.scopes() {
		var outside []string
		for _, path := range c.sortedTargets() {
			before := c.targets[path]
			isDir := before.mode.IsDir() || slices.ContainsFunc(c.Writes, func(w shell.Write) bool {
				return w.Path == path && stampOf(w.From).mode.IsDir()
			})
			fleeting := !before.exists() && c.removes(path)
			if !fleeting && x.excludes(bounds, path, isDir) {
				outside = append(outside, path)
			}
		}
		if len(outside) > 0 {
			x.object(api.Ask, "this would change %s, outside the scope that the user set (%s). "+
				"Keep to that scope, or ask the user to widen it.", x.names(outside), display.Line(bounds.String()))
			return
		}
	}
}

// look returns what changed in each bounded workspace since the last look.
func (x *exchange) look(ctx context.Context) (changed []string) {
	ctx, cancel := context.WithTimeout(ctx, lookTime)
	defer cancel()
	looked := map[string]bool{}
	for _, bounds := range x.scopes() {
		if looked[bounds.Workspace] || x.talk.tooLarge[bounds.Workspace] {
			continue
		}
		looked[bounds.Workspace] = true
		paths, err := x.talk.tree(bounds.Workspace).Changes(ctx)
		if err != nil {
			x.talk.tooLarge[bounds.Workspace] = true
			x.notify("%s is too large to compare after each call (%v), "+
				"so only the writes that a call names are held to the scope.",
				display.Path(bounds.Workspace), err)
		}
		changed = append(changed, paths...)
	}
	return changed
}

// lookBefore keeps what others changed between two calls from being blamed on the next.
func (x *exchange) lookBefore(ctx context.Context, c *call) {
	if !c.isEdit() && !x.calls.busy(x.event.Session) {
		x.look(ctx)
	}
}

// reportChanges records the files that a call really changed, and tells of those outside the scope.
func (x *exchange) reportChanges(ctx context.Context, c *call, foreign func(path string) bool) {
	var changed, outside, unforeseen []string
	if !c.isEdit() && (c.Opaque || len(c.targets) > 0) {
		changed = slices.DeleteFunc(x.look(ctx), foreign)
	}
	for path, before := range c.targets {
		now := stampOf(path)
		if now != before && !now.mode.IsDir() && !x.isByProduct(path) {
			changed = append(changed, path)
		}
	}
	slices.Sort(changed)
	scopes := x.scopes()
	for _, path := range slices.Compact(changed) {
		if slices.ContainsFunc(scopes, func(bounds *scope.Scope) bool { return x.excludes(bounds, path, false) }) {
			outside = append(outside, path)
			if !c.asked || !c.names(path) {
				unforeseen = append(unforeseen, path)
			}
		}
	}
	grew := x.talk.touch(changed, outside)
	if grew {
		x.store.saveSoon(x.talk)
	}
	if len(unforeseen) > 0 {
		x.tell("%s changed outside the scope that the user set: %s. If this call did that and the task does not need it, "+
			"undo just those changes; either way, tell the user.",
			display.Count(len(unforeseen), "file"), x.names(unforeseen))
		x.notify("changed outside the scope: %s", x.names(unforeseen))
	}
}

func (x *exchange) isByProduct(path string) bool {
	if model.Within(path, x.workspace) {
		return x.talk.tree(x.workspace).Holds(path, false)
	}
	return x.isScratch(path, x.workspace)
}
