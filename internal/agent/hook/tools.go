package hook

import (
	"path/filepath"
	"strings"

	"trustwatch/internal/api"
	"trustwatch/internal/format/shell"
	"trustwatch/internal/format/tree"
)

func (r *Request) readCall(in object) {
	input := object{in.first("tool_input", "toolArgs")}
	bare, _ := input.AsString()
	if nested, err := parseObject([]byte(bare)); err == nil {
		input, bare = nested, ""
	}
	call := api.ToolCall{
		ID: in.Text("tool_use_id"), Parent: in.Text("parent_tool_use_id"),
		Tool: in.Text("tool_name", "toolName"), Kind: api.ToolOther,
	}
	if call.Tool == "" && in.Has("command") { // Cursor's beforeShellExecution
		call.Tool, input = "Shell", in
	}
	file := input.Text("file_path", "filePath", "path", "absolute_path", "notebook_path")
	tool, tools := strings.ToLower(call.Tool), knownTools()
	switch {
	case among(tools.Shell, tool):
		call.Kind, call.Command = api.ToolShell, commandOf(input)
		if dir := input.Text("dir_path", "workdir", "working_directory"); filepath.IsAbs(dir) {
			r.Dir = dir
		} else if r.Dir != "" {
			r.Dir = filepath.Join(r.Dir, dir)
		}
	case among(tools.Patch, tool):
		call.Kind, call.Command = api.ToolPatch, bare+input.Text("command", "input", "patch")
	case among(tools.Edit, tool) && file != "",
		among(tools.Delete, tool) && file != "",
		strings.HasSuffix(tool, "_write_file") && filepath.IsAbs(file): // an MCP file server
		call.Kind, call.Edit = api.ToolEdit, editOf(input, file)
		call.Edit.Delete = among(tools.Delete, tool)
	case among(tools.Read, tool) && file != "":
		call.Kind, call.Reads = api.ToolPassive, []string{file}
	case among(tools.Passive, tool):
		call.Kind = api.ToolPassive
	}
	call.Prompt = input.Text("prompt", "message")
	r.Call = call
}

// commandOf reads a command line, or a list of arguments.
func commandOf(input object) string {
	var argv []string
	for _, item := range input.Get("command").Elements() {
		argv = append(argv, item.Text)
	}
	return input.Text("command", "cmd") + shell.Join(argv...)
}

func editOf(input object, file string) api.FileEdit {
	edit := api.FileEdit{Path: file}
	if content, whole := input.first("content", "contents", "file_text").AsString(); whole {
		edit.Content = &content
		return edit
	}
	for _, node := range append([]*tree.Node{input.Node}, input.Get("edits").Elements()...) {
		change := object{node}
		if old, replaces := change.first("old_string", "old_str", "oldString").AsString(); replaces {
			all, _ := change.first("replace_all", "allow_multiple").AsBool()
			edit.Replacements = append(edit.Replacements,
				api.Replacement{Old: old, New: change.Text("new_string", "new_str", "newString"), All: all})
		}
	}
	return edit
}
