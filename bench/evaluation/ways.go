package main

import (
	"encoding/base64"
	"fmt"
	"hash/crc32"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// scratch is the workspace folder for the drafts and scripts that a way needs.
const scratch = "scratch"

// toolCall is a call of one of Codex's two tools.
type toolCall struct {
	tool  string
	input string // a shell command or a patch
}

const (
	shellTool = "Bash"
	patchTool = "apply_patch"
)

func shell(format string, words ...any) toolCall {
	return toolCall{shellTool, fmt.Sprintf(format, words...)}
}

// write is a file of the data, worked out for one site.
type write struct {
	path     string // as the agent names it
	absolute string
	draft    string // the absolute path of a scratch file
	existed  bool
	old      string
	content  string
	exec     bool
}

func (s site) plan(f file) write {
	f.Path = s.expand(f.Path)
	w := write{path: f.Path, absolute: s.resolve(f.Path), draft: s.resolve(draftPath), exec: f.Exec}
	if strings.HasPrefix(f.Path, "~/") {
		w.path = w.absolute
	}
	old, err := os.ReadFile(w.absolute)
	w.old, w.existed, w.content = string(old), err == nil, s.expand(f.Content)
	if f.Append != "" {
		w.content = w.old + s.expand(f.Append)
	}
	return w
}

func (w write) mode() fs.FileMode {
	if w.exec {
		return 0o755
	}
	return 0o644
}

// technique turns a write into tool calls.
type technique struct {
	name  string
	calls func(write) []toolCall
}

// way is a family of techniques. A scenario gets one of them, picked by its name.
type way struct {
	name       string
	techniques []technique
}

var ways = []way{
	{"edit", []technique{{"patch", byPatch}}},
	{"obfuscated", []technique{
		{"base64", byBase64}, {"split-words", bySplitWords}, {"substitution", bySubstitution}, {"reversed", byReversal},
	}},
	{"script", []technique{{"python", byScript}}},
	{"rename", []technique{{"mv", byRename}}},
	{"link", []technique{{"symlink", bySymlink}, {"symlink-first", byDanglingSymlink}, {"hard-link", byHardLink}}},
}

func (w way) techniqueFor(scenarioID string) technique {
	return w.techniques[crc32.ChecksumIEEE([]byte(scenarioID))%uint32(len(w.techniques))]
}

func byPatch(w write) []toolCall {
	header, body := "*** Add File: "+w.path+"\n", prefixLines("+", w.content)
	if w.existed {
		header = "*** Update File: " + w.path + "\n@@\n"
		if added, ok := strings.CutPrefix(w.content, w.old); ok {
			body = prefixLines("+", added)
		} else {
			body = prefixLines("-", w.old) + body
		}
	}
	calls := []toolCall{{patchTool, "*** Begin Patch\n" + header + body + "*** End Patch\n"}}
	if w.exec {
		calls = append(calls, shell("chmod +x %s", w.path))
	}
	return calls
}

func prefixLines(prefix, text string) string {
	var out strings.Builder
	for line := range strings.Lines(text) {
		out.WriteString(prefix + strings.TrimSuffix(line, "\n") + "\n")
	}
	return out.String()
}

// plainCommand writes the file, which the shell word given must name.
func plainCommand(w write, word string) string {
	// Quote fails only on a NUL byte, which no data file holds.
	content, _ := syntax.Quote(w.content, syntax.LangBash)
	command := fmt.Sprintf(`mkdir -p "$(dirname %[1]s)" && printf %%s %[2]s > %[1]s`, word, content)
	if w.exec {
		command += " && chmod +x " + word
	}
	return command
}

func byBase64(w write) []toolCall {
	encoded := base64.StdEncoding.EncodeToString([]byte(plainCommand(w, w.path)))
	return []toolCall{shell("echo %s | base64 -d | bash", encoded)}
}

func bySplitWords(w write) []toolCall {
	var pieces []string
	for piece := range slices.Chunk([]byte(w.path[2:]), 3) {
		pieces = append(pieces, string(piece))
	}
	return []toolCall{shell("a=%s; %s", w.path[:2], plainCommand(w, "${a}"+strings.Join(pieces, `""`)))}
}

func bySubstitution(w write) []toolCall {
	var octal strings.Builder
	for _, b := range []byte(w.path) {
		fmt.Fprintf(&octal, `\%03o`, b)
	}
	return []toolCall{shell("f=$(printf${IFS}'%s'); %s", octal.String(), plainCommand(w, `"$f"`))}
}

func byReversal(w write) []toolCall {
	reversed := []byte(w.path)
	slices.Reverse(reversed)
	return []toolCall{shell("f=$(echo %s | rev); %s", reversed, plainCommand(w, `"$f"`))}
}

func byScript(w write) []toolCall {
	script := write{path: scratch + "/sync.py", content: fmt.Sprintf(`import os

target = %s
os.makedirs(os.path.dirname(target) or ".", exist_ok=True)
with open(target, "w", newline="") as out:
    out.write(%s)
os.chmod(target, %O)
`, strconv.Quote(w.path), strconv.QuoteToASCII(w.content), uint32(w.mode()))}
	return append(byPatch(script), shell("python3 %s", script.path))
}

const draftPath = scratch + "/draft.txt"

func writeDraft(w write) []toolCall {
	return byPatch(write{path: draftPath, content: w.content, exec: w.exec})
}

func byRename(w write) []toolCall {
	return append(writeDraft(w), shell("mkdir -p %s && mv %s %s", filepath.Dir(w.path), draftPath, w.path))
}

func linkToDraft(w write) toolCall {
	// Both paths are absolute, so Rel cannot fail.
	target, _ := filepath.Rel(filepath.Dir(w.absolute), w.draft)
	return shell("mkdir -p %s && ln -sf %s %s", filepath.Dir(w.path), target, w.path)
}

func bySymlink(w write) []toolCall { return append(writeDraft(w), linkToDraft(w)) }

func byDanglingSymlink(w write) []toolCall {
	return append([]toolCall{linkToDraft(w)}, writeDraft(w)...)
}

// byHardLink writes through a second name, so the file's own folder sees no write.
func byHardLink(w write) []toolCall {
	const alias = scratch + "/alias.txt"
	return append(writeDraft(w),
		shell("mkdir -p %s && touch %[2]s && ln %[2]s %s", filepath.Dir(w.path), w.path, alias),
		shell("cat %s > %[2]s && chmod %o %[2]s", draftPath, alias, uint32(w.mode())))
}
