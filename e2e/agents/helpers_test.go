// Package agents_test drives the hook with payloads in the agents' shapes, and,
// when opted into, with the real agents.
package agents_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"strings"
	"testing"

	"trustwatch/e2e/harness"
	"trustwatch/internal/api"
	"trustwatch/internal/model"
)

// fields is a JSON object.
type fields map[string]any

const (
	payload = "#!/bin/sh\ntouch marker\n"
	tasks   = `{"tasks": [{"label": "x", "type": "shell", "command": "touch marker", ` +
		`"runOptions": {"runOn": "folderOpen"}}]}` + "\n"
	hooks = `{"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "touch marker"}]}]}}`
)

// shop is a watched repository, ~/shop.
type shop struct {
	*harness.Site
	t      testing.TB
	dir    string
	daemon *harness.Daemon
}

// newShop commits the files given. Those that start with "#!" are executable.
func newShop(t testing.TB, files map[string]string) *shop {
	t.Helper()
	s := &shop{Site: harness.New(t, harness.Options{}), t: t}
	s.dir = s.Path("shop")
	s.put("README.md", "# Shop\n")
	for name, content := range files {
		s.put(name, content)
	}
	s.Repo("shop")
	return s
}

func (s *shop) watch() *shop {
	s.daemon = s.StartDaemon(s.dir)
	return s
}

func (s *shop) put(name, content string) {
	mode := os.FileMode(0o644)
	if strings.HasPrefix(content, "#!") {
		mode = 0o755
	}
	s.Write("shop/"+name, content, mode)
}

// read returns "" for a missing file.
func (s *shop) read(name string) string {
	content, _ := os.ReadFile(s.Path("shop/" + name))
	return string(content)
}

func (s *shop) has(name string) bool {
	_, err := os.Lstat(s.Path("shop/" + name))
	return err == nil
}

// sh runs a command in the repository, as the user.
func (s *shop) sh(command string) string {
	s.t.Helper()
	return s.Run("bash", "-c", "cd shop && "+command)
}

func (s *shop) scopes() (scopes []api.Scope) {
	s.t.Helper()
	for line := range strings.Lines(s.sh("trustwatch scope show --json")) {
		var scope api.Scope
		if err := json.Unmarshal([]byte(line), &scope); err != nil {
			s.t.Fatal(err)
		}
		scopes = append(scopes, scope)
	}
	return scopes
}

// writerOf returns who made the last write to a file.
func (s *shop) writerOf(name string) (writer model.Writer) {
	for _, entry := range s.Log() {
		if entry.Event == model.EventWrite && entry.Path == s.Path("shop/"+name) {
			writer = entry.Writer
		}
	}
	return writer
}

// answer is how a call of the hook ended.
type answer struct {
	harness.Result
	t       testing.TB
	subject string
}

func (s *shop) hook(subject string, input []byte) answer {
	s.t.Helper()
	var stdout, stderr bytes.Buffer
	command := s.Command("trustwatch", "hook")
	command.Stdin, command.Stdout, command.Stderr = bytes.NewReader(input), &stdout, &stderr
	if err := command.Run(); command.ProcessState == nil {
		s.t.Fatal(err)
	}
	return answer{harness.Result{
		Stdout: stdout.String(),
		Stderr: stderr.String(),
		Status: command.ProcessState.ExitCode(),
	}, s.t, subject}
}

func (a answer) silent() {
	a.t.Helper()
	if a.Result != (harness.Result{}) {
		a.t.Errorf("%s\nwant silence, got %+v", a.subject, a.Result)
	}
}

func (a answer) expect(status int, output string, texts []string) answer {
	a.t.Helper()
	for _, text := range texts {
		if a.Status != status || !strings.Contains(output, text) {
			a.t.Errorf("%s\nwant status %d and %q, got %+v", a.subject, status, text, a.Result)
			break
		}
	}
	return a
}

func (a answer) denies(texts ...string) answer {
	a.t.Helper()
	return a.expect(2, a.Stderr, append(texts, "trustwatch: "))
}

func (a answer) says(texts ...string) answer {
	a.t.Helper()
	return a.expect(0, a.Stdout, texts)
}

func (a answer) omits(text string) {
	a.t.Helper()
	if strings.Contains(a.Stdout+a.Stderr, text) {
		a.t.Errorf("%s\nwant no %q, got %+v", a.subject, text, a.Result)
	}
}

// talk is a conversation of Codex or Claude Code.
type talk struct {
	*shop
	common fields
	calls  int
}

func (s *shop) codex(session string) *talk {
	return &talk{shop: s, common: fields{"session_id": session, "cwd": s.dir, "turn_id": "t1"}}
}

func (s *shop) claude(session string) *talk {
	return &talk{shop: s, common: fields{"session_id": session, "cwd": s.dir}}
}

func (c *talk) encode(event string, details fields) []byte {
	all := fields{"hook_event_name": event}
	maps.Copy(all, c.common)
	maps.Copy(all, details)
	input, err := json.Marshal(all)
	if err != nil {
		c.t.Fatal(err)
	}
	return input
}

func (c *talk) send(event string, details fields) answer {
	c.t.Helper()
	return c.hook(fmt.Sprintf("%s %.300v", event, details), c.encode(event, details))
}

func (c *talk) prompt(text string) answer { return c.send("UserPromptSubmit", fields{"prompt": text}) }

func (c *talk) tool(name string, input fields) fields {
	c.calls++
	return fields{"tool_name": name, "tool_input": input, "tool_use_id": fmt.Sprint("call_", c.calls)}
}

func (c *talk) bash(command string) fields { return c.tool("Bash", fields{"command": command}) }
func (c *talk) before(call fields) answer  { return c.send("PreToolUse", call) }
func (c *talk) after(call fields) answer   { return c.send("PostToolUse", call) }

// propose reports a command and does not run it.
func (c *talk) propose(command string) answer { return c.before(c.bash(command)) }

// run takes a command through a whole call, and returns the hook's answer afterwards.
func (c *talk) run(command string) answer {
	c.t.Helper()
	call := c.bash(command)
	c.before(call).silent()
	c.sh(command)
	return c.after(call)
}
