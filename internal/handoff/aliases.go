package handoff

import (
	"path"

	"trustwatch/internal/model"
)

// Aliases returns other IDs whose approval, at the same path, covers a capability. The work trees of
// a repository share their hooks, and a hook manager writes into each stub where it was last installed
// from; the same program in another work tree is no new decision.
//
// The first alias names no work tree. Stored beside an approval, it makes that outlast the work tree's
// removal or renaming. The others are the program's ID in each of the given work trees.
func Aliases(c model.Capability, workTrees []string) []model.CapabilityID {
	if !NamesProgram(c) {
		return nil
	}
	innermost := "" // one work tree may lie inside another
	for _, tree := range workTrees {
		if model.Within(c.Value, tree) && len(tree) > len(innermost) {
			innermost = tree
		}
	}
	if innermost == "" {
		return nil
	}
	program := c.Value[len(innermost):]
	aliases := []model.CapabilityID{identify(stubProgramRule.ID, "in a work tree", program)}
	for _, tree := range workTrees {
		aliases = append(aliases, identify(stubProgramRule.ID, path.Join(tree, program)))
	}
	return aliases
}

// NamesProgram reports whether a capability is the program that a hook manager's stub starts.
func NamesProgram(c model.Capability) bool {
	return c.Rule == stubProgramRule.ID && path.IsAbs(c.Value)
}
