package terminal

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"trustwatch/internal/desktop/service"
)

func TestReviewOpensInTheRightTerminal(t *testing.T) {
	for name, test := range map[string]struct {
		configured        []string
		variable, managed string
		want              string
	}{
		"the first known": {want: "kitty BIN/trustwatch review --keep-open 7f3a"},
		"$TERMINAL":       {variable: "gnome-terminal", want: "gnome-terminal -- BIN/trustwatch review --keep-open 7f3a"},
		"an unknown one":  {variable: "st", want: "st -e BIN/trustwatch review --keep-open 7f3a"},
		"the config": {
			configured: []string{"st", "-t", "a b"},
			variable:   "kitty",
			want:       "st -t a b BIN/trustwatch review --keep-open 7f3a",
		},
		"a bare name": {
			configured: []string{"gnome-terminal"},
			want:       "gnome-terminal -- BIN/trustwatch review --keep-open 7f3a",
		},
		"one string": {configured: []string{"st -x"}, want: "st -x BIN/trustwatch review --keep-open 7f3a"},
		"under the service": {
			configured: []string{"st", "$x"},
			managed:    "1",
			want:       "-- BIN/st $$x BIN/trustwatch review --keep-open 7f3a",
		},
	} {
		t.Run(name, func(t *testing.T) {
			bin := t.TempDir()
			for _, program := range []string{"trustwatch", "systemd-run", "kitty", "gnome-terminal", "st"} {
				err := os.WriteFile(filepath.Join(bin, program),
					[]byte("#!/bin/sh\necho \"${0##*/} $*\" >\"${0%/*}/ran\"\n"), 0o700)
				if err != nil {
					t.Fatal(err)
				}
			}
			t.Setenv("PATH", bin)
			t.Setenv("TERMINAL", test.variable)
			t.Setenv(service.ManagedVariable, test.managed)
			if err := Review(test.configured, "7f3a"); err != nil {
				t.Fatal(err)
			}
			ran, _ := os.ReadFile(filepath.Join(bin, "ran"))
			if got := strings.ReplaceAll(string(ran), bin, "BIN"); !strings.HasSuffix(got, test.want+"\n") {
				t.Errorf("ran %s", got)
			}
		})
	}
}

func TestATerminalInTheCurrentDirectoryIsNotRun(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := os.WriteFile("xterm", []byte("#!/bin/sh\n"), 0o700); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", ".")
	t.Setenv("TERMINAL", "./xterm")
	if words, err := Find(nil); err == nil {
		t.Errorf("found %q", words)
	}
}
