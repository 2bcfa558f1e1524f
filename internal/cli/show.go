package cli

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"trustwatch/internal/model"
	"trustwatch/internal/text/display"
)

func (a *app) showCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "show ID",
		Short: "Say what a change would do, and show its diff",
		Long: `Say what a change would do and when, then show its diff and any script that it
would start. Nothing is redacted. An ID comes from ` + "`pending` or `log`" + `; any unique
prefix will do, and a rejected or superseded version can still be shown.`,
		Example: `  trustwatch show 7f3a
  trustwatch show 7f3a --raw > rescued.json`,
		Args: takes(1, 1, "an ID from `trustwatch pending`"),

		ValidArgsFunction: a.completeOneID,
	}
	asJSON := jsonFlag(cmd)
	raw := cmd.Flags().Bool("raw", false, "print only the content, byte for byte unless it goes to a terminal")
	cmd.MarkFlagsMutuallyExclusive("json", "raw")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		detail, err := a.readDetail(cmd.Context(), model.ItemID(args[0]))
		switch {
		case err != nil:
			return err
		case *asJSON:
			return printJSON(a.stdout, detail)
		case *raw:
			return a.printRaw(detail.After)
		}
		a.printDetail(detail)
		return nil
	}
	return cmd
}

func (a *app) printRaw(content model.Content) error {
	if content.Missing != "" {
		return fmt.Errorf("the content is not available: %s", display.Line(content.Missing))
	}
	data := bytesOf(content)
	if display.IsTerminal(a.stdout) {
		data = []byte(display.Block(string(data)))
	}
	_, err := a.stdout.Write(data)
	return err
}

func bytesOf(content model.Content) []byte {
	if content.Link != "" {
		return []byte("a link to " + content.Link + "\n")
	}
	return content.Data
}

var stateMeanings = map[model.State]string{
	model.Quarantined: "The change was taken out, and is kept for you.",
	model.Unreviewed:  "The change was left in place, so it can run.",
	model.Exposed:     "The change could NOT be taken out, so it can run.",
	model.Allowed:     "You allowed it.",
	model.Rejected:    "You rejected it.",
	model.Superseded:  "A newer version has taken its place.",
	model.Cleared:     "It no longer waits: its content went away, or was approved elsewhere.",
}

func (a *app) printDetail(detail model.Detail) {
	id := detail.ID.Short()
	a.say("%s  %s  %s", a.palette.Bold(id), a.paintState(detail.State), a.palette.Bold(display.Path(detail.Exact())))
	written := "Written " + display.Ago(detail.Time, time.Now())
	if writer := display.Writer(detail.Writer); writer != "" {
		written += " by " + writer
	}
	a.say("%s. %s", written, stateMeanings[detail.State])
	if detail.Writer.Command != "" {
		a.say("Command: %s", display.Line(detail.Writer.Command))
	}
	if detail.Note != "" {
		a.say("Note: %s", display.Line(detail.Note))
	}
	if detail.Tracked && detail.State == model.Quarantined {
		a.say("Git tracks this file, so a commit made now would miss the change.")
	}
	a.printEffects(detail)
	a.printChange(detail.Before, detail.After)
	for _, content := range detail.Referenced {
		a.heading("It brings in %s:", display.Path(content.Exact()))
		a.printContent(content)
	}
	if detail.State.Pending() {
		a.say("\nDecide with `trustwatch allow %[1]s` or `trustwatch reject %[1]s`.", id)
	}
}

func (a *app) printEffects(detail model.Detail) {
	if len(detail.Capabilities) > 0 {
		a.heading("It would:")
	}
	for _, c := range detail.Capabilities {
		elsewhere := c.Path != "" && c.Path != detail.Path
		facts := []string{"on demand", "rule " + display.Line(c.Rule)}
		if c.Automatic {
			facts[0] = "automatic"
		}
		if elsewhere {
			facts = append(facts, "in "+display.Relative(detail.Workspace, c.Path))
		}
		if c.Line > 0 {
			facts = append(facts, fmt.Sprintf("line %d", c.Line))
		}
		effect, severalLines := display.Would(c), strings.Contains(strings.TrimSpace(c.Value), "\n")
		if severalLines {
			effect = display.Summary([]model.Capability{c})
		}
		a.say("  - %s\n    %s", effect, a.palette.Dim(strings.Join(facts, ", ")))
		if severalLines && !shownWhole(detail, c.Path) {
			a.printQuoted("    ", c.Value)
		}
	}
}

// shownWhole reports whether all of a file's text follows further down.
func shownWhole(detail model.Detail, path string) bool {
	contents := slices.Clone(detail.Referenced)
	if detail.Before == nil {
		contents = append(contents, detail.After)
	}
	return slices.ContainsFunc(contents, func(c model.Content) bool {
		return c.Path == path && c.Missing == "" && !isLargeBinary(c.Data)
	})
}

func (a *app) printChange(before *model.Content, after model.Content) {
	var old []byte
	switch {
	case before == nil:
		a.heading("A new file, mode %04o:", after.Mode.Perm())
	case before.Missing != "":
		a.heading("The whole file (the earlier version is not available: %s):", display.Line(before.Missing))
	case before.Mode.Perm() != after.Mode.Perm():
		a.heading("The change, with mode %04o to %04o:", before.Mode.Perm(), after.Mode.Perm())
		old = bytesOf(*before)
	default:
		a.heading("The change:")
		old = bytesOf(*before)
	}
	if after.Missing != "" || isLargeBinary(after.Data) || isLargeBinary(old) || bytes.Equal(old, bytesOf(after)) {
		a.printContent(after)
		return
	}
	a.say("%s", strings.Join(a.palette.Diff(old, bytesOf(after)), "\n"))
}

func (a *app) printContent(content model.Content) {
	switch {
	case content.Missing != "":
		a.say("  %s", a.palette.Dim("(not shown: "+display.Line(content.Missing)+")"))
	case isLargeBinary(content.Data):
		note := fmt.Sprintf("(%d bytes that are not text, SHA-256 %s)", len(content.Data), content.SHA256)
		a.say("  %s", a.palette.Dim(note))
	default:
		a.printQuoted("  ", string(bytesOf(content)))
	}
}

// printQuoted marks every line, so that none can pass for one of ours.
func (a *app) printQuoted(indent, text string) {
	for line := range strings.Lines(text) {
		a.say("%s%s %s", indent, a.palette.Dim("|"),
			display.Block(strings.TrimSuffix(strings.TrimSuffix(line, "\n"), "\r")))
	}
}

// isLargeBinary lets a small file through, escaped: one NUL must not hide a script.
func isLargeBinary(data []byte) bool {
	const mostNULs = 4096
	return bytes.Count(data, []byte{0}) > mostNULs
}
