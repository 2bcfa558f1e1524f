package mcp

import (
	"context"
	"os/exec"
	"strings"
	"testing"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"trustwatch/e2e/harness"
)

const (
	modern = "2026-07-28"
	legacy = "2025-11-25"
)

// client is the go-sdk client, as the agent.
type client struct {
	*sdk.ClientSession
	t                     testing.TB
	progress, listChanged chan struct{}
}

func proxy(site *harness.Site, args ...string) *exec.Cmd {
	cmd := site.Command("trustwatch", append([]string{"mcp", "run", "--name", "stage"}, args...)...)
	cmd.Env = append(cmd.Env, "TOKEN="+token)
	return cmd
}

func connect(t testing.TB, cmd *exec.Cmd, revision string) *client {
	t.Helper()
	return connectBy(t, &sdk.CommandTransport{Command: cmd}, revision)
}

func connectBy(t testing.TB, transport sdk.Transport, revision string) *client {
	t.Helper()
	c := &client{t: t, progress: make(chan struct{}, 100), listChanged: make(chan struct{}, 100)}
	agent := sdk.NewClient(&sdk.Implementation{Name: "test", Version: "1"}, &sdk.ClientOptions{
		ProgressNotificationHandler: func(context.Context, *sdk.ProgressNotificationClientRequest) {
			c.progress <- struct{}{}
		},
		ToolListChangedHandler: func(context.Context, *sdk.ToolListChangedRequest) { c.listChanged <- struct{}{} },
		ElicitationHandler: func(context.Context, *sdk.ElicitRequest) (*sdk.ElicitResult, error) {
			return &sdk.ElicitResult{Action: "decline"}, nil
		},
	})
	var err error
	c.ClientSession, err = agent.Connect(t.Context(), transport, &sdk.ClientSessionOptions{ProtocolVersion: revision})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = c.Close() })
	return c
}

func (c *client) await(what string, signal <-chan struct{}) {
	c.t.Helper()
	select {
	case <-signal:
	case <-time.After(time.Minute):
		c.t.Fatalf("gave up waiting for %s", what)
	}
}

func (c *client) tools() (all []*sdk.Tool) {
	c.t.Helper()
	for tool, err := range c.Tools(c.t.Context(), nil) {
		if err != nil {
			c.t.Fatal(err)
		}
		all = append(all, tool)
	}
	return all
}

func (c *client) lists(want string) {
	c.t.Helper()
	var names []string
	for _, tool := range c.tools() {
		names = append(names, tool.Name)
	}
	if got := strings.Join(names, " "); got != want {
		c.t.Fatalf("the tools are %q, want %q", got, want)
	}
}

// call fails the test, without ending it, unless the result holds want.
func (c *client) call(tool string, arguments map[string]any, want string) {
	c.t.Helper()
	result, err := c.CallTool(c.t.Context(), &sdk.CallToolParams{Name: tool, Arguments: arguments})
	if err != nil {
		c.t.Errorf("%s: %v", tool, err)
		return
	}
	text := result.Content[0].(*sdk.TextContent).Text
	if !strings.Contains(text, want) || result.IsError != strings.HasPrefix(text, "trustwatch:") {
		c.t.Errorf("%s said %q (error: %v), want %q", tool, text, result.IsError, want)
	}
}
