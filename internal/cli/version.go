package cli

import (
	"runtime"

	"github.com/spf13/cobra"

	"trustwatch/internal/sys/version"
)

type build struct {
	Version  string `json:"version"`
	Go       string `json:"go"`
	Platform string `json:"platform"`
}

func (a *app) versionCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "version",
		Short:   "Print the version",
		Example: `  trustwatch version`,
		Args:    noArguments,

		PersistentPreRun: func(*cobra.Command, []string) {}, // needs no home directory
	}
	asJSON := jsonFlag(cmd)
	cmd.RunE = func(*cobra.Command, []string) error {
		this := build{Version: version.String(), Go: runtime.Version(), Platform: runtime.GOOS + "/" + runtime.GOARCH}
		if *asJSON {
			return printJSON(a.stdout, this)
		}
		a.say("trustwatch %s (%s, %s)", this.Version, this.Go, this.Platform)
		return nil
	}
	return cmd
}
