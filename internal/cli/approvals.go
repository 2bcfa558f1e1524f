package cli

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"trustwatch/internal/api"
	"trustwatch/internal/model"
	"trustwatch/internal/text/display"
)

const (
	// fewApprovals is how many are listed one by one, wherever they are.
	fewApprovals = 12

	// approvalWidth is the room for a command in the short list.
	approvalWidth = 120
)

func (a *app) approvalsCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "approvals [DIR]",
		Short: "List what is trusted and on whose word, and what is muted",
		Long: `List what the files in DIR, or in all watched directories, are trusted to run,
since when and on whose word. Then list what is muted.

A long list is shortened: several repositories get a line each, and within one,
what was there from the start and needs a deliberate run is only counted.`,
		Example: `  trustwatch approvals
  trustwatch approvals . --all
  trustwatch approvals --json | jq 'select(.grounds == "typed")'`,
		Args: takes(0, 1, ""),

		ValidArgsFunction: completeDirectories,
	}
	asJSON := jsonFlag(cmd)
	all := cmd.Flags().Bool("all", false, "list every approval, in full")
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		dir := ""
		if len(args) > 0 {
			dir, err = existingPath(args[0])
			if err != nil {
				return err
			}
		}
		trust, err := a.client.Approvals(cmd.Context(), dir)
		switch {
		case err != nil:
			return err
		case *asJSON:
			return a.printTrustJSON(trust)
		}
		a.printApprovals(trust.Approvals, dir, *all)
		a.printMutes(trust.Mutes)
		return nil
	}
	return cmd
}

// printTrustJSON gives each line a type, since there are two.
func (a *app) printTrustJSON(trust api.Trust) error {
	type approvalLine struct {
		Type string `json:"type"`
		model.Approval
	}
	type muteLine struct {
		Type string `json:"type"`
		model.Mute
	}
	for _, approval := range trust.Approvals {
		if err := printJSON(a.stdout, approvalLine{"approval", approval}); err != nil {
			return err
		}
	}
	for _, mute := range trust.Mutes {
		if err := printJSON(a.stdout, muteLine{"mute", mute}); err != nil {
			return err
		}
	}
	return nil
}

func (a *app) printApprovals(approvals []model.Approval, dir string, all bool) {
	if len(approvals) == 0 {
		a.say("Nothing is approved in %s.", cmp.Or(display.Path(dir), "any watched directory"))
		return
	}
	byWorkspace := map[string][]model.Approval{}
	for _, approval := range approvals {
		byWorkspace[approval.Workspace] = append(byWorkspace[approval.Workspace], approval)
	}
	short := !all && len(approvals) > fewApprovals
	if short && len(byWorkspace) > 1 {
		a.printApprovalCounts(byWorkspace)
		return
	}
	counted := 0
	for _, workspace := range slices.Sorted(maps.Keys(byWorkspace)) {
		a.say("%s", a.palette.Bold(workspaceName(workspace)))
		file := ""
		for _, approval := range byWorkspace[workspace] {
			if short && approval.Grounds == model.ByBaseline && !approval.Capability.RunsByItself() {
				counted++
				continue
			}
			if approval.Exact() != file {
				file = approval.Exact()
				a.say("  %s", display.Relative(workspace, file))
			}
			a.printApproval(approval, all)
		}
		a.say("")
	}
	if counted > 0 {
		a.paragraph("And %d from the start that do not run by themselves here; --all lists them.", counted)
	}
	a.say("Withdraw one with `trustwatch revoke ID`.")
}

func workspaceName(workspace string) string { return cmp.Or(display.Path(workspace), "elsewhere") }

var groundsInWords = map[model.Grounds]string{
	model.ByEarlierVersion: "approved before an upgrade",
	model.ByBaseline:       "there from the start",
	model.ByAllow:          "you allowed it",
	model.ByEdit:           "you wrote it through trustwatch",
	model.ByTyped:          "a command that you typed wrote it",
	model.ByTimedPass:      "written during `allow --for`",
	model.ByPrecedent:      "like one that you had approved",
	model.ByMute:           "written while muted",
}

func (a *app) printApproval(approval model.Approval, inFull bool) {
	effect := display.Brief(approval.Capability, approvalWidth)
	if inFull {
		effect = display.Would(approval.Capability)
	}
	facts := cmp.Or(groundsInWords[approval.Grounds], display.Line(string(approval.Grounds)))
	if !approval.Since.IsZero() {
		facts = "since " + dateAndTime(approval.Since) + ", " + facts
	}
	if !approval.InPlace {
		facts += "; not in the file now"
	}
	a.hanging("    "+a.palette.Bold(approval.ID.Short())+"  ", "may %s", effect)
	a.hanging("              ", "%s", a.palette.Dim(facts))
}

func (a *app) printApprovalCounts(byWorkspace map[string][]model.Approval) {
	var rows [][]string
	for _, workspace := range slices.Sorted(maps.Keys(byWorkspace)) {
		var automatic, added int
		var latest time.Time
		for _, approval := range byWorkspace[workspace] {
			if approval.Capability.RunsByItself() {
				automatic++
			}
			if approval.Grounds != model.ByBaseline {
				added++
			}
			if approval.Since.After(latest) {
				latest = approval.Since
			}
		}
		rows = append(rows, []string{
			workspaceName(workspace), strconv.Itoa(len(byWorkspace[workspace])), strconv.Itoa(automatic),
			strconv.Itoa(added), dateAndTime(latest),
		})
	}
	a.table([]string{"WHERE", "APPROVED", "AUTOMATIC", "ADDED", "LATEST"}, rows)
	a.say("\n`trustwatch approvals DIR` lists those of one, and --all those of all.")
}

// dateAndTime is for what may be years old, or not known.
func dateAndTime(t time.Time) string {
	if t.IsZero() {
		return "unknown"
	}
	return t.Local().Format("2006-01-02 15:04")
}
