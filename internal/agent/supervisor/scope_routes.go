package supervisor

import (
	"context"
	"time"

	"trustwatch/internal/agent/scope"
	"trustwatch/internal/api"
	"trustwatch/internal/model"
)

// SetScope bounds the writes of every conversation in a workspace.
func (s *Supervisor) SetScope(ctx context.Context, change api.ScopeChange) (api.Scope, error) {
	dir := resolve(change.Exact())
	bounds, err := scope.New(s.workspaceOf(dir), dir, change.Globs)
	if err != nil {
		return api.Scope{}, err
	}
	set := record{Time: time.Now(), Task: taskOf(change.Task), Workspace: bounds.Workspace, Globs: bounds.Globs}
	return set.describe(bounds.Workspace), s.store.setWorkspace(ctx, workspaceScope{set, bounds})
}

// ClearScope lifts the scopes of the workspace around dir and of its conversations, and returns them.
func (s *Supervisor) ClearScope(ctx context.Context, dir string) (lifted []api.Scope, err error) {
	workspace := s.workspaceOf(resolve(dir))
	for _, bound := range s.store.workspaceScopes() {
		if model.Within(workspace, bound.Workspace) {
			if err := s.store.setWorkspace(ctx, workspaceScope{record: bound.record}); err != nil {
				return nil, err
			}
			lifted = append(lifted, bound.describe(bound.Workspace))
		}
	}
	s.eachConversation(workspace, func(talk *conversation) {
		if talk.scope != nil {
			lifted = append(lifted, talk.describe(talk.Workspace))
			talk.scope, talk.Globs = nil, nil
			s.store.saveSoon(talk)
		}
	})
	return lifted, nil
}

// Scopes returns the scope of the workspace around dir, then its conversations, oldest first.
func (s *Supervisor) Scopes(dir string) (scopes []api.Scope) {
	workspace := s.workspaceOf(resolve(dir))
	for _, bound := range s.store.workspaceScopes() {
		if model.Within(workspace, bound.Workspace) {
			scopes = append(scopes, bound.describe(bound.Workspace))
		}
	}
	s.eachConversation(workspace, func(talk *conversation) {
		if talk.Task != "" || len(talk.Touched) > 0 {
			scopes = append(scopes, talk.describe(s.workspaceOf(talk.Dir)))
		}
	})
	return scopes
}

func (s *Supervisor) eachConversation(workspace string, use func(*conversation)) {
	for _, talk := range s.store.allConversations() {
		if model.Within(talk.Dir, workspace) {
			talk.mu.Lock()
			use(talk)
			talk.mu.Unlock()
		}
	}
}

func (r record) describe(workspace string) api.Scope {
	list := func(items []string) []string { return append([]string{}, items...) } // never null in JSON
	return api.Scope{
		Workspace: workspace, Agent: r.Agent, Session: r.Session, Time: r.Time, Task: r.Task,
		Globs: list(r.Globs), Touched: list(r.Touched), Outside: list(r.Outside),
	}
}
