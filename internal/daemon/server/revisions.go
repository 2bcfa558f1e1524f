package server

import (
	"context"
	"sync"
	"time"

	"trustwatch/internal/api"
)

// revisions lets clients wait for a change without polling.
type revisions struct {
	mu      sync.Mutex
	current api.Revision
	changed chan struct{}
}

// Changed wakes the clients that wait for the ledger or the pending list to change.
func (s *Server) Changed() {
	r := &s.revisions
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.changed != nil {
		close(r.changed)
	}
	r.changed = make(chan struct{})
	// The clock keeps a revision from meaning the same after a restart.
	r.current.Number = max(r.current.Number+1, time.Now().UnixMicro())
}

func (r *revisions) now() (api.Revision, <-chan struct{}) {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.current, r.changed
}

func (r *revisions) wait(ctx context.Context, seen api.Revision) (api.Revision, error) {
	if current, changed := r.now(); current == seen {
		select {
		case <-changed:
		case <-ctx.Done():
		case <-time.After(api.MaxWait):
		}
	}
	current, _ := r.now()
	return current, nil
}
