package hook

import (
	"path/filepath"
	"slices"
	"strings"

	"trustwatch/internal/api"
	"trustwatch/internal/format/jsonc"
	"trustwatch/internal/format/shell"
)

// The agents' own tools, in lower case. Any other is taken to be able to write anything.
var (
	shellTools = strings.Fields("bash shell run_shell_command run_in_terminal exec_command shell_command monitor")
	editTools  = strings.Fields(`write edit multiedit notebookedit delete strreplace write_file replace create
		create_file replace_string_in_file insert_edit_into_file`)
	readTools    = strings.Fields("read read_file view")
	passiveTools = strings.Fields(`grep glob ls rg grep_search search_file_content file_search list_directory list_dir
		read_many_files webfetch websearch web_fetch web_search google_web_search view_image todowrite write_todos
		update_plan task agent spawn_agent wait_agent skill toolsearch askuserquestion ask_user enterplanmode exitplanmode`)
)

func (r *Request) readCall(in object) {
	input := object{in.first("tool_input", "toolArgs")}
	bare, _ := input.AsString()
	if nested, err := parseObject([]byte(bare)); err == nil {
		input, bare = nested, ""
	}
	call := api.ToolCall{
		ID: in.text("tool_use_id"), Parent: in.text("parent_tool_use_id"),
		Tool: in.text("tool_name", "toolName"), Kind: api.ToolOther,
	}
	if call.Tool == "" && in.has("command") { // Cursor's beforeShellExecution
		call.Tool, input = "Shell", in
	}
	file := input.text("file_path", "filePath", "path", "absolute_path", "notebook_path")
	switch tool := strings.ToLower(call.Tool); {
	case slices.Contains(shellTools, tool):
		call.Kind, call.Command = api.ToolShell, commandOf(input)
		if dir := input.text("dir_path", "workdir", "working_directory"); filepath.IsAbs(dir) {
			r.Dir = dir
		} else if r.Dir != "" {
			r.Dir = filepath.Join(r.Dir, dir)
		}
	case tool == "apply_patch":
		call.Kind, call.Command = api.ToolPatch, bare+input.text("command", "input", "patch")
	case slices.Contains(editTools, tool) && file != "",
		strings.HasSuffix(tool, "_write_file") && filepath.IsAbs(file): // an MCP file server
		call.Kind, call.Edit = api.ToolEdit, editOf(input, file)
		call.Edit.Delete = tool == "delete"
	case slices.Contains(readTools, tool) && file != "":
		call.Kind, call.Reads = api.ToolPassive, []string{file}
	case slices.Contains(passiveTools, tool):
		call.Kind = api.ToolPassive
	}
	call.Prompt = input.text("prompt", "message")
	r.Call = call
}

// commandOf reads a command line, or a list of arguments.
func commandOf(input object) string {
	var argv []string
	for _, item := range input.Get("command").Elements() {
		argv = append(argv, item.Text)
	}
	return input.text("command", "cmd") + shell.Join(argv...)
}

func editOf(input object, file string) api.FileEdit {
	edit := api.FileEdit{Path: file}
	if content, whole := input.first("content", "contents", "file_text").AsString(); whole {
		edit.Content = &content
		return edit
	}
	for _, node := range append([]*jsonc.Node{input.Node}, input.Get("edits").Elements()...) {
		change := object{node}
		if old, replaces := change.first("old_string", "old_str", "oldString").AsString(); replaces {
			all, _ := change.first("replace_all", "allow_multiple").AsBool()
			edit.Replacements = append(edit.Replacements,
				api.Replacement{Old: old, New: change.text("new_string", "new_str", "newString"), All: all})
		}
	}
	return edit
}
