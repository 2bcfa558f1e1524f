package display

import (
	"io"
	"os"
	"strings"

	"github.com/aymanbagabas/go-udiff"
	"golang.org/x/term"
)

// A theme's own yellow and green vanish on white. These are of middling
// brightness, and so stand out from white as well as from black.
const (
	red    = "38;5;196"
	green  = "38;5;64"
	yellow = "38;5;130"
)

// Palette colours text that is already safe. The zero value adds no colour.
type Palette struct {
	Enabled bool
	OnDark  bool // the background is known to be dark, where the theme's own colours read best
}

// PaletteFor colours only a terminal, and honours NO_COLOR.
func PaletteFor(w io.Writer) Palette {
	return Palette{Enabled: IsTerminal(w) && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"}
}

// IsTerminal reports whether a person is reading w.
func IsTerminal(w io.Writer) bool {
	file, ok := w.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// Columns is the width of the terminal that w is, or zero if it is none.
func Columns(w io.Writer) int {
	file, ok := w.(*os.File)
	if !ok {
		return 0
	}
	width, _, _ := term.GetSize(int(file.Fd())) // zero on failure
	return max(width, 0)
}

func (p Palette) paint(code, s string) string {
	if !p.Enabled || s == "" {
		return s
	}
	return "\x1b[" + code + "m" + s + "\x1b[0m"
}

func (p Palette) hue(themed, middling, s string) string {
	if p.OnDark {
		return p.paint(themed, s)
	}
	return p.paint(middling, s)
}

// Bold marks a heading.
func (p Palette) Bold(s string) string { return p.paint("1", s) }

// Dim marks what matters less.
func (p Palette) Dim(s string) string { return p.paint("2", s) }

// Red marks danger or a removal.
func (p Palette) Red(s string) string { return p.paint(red, s) }

// Green marks success or an addition.
func (p Palette) Green(s string) string { return p.hue("32", green, s) }

// Yellow marks what waits for the user.
func (p Palette) Yellow(s string) string { return p.hue("33", yellow, s) }

// Diff returns the hunks of a unified diff as safe, coloured lines.
func (p Palette) Diff(before, after []byte) []string {
	unified := udiff.Unified("before", "after", string(before), string(after))
	if unified == "" {
		return nil
	}
	const headerLines = 2
	lines := strings.Split(strings.TrimSuffix(unified, "\n"), "\n")[headerLines:]
	for i, line := range lines {
		line = Block(strings.TrimSuffix(line, "\r"))
		switch {
		case strings.HasPrefix(line, "+"):
			line = p.Green(line)
		case strings.HasPrefix(line, "-"):
			line = p.Red(line)
		case strings.HasPrefix(line, "@@"), strings.HasPrefix(line, `\`):
			line = p.Dim(line)
		}
		lines[i] = line
	}
	return lines
}
