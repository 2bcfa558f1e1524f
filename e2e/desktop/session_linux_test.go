package desktop

import (
	"testing"

	"trustwatch/e2e/desktop/seat"
	"trustwatch/e2e/harness"
)

var (
	background   = seat.Background
	startBus     = seat.StartBus
	startDisplay = seat.StartDisplay
)

type dunst struct {
	printed        func() string
	awaitDisplayed func(count string)
	middleClick    func()
}

func startDunst(t *testing.T, site *harness.Site) dunst {
	server := seat.StartDunst(t, site)
	return dunst{server.Printed, server.AwaitDisplayed, server.MiddleClick}
}

// useRecordingTerminal configures a terminal that only writes down its command.
func useRecordingTerminal(site *harness.Site) (commands func() string) {
	site.Write("terminal", "#!/bin/sh\nprintf '%s\\n' \"$*\" >>\"$HOME/opened\"\n", 0o755)
	site.Write(configFile, "terminal: ["+site.Path("terminal")+", --]\n", 0o644)
	return func() string { return contentOf(site, "opened") }
}
