// Package snippet holds the code that `shell-init` prints, in one file for each shell.
//
// A snippet calls `trustwatch shell-hook` before a typed line and at the
// prompt. It acts on the exit status alone, and never evaluates the output.
package snippet

import (
	"embed"
	"strings"

	"trustwatch/internal/api"
	"trustwatch/internal/format/shell"
)

// The exit statuses of `shell-hook`, besides 0, that the snippets know.
const (
	Idle    = 3 // nothing was said, and the next prompt need not ask
	Refused = 4 // this shell may not decide, so it stops asking
)

//go:embed init.bash init.zsh init.fish
var files embed.FS

// For returns a shell's snippet, which calls trustwatch by the path given.
func For(dialect api.Dialect, program string) (code string, known bool) {
	template, err := files.ReadFile("init." + string(dialect))
	quoted := shell.Join(program)
	if dialect == api.Fish {
		quoted = "'" + strings.NewReplacer(`\`, `\\`, `'`, `\'`).Replace(program) + "'"
	}
	return strings.Replace(string(template), "@PROGRAM@", quoted, 1), err == nil
}
