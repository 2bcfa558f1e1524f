package cli

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/spf13/cobra"

	"trustwatch/internal/api"
	"trustwatch/internal/text/display"
)

// A shell waits for these answers, so a hung daemon must not hang it.
const (
	promptPatience     = 200 * time.Millisecond
	completionPatience = 2 * time.Second
)

func (a *app) addPromptFlag(status *cobra.Command) {
	wanted := status.Flags().Bool("prompt", false, "print one word for a shell prompt, or nothing when all is well; always exit 0")
	status.MarkFlagsMutuallyExclusive("prompt", "json")
	status.MarkFlagsMutuallyExclusive("prompt", "wait")
	inFull := status.RunE
	status.RunE = func(cmd *cobra.Command, args []string) error {
		if !*wanted {
			return inFull(cmd, args)
		}
		ctx, cancel := context.WithTimeout(cmd.Context(), promptPatience)
		defer cancel()
		if word := promptWord(a.client.Status(ctx)); word != "" {
			a.say("tw:%s", word)
		}
		return nil
	}
}

// promptWord holds no text from a workspace, since shells expand their prompts.
func promptWord(status api.Status, err error) string {
	switch {
	case errors.Is(err, api.ErrNotRunning):
		return "off"
	case err != nil:
		return "unknown"
	case status.Exposed > 0:
		return "exposed"
	case status.Ready && !status.Healthy():
		return "blind"
	case status.PausedUntil.After(time.Now()):
		return "paused"
	case status.Pending > 0:
		return fmt.Sprint(status.Pending)
	default:
		return ""
	}
}

func (a *app) completeIDs(cmd *cobra.Command, given []string, typed string) (ids []cobra.Completion, _ cobra.ShellCompDirective) {
	ctx, cancel := context.WithTimeout(cmd.Context(), completionPatience)
	defer cancel()
	items, _ := a.client.Pending(ctx) // without a daemon there is nothing to offer
	for _, item := range items {
		id := item.ID.Short()
		if len(typed) > len(id) {
			id = string(item.ID)
		}
		repeated := slices.ContainsFunc(given, func(prefix string) bool { return strings.HasPrefix(string(item.ID), prefix) })
		if strings.HasPrefix(id, typed) && !repeated {
			name := filepath.Base(item.Workspace) + "/" + display.Relative(item.Workspace, item.Exact())
			ids = append(ids, cobra.CompletionWithDesc(id, strings.Map(inertInShells, name)))
		}
	}
	return ids, cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveKeepOrder
}

func (a *app) completeOneID(cmd *cobra.Command, given []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
	if len(given) > 0 {
		return nil, cobra.ShellCompDirectiveNoFileComp
	}
	return a.completeIDs(cmd, nil, typed)
}

// inertInShells keeps a file's name from meaning anything to a completion script.
func inertInShells(r rune) rune {
	if unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune("./- ", r) {
		return r
	}
	return '_'
}

func completeDirectories(*cobra.Command, []string, string) ([]cobra.Completion, cobra.ShellCompDirective) {
	return nil, cobra.ShellCompDirectiveFilterDirs
}
