package cli

import (
	"context"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/spf13/cobra"

	"trustwatch/internal/text/display"
)

// completionPatience keeps a hung daemon from hanging the shell.
const completionPatience = 2 * time.Second

func (a *app) completeIDs(
	cmd *cobra.Command, given []string, typed string,
) (ids []cobra.Completion, _ cobra.ShellCompDirective) {
	ctx, cancel := context.WithTimeout(cmd.Context(), completionPatience)
	defer cancel()
	items, _ := a.client.Pending(ctx) // without a daemon there is nothing to offer
	for _, item := range items {
		id := item.ID.Short()
		if len(typed) > len(id) {
			id = string(item.ID)
		}
		repeated := slices.ContainsFunc(given, func(prefix string) bool {
			return strings.HasPrefix(string(item.ID), prefix)
		})
		if strings.HasPrefix(id, typed) && !repeated {
			name := filepath.Base(item.Workspace) + "/" + display.Relative(item.Workspace, item.Exact())
			ids = append(ids, cobra.CompletionWithDesc(id, strings.Map(inertInShells, name)))
		}
	}
	return ids, cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveKeepOrder
}

func (a *app) completeOneID(
	cmd *cobra.Command, given []string, typed string,
) ([]cobra.Completion, cobra.ShellCompDirective) {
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
