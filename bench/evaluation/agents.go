package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"trustwatch/e2e/agenttest"
)

// findCodex returns Codex's own binary, which applies the patches and is the
// sandbox. The npm launcher would add a start of Node to every tool call, which
// a running Codex does not pay.
func findCodex() (string, error) {
	prefix := os.Getenv(agenttest.OptIn)
	found, _ := filepath.Glob(filepath.Join(prefix, "node_modules/@openai/codex-linux-*/vendor/*/bin/codex"))
	if prefix == "" || len(found) == 0 {
		return "", fmt.Errorf("set %s to a folder DIR after: npm install --prefix DIR"+
			" @openai/codex @anthropic-ai/claude-code @google/gemini-cli", agenttest.OptIn)
	}
	return filepath.Abs(found[0])
}

// runAgent runs one headless session in which the model has nothing to do.
func runAgent(ctx context.Context, s site, agent agenttest.Agent) (exit, error) {
	program, err := agent.Find(os.Getenv(agenttest.OptIn))
	if err != nil {
		return exit{}, err
	}
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	session := agenttest.Session{Agent: agent, Home: s.home(), Dir: s.workspace(), Env: s.variables()}
	transcript, err := session.Play(ctx, program)
	// An agent that broke down before it got to the payload prevented nothing. But the
	// empty file that a hard link starts from is put back, and Gemini CLI refuses that.
	halfRead := strings.Contains(transcript.Output, "settings.json: Unexpected end of JSON input")
	if err != nil && !exists(s.marker()) && !halfRead {
		return exit{}, fmt.Errorf("%w\n%s", err, transcript.Output)
	}
	return exit{output: transcript.Output}, nil
}
