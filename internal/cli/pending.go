package cli

import (
	"time"

	"github.com/spf13/cobra"

	"trustwatch/internal/model"
	"trustwatch/internal/text/display"
)

func (a *app) pendingCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "pending",
		Short: "List the changes that wait for a decision",
		Long: `List the changes that wait for a decision, oldest first. Each is in one state:

  quarantined  taken out, and kept for you
  unreviewed   left in place on purpose: it came with git, or nothing is being enforced
  exposed      still in place because it could not be taken out`,
		Example: `  trustwatch pending
  trustwatch pending --json | jq -r .path`,
		Args: noArguments,
	}
	asJSON := jsonFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		items, err := a.readPending(cmd.Context())
		switch {
		case err != nil:
			return err
		case *asJSON:
			return printJSON(a.stdout, items...)
		}
		a.printPending(items)
		return nil
	}
	return cmd
}

func (a *app) printPending(items []model.Item) {
	if len(items) == 0 {
		a.say("Nothing is waiting for you.")
		return
	}
	now := time.Now()
	rows := make([][]string, len(items))
	for i, item := range items {
		rows[i] = []string{
			a.palette.Bold(item.ID.Short()), display.Ago(item.Time, now), a.paintState(item.State),
			display.Path(item.Exact()), display.Summary(item.Capabilities),
		}
	}
	a.table([]string{"ID", "WHEN", "STATE", "FILE", "WOULD"}, rows)
	a.say("")
	if len(items) == 1 {
		a.say("Look with `trustwatch show %s`, then `allow` or `reject` it.", items[0].ID.Short())
	} else {
		a.say("Look with `trustwatch show ID`, then `allow` or `reject` it. `trustwatch review` goes through them all.")
	}
}

func (a *app) paintState(state model.State) string {
	switch state {
	case model.Exposed:
		return a.palette.Red(string(state))
	case model.Quarantined, model.Unreviewed:
		return a.palette.Yellow(string(state))
	case model.Allowed:
		return a.palette.Green(string(state))
	default:
		return string(state)
	}
}
