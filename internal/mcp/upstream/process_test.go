package upstream

import (
	"bytes"
	"context"
	"errors"
	"strings"
	"testing"
	"time"

	"trustwatch/internal/mcp/rpc"
)

// inbox collects what a server sends, as text.
type inbox chan string

func (i inbox) Receive(message *rpc.Message) { i <- string(message.Raw) }
func (i inbox) Garbled(frame []byte, _ error) {
	i <- "garbled: " + string(frame[:min(len(frame), 40)])
}

func (i inbox) expect(t *testing.T, part string) {
	t.Helper()
	select {
	case got := <-i:
		if !strings.Contains(got, part) {
			t.Fatalf("got %s, want %s", got, part)
		}
	case <-time.After(time.Minute):
		t.Fatalf("nothing arrived, want %s", part)
	}
}

func outgoing(t *testing.T, frame string) Outgoing {
	t.Helper()
	messages, err := rpc.Parse([]byte(frame))
	if err != nil {
		t.Fatal(err)
	}
	return Outgoing{Message: messages[0], Wanted: t.Context()}
}

func TestProcessPassesOutputStderrAndStatus(t *testing.T) {
	var stderr bytes.Buffer
	process, got := NewProcess([]string{"sh", "-c", "echo hello; cat; echo bye >&2; exit 7"}, &stderr), make(inbox, 10)
	if err := process.Send(outgoing(t, `{"method":"a"}`)); err != nil {
		t.Fatal(err)
	}
	process.Hangup()
	err := process.Run(t.Context(), got)
	got.expect(t, "garbled: hello")
	got.expect(t, `{"method":"a"}`)
	if exit, ok := errors.AsType[*ExitError](err); !ok || exit.Status != 7 || stderr.String() != "bye\n" {
		t.Errorf("%v, with %q on stderr", err, &stderr)
	}
}

func TestProcessAlwaysEnds(t *testing.T) {
	for name, c := range map[string]struct {
		argv []string
		stop bool // once it has written a line
		want string
	}{
		"missing":           {argv: []string{"./no-such-server"}, want: "cannot be started"},
		"killed":            {argv: []string{"sh", "-c", "kill -9 $$"}, want: "signal (killed)"},
		"endless line":      {argv: []string{"cat", "/dev/zero"}, want: "larger than 32 MiB"},
		"closed its output": {argv: []string{"sh", "-c", "exec sleep 600 >&-"}, want: "signal (terminated)"},
		"ignores SIGTERM": {
			argv: []string{"sh", "-c", "trap '' TERM; echo up; exec sleep 600"}, stop: true, want: "signal (killed)",
		},
		"child holds on": {argv: []string{"sh", "-c", "exec 3<&0; cat <&3 2>&- & exit 3"}, want: "status 3"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			ctx, stop := context.WithCancel(t.Context())
			defer stop()
			got := make(inbox, 10)
			if c.stop {
				go func() {
					<-got
					stop()
				}()
			}
			if err := NewProcess(c.argv, nil).Run(ctx, got); err == nil || !strings.Contains(err.Error(), c.want) {
				t.Errorf("got %v, want %q", err, c.want)
			}
		})
	}
}

func TestQueueIsBounded(t *testing.T) {
	for _, size := range []int{1, rpc.MaxFrame} {
		box, message, queued := newOutbox(), Outgoing{Message: &rpc.Message{Raw: make([]byte, size)}}, 0
		for ; queued <= maxQueued && box.Send(message) == nil; queued++ {
		}
		if want := min(maxQueued, maxQueuedBytes/size); queued != want {
			t.Errorf("%d messages of %d bytes were queued, want %d", queued, size, want)
		}
	}
}
