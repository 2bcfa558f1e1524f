package doctor

import (
	"context"
	"path/filepath"

	"trustwatch/internal/alert"
	"trustwatch/internal/api"
	"trustwatch/internal/desktop/terminal"
	"trustwatch/internal/text/display"
)

// Notifications has the daemon show one, since its session may not be ours.
func Notifications(test func(context.Context) (api.NotificationTest, error)) Check {
	return withDaemon("notifications", func(ctx context.Context, _ api.Status) []Finding {
		result, err := test(ctx)
		switch {
		case err != nil:
			return []Finding{Note("could not be tested: "+display.Line(err.Error()), "")}
		case !result.Enabled:
			return []Finding{Note("they are turned off, so only `trustwatch pending` tells of a quarantine",
				"set `notifications: {enabled: true}` in the config")}
		case result.Failure != "":
			return []Finding{Problem("none can be shown: "+display.Line(result.Failure), alert.Remedy)}
		case result.Terminal == "":
			return []Finding{
				delivered(result),
				Note("a click on one finds no terminal to open the review in", terminal.Remedy),
			}
		default:
			finding := delivered(result)
			finding.Message += "; a review opens in " + display.Line(filepath.Base(result.Terminal))
			return []Finding{finding}
		}
	})
}

func delivered(result api.NotificationTest) Finding {
	return OK(display.Line(result.Server) + " took a test notification")
}
