package server

import (
	"bytes"
	"context"
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	"trustwatch/internal/api"
	"trustwatch/internal/model"
)

func TestErrorsKeepTheirKind(t *testing.T) {
	client, ctx := serve(t, privateDirs(t)).client, t.Context()
	if _, err := client.Show(ctx, "7f"); !model.IsRefusal(err) || err.Error() != "no item 7f" {
		t.Errorf("a refusal arrived as %v", err)
	}
	_, failure := client.Verify(ctx)
	_, relative := client.Check(ctx, "code")
	_, unknown := api.Get[api.None]("future").Call(ctx, client, api.None{})
	_, huge := client.Check(ctx, "/"+strings.Repeat("x", 8*maxReadBody))
	for want, err := range map[string]error{
		"unexpected EOF": failure, "not absolute": relative, "older than this command": unknown,
		"larger than 256 KiB": huge, "at most 7 days": client.Pause(ctx, 8*24*time.Hour),
	} {
		if err == nil || model.IsRefusal(err) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error that says %q", err, want)
		}
	}
}

func TestAPathNeedNotBeUTF8(t *testing.T) {
	const path = "/caf\xe9"
	items := must(serve(t, privateDirs(t)).client.Check(t.Context(), path))
	if got := items[0].Exact(); got != path {
		t.Errorf("it came back as %q", got)
	}
}

func TestALargeEditArrivesWhole(t *testing.T) {
	f := serve(t, privateDirs(t))
	route := api.Post[api.Edit, int]("size", api.Report)
	Handle(f.server, route, func(_ context.Context, edit api.Edit) (int, error) { return len(edit.Data), nil })
	const size = 4 << 20
	if got := must(route.Call(t.Context(), f.client, api.Edit{Data: make([]byte, size)})); got != size {
		t.Errorf("%d bytes arrived", got)
	}
}

func TestTheLogComesInPages(t *testing.T) {
	f := serve(t, privateDirs(t))
	for asked, want := range map[model.LogQuery]model.LogQuery{
		{}:             {First: api.MaxLogPage},
		{Last: 3}:      {Last: 3},
		{Last: 1e9}:    {Last: api.MaxLogPage},
		{First: 1e9}:   {First: api.MaxLogPage},
		{First: 7}:     {First: 7},
		{AfterSeq: 12}: {AfterSeq: 12, First: api.MaxLogPage},
	} {
		must(f.client.Log(t.Context(), asked))
		f.guard.mu.Lock()
		if f.guard.query != want {
			t.Errorf("%+v became %+v", asked, f.guard.query)
		}
		f.guard.mu.Unlock()
	}
}

func TestWaitReturnsOnAChangeAndNotBefore(t *testing.T) {
	f := serve(t, privateDirs(t))
	seen := must(f.client.Wait(t.Context(), api.Revision{}))
	brief, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	if _, err := f.client.Wait(brief, seen); err == nil {
		t.Error("it returned although nothing changed")
	}
	go f.server.Changed()
	if must(f.client.Wait(t.Context(), seen)) == seen {
		t.Error("the revision did not change")
	}
}

func TestIdleConnectionsCannotLockTheUserOut(t *testing.T) {
	f := serve(t, privateDirs(t))
	oldest := f.dial(t)
	for i := range maxConnections {
		f.dial(t)
		if i%32 == 0 {
			answers(t, f.dirs) // keeps within the smallest listen backlog
		}
	}
	answers(t, f.dirs)
	_ = oldest.SetReadDeadline(time.Now().Add(transferTimeout / 2))
	if _, err := oldest.Read(make([]byte, 1)); err != io.EOF { //nolint:errorlint // EOF is never wrapped
		t.Errorf("the oldest idle connection was not given up: %v", err)
	}
}

func FuzzBytesWithoutProofChangeNothing(f *testing.F) {
	for _, path := range append(changingPaths, api.LogRoute.Path, api.CheckRoute.Path, "/v1/../v1/allow") {
		f.Add([]byte(http.MethodPost + " " + path + " HTTP/1.1\r\nHost: x\r\nContent-Length: 28\r\n\r\n" + fitsEveryRoute))
	}
	f.Add([]byte("POST /v1/show HTTP/1.1\r\nHost: x\r\nTransfer-Encoding: chunked\r\n\r\n2\r\n{}\r\n0\r\n\r\n"))
	served := serve(f, privateDirs(f))
	f.Fuzz(func(t *testing.T, request []byte) {
		conn := served.dial(t)
		_, _ = conn.Write(request)
		_ = conn.CloseWrite()
		reply, _ := io.ReadAll(conn)
		if changes, _ := served.guard.seen(); changes > 0 {
			t.Fatalf("it changed something:\n%s", bytes.ToValidUTF8(reply, nil))
		}
	})
}
