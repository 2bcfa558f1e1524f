package survey

import (
	"path/filepath"

	"trustwatch/internal/handoff"
	"trustwatch/internal/sys/userdirs"
)

// relocations lists the variables that move a host's files out of their usual
// place in the home directory, each with the names that it moves.
var relocations = []struct {
	variable string
	dir      string
	files    []string
}{
	{variable: "CODEX_HOME", dir: ".codex"},
	{variable: "CLAUDE_CONFIG_DIR", dir: ".claude", files: []string{".claude.json"}},
	{variable: "XDG_CONFIG_HOME", dir: ".config"},
	{variable: "XDG_DATA_HOME", dir: ".local/share"},
	{variable: "CARGO_HOME", dir: ".cargo"},
	{variable: "ZDOTDIR", files: []string{".zshenv", ".zprofile", ".zshrc", ".zlogin", ".zlogout"}},
}

// Relocated returns the home directory's handoff files that the environment
// has moved elsewhere, and the config file in use.
func (l *Layout) Relocated(configFile string) []handoff.Reference {
	var refs []handoff.Reference
	add := func(path, as string, isDir bool) {
		if path = l.anchor(path); path != filepath.Join(l.Root, as) {
			refs = append(refs, handoff.Reference{Path: path, As: as, Dir: isDir})
		}
	}
	for _, moved := range relocations {
		dir := userdirs.FromEnv(moved.variable, "")
		if dir == "" {
			continue
		}
		if moved.dir != "" {
			add(dir, moved.dir, true)
		}
		for _, name := range moved.files {
			add(filepath.Join(dir, name), name, false)
		}
	}
	if configFile != "" {
		add(configFile, ".config/trustwatch/config.yaml", false)
	}
	return refs
}
