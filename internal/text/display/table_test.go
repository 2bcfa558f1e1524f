package display

import (
	"flag"
	"slices"
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"
	"pgregory.net/rapid"
)

func TestTheLastColumnWrapsBesideTheOthersOrBelowThem(t *testing.T) {
	rows := [][]string{{"1a2b", "~/code/shop/.git/hooks/pre-commit", "run `npx lint-staged --no-stash` before each git commit"}}
	for width, want := range map[int][]string{
		130: {"1a2b  ~/code/shop/.git/hooks/pre-commit  run `npx lint-staged --no-stash` before each git commit"},
		85: {
			"1a2b  ~/code/shop/.git/hooks/pre-commit  run `npx lint-staged --no-stash` before each",
			"                                         git commit",
		},
		32: {
			"1a2b  ~/code/s…/hooks/pre-commit",
			"      run `npx lint-staged",
			"      --no-stash` before each",
			"      git commit",
		},
	} {
		if got := FitTable(rows, width)[0]; !slices.Equal(got, want) {
			t.Errorf("at %d columns:\n%s", width, strings.Join(got, "\n"))
		}
	}
}

func TestAFittedTableFitsAndKeepsEveryWordOfItsLastColumn(t *testing.T) {
	_ = flag.Set("rapid.seed", "1")
	_ = flag.Set("rapid.nofailfile", "true")
	word := rapid.StringMatching(`[a-z/日-]{1,12}`)
	rapid.Check(t, func(t *rapid.T) {
		width := rapid.IntRange(44, 140).Draw(t, "width")
		words := rapid.SliceOfN(word, 1, 40).Draw(t, "words")
		path := strings.Join(rapid.SliceOfN(word, 1, 12).Draw(t, "path"), "/")
		paint := Palette{Enabled: true}
		row := []string{paint.Bold("ID"), paint.Red(path), "X", paint.Green(strings.Join(words, " "))}
		lines := FitTable([][]string{row}, width)[0]
		shown := strings.Fields(ansi.Strip(strings.Join(lines, "\n")))
		if slices.ContainsFunc(lines, func(line string) bool { return Width(line) > width }) ||
			!slices.Equal(shown[3:], words) {
			t.Fatalf("%s", strings.Join(lines, "\n"))
		}
	})
}
