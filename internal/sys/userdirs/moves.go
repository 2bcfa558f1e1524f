package userdirs

import "path/filepath"

// Move is a variable that takes a file or folder out of the home directory:
// while it is set, what is usually at ~/Usual is at $Variable/Moved.
type Move struct {
	Variable     string
	Usual, Moved string
	Dir          bool
}

// Target returns where the environment has moved it to, if it has.
func (m Move) Target() (path string, moved bool) {
	dir := FromEnv(m.Variable, "")
	if dir == "" {
		return "", false
	}
	return filepath.Join(dir, m.Moved), true
}

// ToolMoves are the moves of programs that are not agents. Package agent has the rest.
var ToolMoves = []Move{
	{Variable: "XDG_CONFIG_HOME", Usual: ".config", Dir: true},
	{Variable: "XDG_DATA_HOME", Usual: ".local/share", Dir: true},
	{Variable: "CARGO_HOME", Usual: ".cargo", Dir: true},
	{Variable: "ZDOTDIR", Usual: ".zshenv", Moved: ".zshenv"},
	{Variable: "ZDOTDIR", Usual: ".zprofile", Moved: ".zprofile"},
	{Variable: "ZDOTDIR", Usual: ".zshrc", Moved: ".zshrc"},
	{Variable: "ZDOTDIR", Usual: ".zlogin", Moved: ".zlogin"},
	{Variable: "ZDOTDIR", Usual: ".zlogout", Moved: ".zlogout"},
}

// OwnVariables are those by which Find places trustwatch's own files.
var OwnVariables = []string{"XDG_CONFIG_HOME", "XDG_STATE_HOME", "XDG_RUNTIME_DIR"}
