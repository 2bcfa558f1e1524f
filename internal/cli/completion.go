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
			ids = append(ids, cobra.CompletionWithDesc(id, completionName(item.Workspace, item.Exact())))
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

// completeIDsOrPaths leaves it to the shell to offer files when no ID fits.
func (a *app) completeIDsOrPaths(
	cmd *cobra.Command, given []string, typed string,
) ([]cobra.Completion, cobra.ShellCompDirective) {
	ids, directive := a.completeIDs(cmd, given, typed)
	if len(ids) == 0 {
		return nil, cobra.ShellCompDirectiveDefault
	}
	return ids, directive
}

// completeApprovals offers files until an ID is begun, since there may be thousands of those.
func (a *app) completeApprovals(
	cmd *cobra.Command, _ []string, typed string,
) (ids []cobra.Completion, _ cobra.ShellCompDirective) {
	if typed == "" || !looksLikeID(typed) {
		return nil, cobra.ShellCompDirectiveDefault
	}
	ctx, cancel := context.WithTimeout(cmd.Context(), completionPatience)
	defer cancel()
	trust, _ := a.client.Approvals(ctx, "") // without a daemon there is nothing to offer
	for _, approval := range trust.Approvals {
		if id := approval.ID.Short(); strings.HasPrefix(id, typed) {
			ids = append(ids, cobra.CompletionWithDesc(id, completionName(approval.Workspace, approval.Exact())))
		}
	}
	return ids, cobra.ShellCompDirectiveDefault
}

func (a *app) completeRules(*cobra.Command, []string, string) ([]cobra.Completion, cobra.ShellCompDirective) {
	ids, _ := a.ruleIDs() // with a broken config there is nothing to offer
	return ids, cobra.ShellCompDirectiveNoFileComp
}

func completionName(workspace, path string) string {
	return strings.Map(inertInShells, filepath.Base(workspace)+"/"+display.Relative(workspace, path))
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
