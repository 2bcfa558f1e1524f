package handoff

import (
	"slices"
	"strings"

	"trustwatch/internal/format/shell"
	"trustwatch/internal/handoff/pathset"
	"trustwatch/internal/text/lazy"
)

// onlyExplain are the options with which any program writes nothing.
var onlyExplain = []string{"-h", "--help", "--version", "--dry-run"}

// Authored returns the files that one simple command, as the shell reducer gives it, is known to
// write. What the reducer works out itself, such as redirections and `git config`, is not among them.
func (c *Catalogue) Authored(name string, args []string) []Authored {
	for range shell.MaxNesting {
		form, line := c.formOf(programName(name), args)
		if form == nil {
			return nil
		}
		rest := line.operands[len(form.Words):]
		switch form.Operands {
		case CommandOperands:
			name, args = rest[0], line.unread
		case SubcommandOperands:
			name, args = programName(name)+"-"+line.operands[0], line.unread
		case FileOperands:
			return argumentFiles(rest)
		case FirstFileOperand:
			return argumentFiles(rest[:min(1, len(rest))])
		default:
			return targetFiles(form.Writes)
		}
	}
	return nil
}

// programName drops the directory or package scope, and the version that runners such as npx accept.
func programName(name string) string {
	name, _, _ = strings.Cut(name[strings.LastIndexByte(name, '/')+1:], "@")
	return name
}

// formOf returns the form that a command has, if any, and the command as that form reads it.
func (c *Catalogue) formOf(program string, args []string) (*Form, commandLine) {
	found := slices.IndexFunc(c.authors, func(a Author) bool { return slices.Contains(a.Programs, program) })
	if found < 0 {
		return nil, commandLine{}
	}
	author := &c.authors[found]
	for i := range author.Forms {
		form := &author.Forms[i]
		line := author.read(args, form.ownOperands(len(args)))
		if form.fits(line) && !line.has(author.Never) && !line.has(onlyExplain) {
			return form, line
		}
	}
	return nil, commandLine{}
}

// ownOperands says how many operands come before the arguments of another program.
func (f *Form) ownOperands(all int) int {
	switch f.Operands {
	case CommandOperands:
		return len(f.Words) + 1
	case SubcommandOperands:
		return len(f.Words)
	default:
		return all + 1
	}
}

func (f *Form) fits(line commandLine) bool {
	extra := len(line.operands) - len(f.Words)
	switch {
	case extra < 0, line.beforeDashes < len(f.Words):
		return false
	case extra > 0 && f.Operands == NoOperands, extra == 0 && f.Operands == CommandOperands:
		return false
	case len(f.With) > 0 && !line.has(f.With):
		return false
	}
	for i, glob := range f.Words {
		alternatives, _ := pathset.Expand(glob) // a test expands them all
		if glob != "*" && !slices.Contains(alternatives, line.operands[i]) {
			return false
		}
	}
	return true
}

func targetFiles(targets []Target) []Authored {
	var files []Authored
	for _, target := range targets {
		base, glob := target.place()
		patterns, _ := pathset.Expand(glob)
		for _, pattern := range patterns {
			files = append(files, Authored{Base: base, Pattern: pattern, Rules: target.Rules})
		}
	}
	return files
}

func (t Target) place() (base Base, glob string) {
	switch {
	case t.Top != "":
		return RepositoryTop, t.Top
	case t.Git != "":
		return GitDir, t.Git
	case t.Home != "":
		return HomeDir, t.Home
	}
	return WorkingDir, t.Here
}

// linePosition is the line and column that some editors take after a file's name.
var linePosition = lazy.Regexp(`(:\d+){1,2}$`)

func argumentFiles(operands []string) []Authored {
	var files []Authored
	for _, operand := range operands {
		file := linePosition().ReplaceAllLiteralString(operand, "")
		if file != "" && file != "-" && !strings.HasPrefix(file, "+") && shell.Known(file) {
			files = append(files, Authored{Base: WorkingDir, Path: file})
		}
	}
	return files
}
