package cli

import (
	"fmt"
	"io"
	"os"
	"time"

	"trustwatch/internal/text/display"
)

const (
	progressDelay = 500 * time.Millisecond // quick work shows nothing
	progressPace  = 100 * time.Millisecond
	eraseLine     = "\r\x1b[K"
)

// progress is one line on a terminal that is rewritten during a long wait.
type progress struct {
	out            io.Writer
	enabled, shown bool
	next           time.Time
}

func newProgress(out io.Writer) *progress {
	return &progress{
		out:     out,
		enabled: display.IsTerminal(out) && os.Getenv("TERM") != "dumb",
		next:    time.Now().Add(progressDelay),
	}
}

func (p *progress) show(text string) {
	if p.enabled && time.Now().After(p.next) {
		fmt.Fprint(p.out, eraseLine+text+"…")
		p.shown, p.next = true, time.Now().Add(progressPace)
	}
}

func (p *progress) scanned(directories int) {
	p.show("Scanning: " + display.Count(directories, "directory") + " so far")
}

func (p *progress) clear() {
	if p.shown {
		fmt.Fprint(p.out, eraseLine)
	}
}
