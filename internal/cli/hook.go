package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"

	"github.com/spf13/cobra"

	"trustwatch/internal/agent"
	"trustwatch/internal/agent/hook"
	"trustwatch/internal/api"
	"trustwatch/internal/text/display"
)

// hookPatience is shorter than the agents' own timeout, after which they run the call unasked.
const hookPatience = 15 * time.Second

// pathVariables are passed on, so that paths built from them can be resolved. None holds a secret.
func pathVariables() []string {
	names := append(agent.LocationVariables(), "HOME", "USER", "TMPDIR")
	for _, known := range agent.All() {
		names = append(names, known.ProjectVariables...)
	}
	return names
}

func (a *app) hookCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "hook",
		Short: "Answer an agent's hook event (agents call this)",
		Long: `Reads one hook event as JSON on standard input, and answers in the dialect of the
agent that sent it: nothing to allow, a reason to object. If the event cannot be
judged it is allowed with a message, unless agents.fail_closed is set.

` + "`trustwatch agent install` makes an agent call it.",

		// Exit status 2 would block the agent, so nothing here may be an error.
		Args:               cobra.ArbitraryArgs,
		FParseErrWhitelist: cobra.FParseErrWhitelist{UnknownFlags: true},
		PersistentPreRunE:  func(*cobra.Command, []string) error { return nil },
		RunE: func(cmd *cobra.Command, _ []string) error {
			if a.readsTerminal() {
				return cmd.Help()
			}
			response := a.answerHook(cmd.Context(), a.stdin)
			_, _ = a.stdout.Write(response.Stdout)
			if response.Stderr != "" {
				fmt.Fprintln(a.stderr, response.Stderr)
			}
			return exitStatus(response.Status)
		},
	}
}

func (a *app) answerHook(ctx context.Context, input io.Reader) (response hook.Response) {
	var request hook.Request
	defer func() {
		if cause := recover(); cause != nil {
			response = a.unjudged(request, fmt.Errorf("the hook crashed: %v", cause))
		}
	}()
	payload, err := io.ReadAll(io.LimitReader(input, hook.MaxPayload+1))
	if err == nil {
		request, err = hook.ParseRequest(payload)
	}
	switch {
	case err != nil:
		return a.unjudged(request, fmt.Errorf("the hook's input cannot be read: %w", err))
	case request.Phase == "":
		return hook.Response{}
	case a.homeError != nil:
		return a.unjudged(request, a.homeError)
	}
	request.Dir, _ = filepath.Abs(request.Dir)
	request.Vars = map[string]string{}
	for _, name := range pathVariables() {
		if value := os.Getenv(name); value != "" {
			request.Vars[name] = value
		}
	}
	ctx, cancel := context.WithTimeout(ctx, hookPatience)
	defer cancel()
	reply, err := api.HookRoute.Call(ctx, a.client, request.HookEvent)
	if err != nil {
		return a.unjudged(request, err)
	}
	return request.Respond(reply)
}

// unjudged answers an event that the daemon did not.
func (a *app) unjudged(request hook.Request, cause error) hook.Response {
	why := display.Line(cause.Error())
	if errors.Is(cause, api.ErrNotRunning) {
		why = "the daemon is not running (`trustwatch status` says how to start it)"
	}
	blockable := request.Phase == api.PhaseBefore || request.Phase == api.PhaseConfig || request.Phase == ""
	if blockable && a.failsClosed() {
		reason := "trustwatch: denied, because " + why + " and agents.fail_closed is set. Tell the user."
		return request.Respond(api.HookReply{Objection: api.Deny, Reason: reason})
	}
	var response hook.Response
	message := "trustwatch: not checked, because " + why
	if request.Phase == api.PhaseStart || request.Phase == api.PhasePrompt { // shown once a turn, not once a call
		response = request.Respond(api.HookReply{Notice: message})
	}
	response.Stderr = message
	return response
}

func (a *app) failsClosed() bool {
	if a.homeError != nil {
		return false
	}
	settings, err := a.loadConfig()
	return err == nil && settings.Agents.FailClosed
}
