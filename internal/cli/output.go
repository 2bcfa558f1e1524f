package cli

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"trustwatch/internal/text/display"
)

// say prints a line of the result. Its arguments must already be safe.
func (a *app) say(format string, args ...any) { fmt.Fprintf(a.stdout, format+"\n", args...) }

// heading begins a part of the result.
func (a *app) heading(format string, args ...any) {
	a.say("\n%s", a.palette.Bold(fmt.Sprintf(format, args...)))
}

// warn prints a line that is not part of the result.
func (a *app) warn(format string, args ...any) {
	fmt.Fprintf(a.stderr, "trustwatch: "+format+"\n", args...)
}

// table prints aligned rows of safe cells, under a header if there is one. They
// are fitted to a terminal; anything else gets one whole line for each row.
func (a *app) table(header []string, rows [][]string) {
	if header != nil {
		dimmed := make([]string, len(header))
		for i, title := range header {
			dimmed[i] = a.palette.Dim(title)
		}
		rows = append([][]string{dimmed}, rows...)
	}
	lines := display.Table(rows)
	if width := display.Columns(a.stdout); width > 0 {
		lines = slices.Concat(display.FitTable(rows, width)...)
	}
	for _, line := range lines {
		a.say("%s", line)
	}
}

// paragraph is say for a long sentence, which a terminal would break within a word.
func (a *app) paragraph(format string, args ...any) {
	text := fmt.Sprintf(format, args...)
	if width := display.Columns(a.stdout); width > 0 {
		text = strings.Join(display.Wrap(text, width), "\n")
	}
	a.say("%s", text)
}

// printJSON writes each value as a line of JSON.
func printJSON[T any](w io.Writer, values ...T) error {
	for _, value := range values {
		line, err := display.JSONLine(value)
		if err != nil {
			return err
		}
		if _, err := w.Write(line); err != nil {
			return err
		}
	}
	return nil
}

// clockTime leaves out the date when it is today's.
func clockTime(t time.Time) string {
	t = t.Local()
	if t.Format(time.DateOnly) == time.Now().Format(time.DateOnly) {
		return t.Format("15:04")
	}
	return t.Format("Mon 2 Jan 15:04")
}
