package startup

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"trustwatch/e2e/testenv"
)

func write(t *testing.T, path string, data []byte) {
	t.Helper()
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, data, 0o600)); err != nil {
		t.Fatal(err)
	}
}

func TestTheLineIsFoundWhereItWasAdded(t *testing.T) {
	home := testenv.Home(t)
	t.Setenv("ZDOTDIR", home+"/zsh")
	for s, want := range map[Shell]struct{ file, line string }{
		Bash: {"/.bashrc", `eval "$('/my tools/trustwatch' shell-init bash)"`},
		Zsh:  {"/zsh/.zshrc", `eval "$('/my tools/trustwatch' shell-init zsh)"`},
		Fish: {"/.config/fish/config.fish", `'/my tools/trustwatch' shell-init fish | source`},
	} {
		commented := "# " + s.Line("trustwatch")
		write(t, s.File(home), []byte(commented))
		if found := s.FilesWithLine(home); len(found) > 0 {
			t.Errorf("a comment counts, in %v", found)
		}
		added := Append([]byte(commented), s.Line("/my tools/trustwatch"))
		if string(added) != commented+"\n\n"+want.line+"\n" {
			t.Errorf("%s: got %q", s, added)
		}
		write(t, s.File(home), added)
		if found := s.FilesWithLine(home); !slices.Equal(found, []string{home + want.file}) {
			t.Errorf("%s: found it in %v", s, found)
		}
	}
}

func TestTheLineIsFoundBehindALinkInAnotherFile(t *testing.T) {
	home := testenv.Home(t)
	write(t, home+"/dotfiles/tw.fish", []byte("if status is-interactive\r\n  trustwatch shell-init fish | source\r\nend\r\n"))
	link := home + "/.config/fish/conf.d/tw.fish"
	if err := errors.Join(os.MkdirAll(filepath.Dir(link), 0o700), os.Symlink(home+"/dotfiles/tw.fish", link)); err != nil {
		t.Fatal(err)
	}
	if found := Fish.FilesWithLine(home); !slices.Equal(found, []string{link}) {
		t.Errorf("found it in %v", found)
	}
}
