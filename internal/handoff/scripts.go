package handoff

import (
	"bytes"
	"cmp"
	"fmt"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"trustwatch/internal/format/shell"
	"trustwatch/internal/format/tree"
	"trustwatch/internal/handoff/document"
	"trustwatch/internal/handoff/pathset"
	"trustwatch/internal/handoff/stub"
	"trustwatch/internal/model"
	"trustwatch/internal/text/lazy"
)

// command is shell text that a host runs.
type command struct {
	text string
	dir  string // absolute, or relative to the project
}

// standIn replaces the project's directory while commands are read, so that
// spaces and quotes in the real one cannot change their meaning. It is deep
// enough for any ".." to be undone.
const standIn = "/_/_/_/_/_/_/_/_/_/_/_/_/project"

var (
	// projectVariable is any host's way of writing the project's directory.
	projectVariable = lazy.Regexp(
		`\$\{(workspaceFolder(:[^}]*)?|workspaceRoot|localWorkspaceFolder|workspacePath|cwd)\}` +
			`|\$(PROJECT_DIR|ProjectFileDir)\$|\{\{\s*config_root\s*\}\}` +
			`|\$\(MSBuild(ProjectDirectory|ThisFileDirectory)\)` +
			`|\$\{(env:)?` + projectEnvironment + `(:?-[^}]*)?\}|\$` + projectEnvironment + `\b`)
	editorVariable = lazy.Regexp(`\$\{(config|command|input|env|localEnv):[^}]*\}`)
	editorSpelling = strings.NewReplacer(
		"${pathSeparator}", "/", "${/}", "/", "${userHome}", "${HOME}", "${env:HOME}", "${HOME}",
	)

	mcpWrapper = lazy.Regexp(`^.*?\btrustwatch\S* mcp run .*?\s--\s`)
)

const projectEnvironment = `([A-Z]+_PROJECT_(DIR|ROOT)|ZED_WORKTREE_ROOT|ROOT_WORKTREE_PATH|MISE_CONFIG_ROOT|INIT_CWD)`

func expandVariables(text string) string {
	if !strings.ContainsAny(text, "${") {
		return text
	}
	text = projectVariable().ReplaceAllLiteralString(editorSpelling.Replace(text), standIn)
	return editorVariable().ReplaceAllLiteralString(text, "${unknown}")
}

// commandsOf returns the ways in which a value may be run: as it is shown, and
// each of its parts alone, since some are alternatives for different systems.
func commandsOf(node *tree.Node, show []string) []command {
	dir := expandVariables(node.Get("cwd").Value())
	var commands []command
	if !node.IsObject() || len(show) > 0 {
		commands = append(commands, command{render(node, show, expandVariables), dir})
	}
	for _, child := range node.Children {
		shown := len(show) == 0 || (child.IsScalar() && slices.Contains(show, child.Key))
		if node.IsObject() && shown {
			commands = append(commands, command{render(child, nil, expandVariables), dir})
		}
	}
	return commands
}

// referToScripts has the files that a command executes by path guarded too.
func (r *reading) referToScripts(f finding) {
	script := &Script{Host: f.Host, Trigger: f.Trigger, Action: f.Action}
	env := shell.Env{Vars: map[string]string{"HOME": r.Home}, Script: r.Path}
	if r.Realm == Workspace { // a user's own settings apply in whichever project is open
		self, _ := filepath.Rel(r.project, r.Path)
		env.Repository, env.Script = standIn, path.Join(standIn, self)
	}
	seen := map[string]bool{}
	for _, c := range f.commands {
		env.Dir = c.dir
		if !path.IsAbs(c.dir) {
			env.Dir = ""
			if r.Realm == Workspace {
				env.Dir = path.Join(standIn, c.dir)
			}
		}
		r.work += len(c.text)
		text := mcpWrapper().ReplaceAllLiteralString(strings.TrimPrefix(c.text, "!"), "")
		for _, run := range shell.Reduce(text, env).Runs {
			file := run.Path
			rel, err := filepath.Rel(standIn, file)
			if err == nil && strings.HasPrefix(file, "/_/") && r.Realm == Workspace {
				file = path.Join(r.project, rel)
			}
			if r.inside(file) && file != r.Root && !seen[file] {
				seen[file] = true
				r.refer(Reference{Path: file, Script: script, From: f.ID})
			}
		}
	}
}

// examineScript judges a file that an automatic command executes.
func (x *examination) examineScript() {
	if x.isInstalledProgram() {
		return
	}
	obstacle := x.obstacle(true)
	if obstacle != "" {
		x.add(x.opaque(obstacle, x.Script.Host, x.Script.Action, false))
	}
	if x.isLink() {
		x.followLink(x.Script.Host)
	}
	if obstacle != "" || x.isLink() {
		return
	}
	c := scriptRule.capability(x.content())
	c.Host = x.Script.Host
	c.Trigger = x.Script.Trigger
	c.Action = x.Script.Action
	c.Key = x.name()
	c.Value = excerpt(string(x.Data))
	if x.Data == nil {
		c.Value = fmt.Sprintf("a file of %d bytes", x.Size)
	}
	generated, ok := stub.Recognise(x.name(), x.Data)
	if ok && generated.Known && len(generated.Programs) == 0 && generated.Environment == "" {
		c.Action = model.Record
	}
	x.add(c)
}

// isInstalledProgram reports whether the file is a link or launcher that an
// installer makes again and again, and that has rules of its own.
func (x *examination) isInstalledProgram() bool {
	if !x.inside(x.Path) || (!x.isLink() && !isLauncher(x.Data)) {
		return false
	}
	return slices.ContainsFunc(x.catalogue.locate(x.Realm, x.relative(x.Path)), func(l *location) bool {
		return l.entry.Format == document.Program
	})
}

var shellShebang = lazy.Regexp(`\A#! ?(/usr)?/bin/(env +)?(ba|da|k|z)?sh( +-[eux]*)? *\r?(\n|\z)`)

func isShellScript(name string, data []byte) bool {
	if bytes.HasPrefix(data, []byte("#!")) {
		first, _, _ := bytes.Cut(data, []byte("\n"))
		return bytes.Contains(first, []byte("sh"))
	}
	ext := path.Ext(hookName(name))
	return (ext == "" || ext == ".sh") && !isBinary(data)
}

func isBinary(data []byte) bool {
	first, _, _ := bytes.Cut(data[:min(len(data), 64)], []byte("\n"))
	return bytes.HasPrefix(data, []byte("\x7FELF")) || bytes.IndexByte(first, 0) >= 0
}

// afterPreamble drops a shell's shebang, and the comments and blank lines before the first statement.
func afterPreamble(text string) string {
	text = shellShebang().ReplaceAllLiteralString(strings.TrimPrefix(text, "\uFEFF"), "")
	for !strings.HasPrefix(text, "#!") {
		text = strings.TrimLeft(text, " \t\r\n")
		line, rest, _ := strings.Cut(text, "\n")
		// In Python a lone CR ends a comment, and a comment can choose how the rest is decoded.
		mayAct := strings.Contains(strings.TrimSuffix(line, "\r"), "\r") || strings.Contains(line, "coding")
		if !strings.HasPrefix(line, "#") || mayAct {
			break
		}
		text = rest
	}
	return text
}

var (
	javaScriptComments = lazy.Regexp(`\A\x{FEFF}?(\s|//[^\r\n\x{2028}\x{2029}]*|/\*(?s:.*?)\*/)+`)
	luaComments        = lazy.Regexp(`\A\x{FEFF}?(\s|--[ -][^\r\n]*)+`)
	lispComments       = lazy.Regexp(`\A\x{FEFF}?(\s|;[^\r\n]*)+`)

	// leadingComments has the languages whose comments do not start with "#", by their files' endings.
	leadingComments = map[string]func() *regexp.Regexp{
		".js": javaScriptComments, ".cjs": javaScriptComments, ".mjs": javaScriptComments,
		".ts": javaScriptComments, ".cts": javaScriptComments, ".mts": javaScriptComments,
		".lua": luaComments, ".el": lispComments,
	}
)

// afterComments drops the comments that open a source file, unless it holds nothing else.
func afterComments(name, text string) string {
	comments := leadingComments[pathset.Fold(path.Ext(name))]
	if comments == nil {
		return text
	}
	return cmp.Or(text[len(comments().FindString(text)):], text)
}

// maxExcerpt bounds how much of a script stands in a capability, and so in the
// ledger. The kept file has the rest.
const maxExcerpt = 8 << 10

func excerpt(text string) string {
	const zipArchive = "PK\x03\x04"
	if isBinary([]byte(text[:min(len(text), maxExcerpt)])) || strings.HasPrefix(text, zipArchive) {
		return fmt.Sprintf("a binary of %d bytes", len(text))
	}
	text = strings.TrimSpace(strings.ReplaceAll(afterPreamble(text), "\r\n", "\n"))
	if len(text) <= maxExcerpt {
		return text
	}
	end := maxExcerpt
	for end > 0 && !utf8.RuneStart(text[end]) {
		end--
	}
	return fmt.Sprintf("%s\n(and %d more bytes)", text[:end], len(text)-end)
}
