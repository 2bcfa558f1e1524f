package desktop

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"syscall"
	"testing"

	"trustwatch/e2e/harness"
	"trustwatch/internal/alert/export"
)

// collector is a webhook that is down until it is opened.
type collector struct {
	mu       sync.Mutex
	open     bool
	received strings.Builder
}

func (c *collector) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if !c.open {
		w.WriteHeader(http.StatusServiceUnavailable)
		return
	}
	_, _ = io.Copy(&c.received, r.Body)
}

func (c *collector) setOpen(open bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.open = open
}

func (c *collector) lines() string {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.received.String()
}

func TestAWebhookResumesAfterAnOutageAndARestart(t *testing.T) {
	t.Parallel()
	site, hook := newShop(t, harness.Options{}), &collector{open: true}
	server := httptest.NewServer(hook)
	t.Cleanup(server.Close)
	file := func() string { return contentOf(site, "events.jsonl") }
	daemon := site.StartDaemon(site.Path("shop"))
	site.Write(configFile, fmt.Sprintf("sinks:\n- {type: webhook, url: %q}\n- {type: file, path: ~/events.jsonl}\n",
		server.URL), 0o644)
	daemon.Signal(syscall.SIGHUP)
	plantTask(site, "make before")
	awaitText(t, hook.lines, "make before")

	hook.setOpen(false)
	plantTask(site, "deploy --password hunter2-secret during")
	awaitText(t, file, "during")
	awaitText(t, statusOf(site), "503")
	if err := daemon.Stop(); err != nil {
		t.Fatal(err)
	}
	hook.setOpen(true)
	site.StartDaemon(site.Path("shop"))
	plantTask(site, "make after")
	awaitText(t, hook.lines, "during", "make after")
	awaitText(t, file, "make after")

	for _, lines := range []string{hook.lines(), file()} {
		seq := uint64(0)
		for line := range strings.Lines(lines) {
			var event export.Event
			seq++
			if json.Unmarshal([]byte(line), &event) != nil || event.Seq != seq || strings.Contains(line, "hunter2") {
				t.Fatalf("event %d is out of place, or holds the secret: %s", seq, line)
			}
		}
	}
}

func TestAUserCannotFilterTheSystemsSink(t *testing.T) {
	t.Parallel()
	if syscall.Geteuid() != 0 {
		t.Skip("only root can write the system's config")
	}
	site := newShop(t, harness.Options{})
	site.Write(harness.SystemConfig, "sinks: [{type: file, path: ~/events.jsonl}]\n", 0o644)
	site.Write(configFile, "sinks: [{type: file, path: ~/events.jsonl, min_action: quarantine}]\n", 0o644)
	site.StartDaemon(site.Path("shop"))
	site.Write("shop/.vscode/settings.json", `{"editor.tabSize": 2}`, 0o644)
	awaitText(t, func() string { return contentOf(site, "events.jsonl") }, "settings.json")
}
