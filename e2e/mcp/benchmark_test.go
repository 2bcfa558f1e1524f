package mcp

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"os/exec"
	"slices"
	"testing"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"trustwatch/e2e/harness"
	"trustwatch/e2e/testenv"
)

// plainServer has as many tools as the reference servers, and each does nothing.
func plainServer() *sdk.Server {
	server := sdk.NewServer(&sdk.Implementation{Name: "plain", Version: "1"}, nil)
	for n := range 13 {
		sdk.AddTool(server,
			&sdk.Tool{Name: fmt.Sprint("tool", n), Description: "Says what it was told, and does nothing else."},
			func(_ context.Context, _ *sdk.CallToolRequest, in message) (*sdk.CallToolResult, any, error) {
				return said(in.Text), nil, nil
			})
	}
	return server
}

// caller is a client whose listings are never cached.
type caller struct{ list, call func() }

// BenchmarkCall reports a call through the proxy as a ratio to a direct list
// plus a direct call. The two take turns, so load falls on both alike.
func BenchmarkCall(b *testing.B) {
	site := harness.New(b, harness.Options{})
	for _, server := range []struct {
		name, tool string
		argv       func(*testing.B) []string
	}{
		{"everything", "echo", func(b *testing.B) []string {
			return []string{testenv.Program(b, "mcp-server-everything")}
		}},
		{"filesystem", "list_allowed_directories", func(b *testing.B) []string {
			return []string{testenv.Program(b, "mcp-server-filesystem"), site.Home}
		}},
		{"go-sdk", "tool0", func(*testing.B) []string { return stage("").command() }},
	} {
		for _, client := range []struct {
			name  string
			start func(*testing.B, *exec.Cmd, string) caller
		}{
			{"sdk-client", func(b *testing.B, cmd *exec.Cmd, tool string) caller {
				return sdkCaller(connect(b, cmd, modern), tool)
			}},
			{"bare-client", bareCaller},
		} {
			b.Run(server.name+"/"+client.name, func(b *testing.B) {
				argv := server.argv(b)
				direct := site.Command(argv[0], argv[1:]...)
				proxied := proxy(harness.New(b, harness.Options{}), append([]string{"--"}, argv...)...)
				compare(b, client.start(b, direct, server.tool), client.start(b, proxied, server.tool))
			})
		}
	}
	b.Run("go-sdk-http/sdk-client", func(b *testing.B) {
		url := serveHTTP(b, plainServer(), sdk.StreamableHTTPOptions{Stateless: true})
		transport := &sdk.StreamableClientTransport{Endpoint: url, HTTPClient: &http.Client{Transport: withToken{}}}
		direct := connectBy(b, transport, modern)
		proxied := connect(b, proxy(site, "--url", url, "--bearer-env", "TOKEN"), modern)
		compare(b, sdkCaller(direct, "tool0"), sdkCaller(proxied, "tool0"))
	})
}

func compare(b *testing.B, direct, proxied caller) {
	var directTimes, proxiedTimes []time.Duration
	round := func() {
		start := time.Now()
		direct.list()
		direct.call()
		middle := time.Now()
		proxied.call()
		directTimes, proxiedTimes = append(directTimes, middle.Sub(start)), append(proxiedTimes, time.Since(middle))
	}
	const warmUp = 100
	for range warmUp {
		round()
	}
	for b.Loop() {
		round()
	}
	median := func(times []time.Duration) float64 {
		times = times[warmUp:]
		slices.Sort(times)
		return float64(times[len(times)/2].Microseconds())
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(median(directTimes), "direct-µs")
	b.ReportMetric(median(proxiedTimes), "proxied-µs")
	b.ReportMetric(median(proxiedTimes)/median(directTimes), "ratio")
}

func arguments(tool string) map[string]any {
	return map[string]map[string]any{
		"echo": {"message": "hi"}, "tool0": {"text": "hi"}, "list_allowed_directories": {},
	}[tool]
}

func sdkCaller(c *client, tool string) caller {
	return caller{
		list: func() { c.tools() },
		call: func() {
			result, err := c.CallTool(c.t.Context(), &sdk.CallToolParams{Name: tool, Arguments: arguments(tool)})
			if err != nil || result.IsError {
				c.t.Fatal(result, err)
			}
		},
	}
}

// bareCaller parses nothing, which makes the direct listing as cheap as it can be.
func bareCaller(b *testing.B, cmd *exec.Cmd, tool string) caller {
	input, _ := cmd.StdinPipe()
	output, _ := cmd.StdoutPipe()
	if err := cmd.Start(); err != nil {
		b.Fatal(err)
	}
	b.Cleanup(func() {
		input.Close()
		_ = cmd.Wait()
	})
	lines, id := bufio.NewReaderSize(output, 1<<20), 0
	ask := func(method, params string) {
		id++
		fmt.Fprintf(input, `{"jsonrpc":"2.0","id":%d,"method":%q,"params":%s}`+"\n", id, method, params)
		for {
			line, err := lines.ReadSlice('\n')
			if err != nil || bytes.Contains(line, []byte(`"isError":true`)) || bytes.Contains(line, []byte(`"error":{`)) {
				b.Fatal(string(line), err)
			}
			if bytes.Contains(line, []byte(`"result"`)) {
				return
			}
		}
	}
	ask("initialize", `{"protocolVersion":"`+legacy+`","capabilities":{},"clientInfo":{"name":"bare","version":"1"}}`)
	fmt.Fprintln(input, `{"jsonrpc":"2.0","method":"notifications/initialized"}`)
	params, _ := json.Marshal(sdk.CallToolParams{Name: tool, Arguments: arguments(tool)})
	return caller{list: func() { ask("tools/list", "{}") }, call: func() { ask("tools/call", string(params)) }}
}

type withToken struct{}

func (withToken) RoundTrip(request *http.Request) (*http.Response, error) {
	request = request.Clone(request.Context())
	request.Header.Set("Authorization", "Bearer "+token)
	return http.DefaultTransport.RoundTrip(request)
}
