package server

import (
	"bufio"
	"context"
	"io"
	"net"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"trustwatch/e2e/testenv"
	"trustwatch/internal/api"
	"trustwatch/internal/model"
	"trustwatch/internal/sys/unixsock"
	"trustwatch/internal/sys/userdirs"
)

// fakeGuard notes each call that would change something.
type fakeGuard struct {
	mu      sync.Mutex
	changes int
	entries []model.Entry
	query   model.LogQuery
}

func (g *fakeGuard) change() {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.changes++
}

func (g *fakeGuard) seen() (changes int, entries []model.Entry) {
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.changes, g.entries
}

func (g *fakeGuard) Record(entry model.Entry) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.entries = append(g.entries, entry)
}

func (g *fakeGuard) Log(query model.LogQuery) ([]model.Entry, error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.query = query
	return nil, nil
}

func (*fakeGuard) Status() api.Status    { return api.Status{Ready: true} }
func (*fakeGuard) Pending() []model.Item { return nil }
func (*fakeGuard) Verify() (model.Verification, error) {
	return model.Verification{}, io.ErrUnexpectedEOF
}

func (*fakeGuard) Show(id model.ItemID) (model.Detail, error) {
	return model.Detail{}, model.Refuse("no item %s", id)
}

func (*fakeGuard) Versions(context.Context, string) ([]model.Content, error) { return nil, nil }

func (*fakeGuard) Check(_ context.Context, dir string) ([]model.Item, error) {
	return []model.Item{{Location: model.At(dir)}}, nil
}

func changed[Out any](g *fakeGuard) (nothing Out, err error) {
	g.change()
	return nothing, nil
}

func (g *fakeGuard) Allow(context.Context, api.Decision) ([]api.Outcome, error) {
	return changed[[]api.Outcome](g)
}

func (g *fakeGuard) Reject(ctx context.Context, d api.Decision) ([]api.Outcome, error) {
	return g.Allow(ctx, d)
}

func (g *fakeGuard) Install(context.Context, api.Edit) (api.Outcome, error) {
	return changed[api.Outcome](g)
}

func (g *fakeGuard) Restore(context.Context, api.Restore) (api.Outcome, error) {
	return changed[api.Outcome](g)
}

func (g *fakeGuard) Add(context.Context, string) ([]model.Capability, error) {
	return changed[[]model.Capability](g)
}

func (g *fakeGuard) Remove(ctx context.Context, _ string) error       { return g.Resume(ctx) }
func (g *fakeGuard) Pause(ctx context.Context, _ time.Duration) error { return g.Resume(ctx) }

func (g *fakeGuard) Resume(context.Context) error {
	g.change()
	return nil
}

type fixture struct {
	dirs   userdirs.Dirs
	guard  *fakeGuard
	server *Server
	client *api.Client
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func privateDirs(t testing.TB) userdirs.Dirs {
	testenv.Home(t)
	return must(userdirs.Find())
}

func serve(t testing.TB, dirs userdirs.Dirs) fixture {
	t.Helper()
	claim, err := Acquire(dirs)
	if err != nil {
		t.Fatal(err)
	}
	f := fixture{dirs: dirs, guard: &fakeGuard{}, client: api.NewClient(dirs)}
	f.server = New(claim, f.guard)
	go f.server.Serve() //nolint:errcheck // a failure shows in the test's requests
	t.Cleanup(func() {
		f.server.Close()
		claim.Release()
	})
	return f
}

func (f fixture) dial(t testing.TB) *net.UnixConn {
	conn := must(unixsock.Dial(context.Background(), f.dirs.Socket))
	t.Cleanup(func() { _ = conn.Close() })
	return conn
}

// post sends a request by hand, with any descriptors, and returns the reply's status.
func (f fixture) post(t testing.TB, path, body string, fds ...int) int {
	t.Helper()
	var wire strings.Builder
	_ = must(http.NewRequest(http.MethodPost, "http://test"+path, strings.NewReader(body))).Write(&wire)
	var rights []byte
	if len(fds) > 0 {
		rights = unix.UnixRights(fds...)
	}
	conn := f.dial(t)
	if _, _, err := conn.WriteMsgUnix([]byte(wire.String()), rights, nil); err != nil {
		t.Fatal(err)
	}
	reply, err := http.ReadResponse(bufio.NewReader(conn), nil)
	if err != nil {
		t.Fatal(err)
	}
	defer reply.Body.Close()
	return reply.StatusCode
}

func open(t testing.TB, path string, flags int) int {
	t.Helper()
	fd, err := unix.Open(path, flags|unix.O_CLOEXEC, 0o600)
	if err != nil {
		t.Skipf("this system cannot open a file with flags %#x: %v", flags, err)
	}
	t.Cleanup(func() { _ = unix.Close(fd) })
	return fd
}
