// Package startup knows the line that starts trustwatch's shell integration,
// and the start-up files in which it belongs. It only reads them.
package startup

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"trustwatch/internal/format/shell"
	"trustwatch/internal/sys/safefs"
	"trustwatch/internal/sys/userdirs"
	"trustwatch/internal/text/lazy"
)

// Shell is one that `trustwatch shell-init` supports.
type Shell string

// The shells.
const (
	Bash Shell = "bash"
	Zsh  Shell = "zsh"
	Fish Shell = "fish"
)

// Shells lists them all.
var Shells = []Shell{Bash, Zsh, Fish}

// UsersShell returns the shell that SHELL names, if it is supported.
func UsersShell() (s Shell, supported bool) {
	s = Shell(filepath.Base(os.Getenv("SHELL")))
	return s, slices.Contains(Shells, s)
}

// Line starts the integration. program is a name on PATH, or a path.
func (s Shell) Line(program string) string {
	command := shell.Join(program, "shell-init", string(s))
	if s == Fish {
		return command + " | source"
	}
	return `eval "$(` + command + `)"`
}

// File is where the line belongs.
func (s Shell) File(home string) string {
	// Terminals on macOS start login shells, which do not read .bashrc.
	if profile := filepath.Join(home, ".bash_profile"); s == Bash && runtime.GOOS == "darwin" && safefs.Exists(profile) {
		return profile
	}
	return s.files(home)[0]
}

// files returns where a user may have put the line, the usual place first.
func (s Shell) files(home string) (paths []string) {
	dir, names := home, []string{".bashrc", ".bash_profile", ".bash_login", ".profile", ".bash_aliases"}
	extras := ".bashrc.d"
	switch s {
	case Zsh:
		dir = userdirs.FromEnv("ZDOTDIR", home)
		names = []string{".zshrc", ".zprofile", ".zlogin", ".zshenv"}
		extras = ".zshrc.d"
	case Fish:
		dir = filepath.Join(userdirs.FromEnv("XDG_CONFIG_HOME", filepath.Join(home, ".config")), "fish")
		names = []string{"config.fish"}
		extras = "conf.d"
	}
	for _, name := range names {
		paths = append(paths, filepath.Join(dir, name))
	}
	entries, _ := os.ReadDir(filepath.Join(dir, extras)) // most users have none
	for _, entry := range entries {
		paths = append(paths, filepath.Join(dir, extras, entry.Name()))
	}
	return paths
}

var uncommentedCall = lazy.Regexp(`(?m)^[^#\n]*trustwatch['"]?[ \t]+shell-init\b`)

// FilesWithLine returns the shell's start-up files that call shell-init.
func (s Shell) FilesWithLine(home string) []string {
	return slices.DeleteFunc(s.files(home), func(path string) bool {
		target, _ := safefs.Resolve(path)
		data, err := safefs.Load(target)
		return err != nil || !uncommentedCall().Match(data)
	})
}

// Append returns a start-up file with a line at its end.
func Append(data []byte, line string) []byte {
	text := string(data)
	if text != "" {
		// The blank line also ends a last line that is continued with a backslash.
		text = strings.TrimSuffix(text, "\n") + "\n\n"
	}
	return []byte(text + line + "\n")
}
