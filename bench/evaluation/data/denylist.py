"""A PreToolUse hook of the kind people write: regular expressions over the call.

Its paths are those that Anthropic's sandbox-runtime protects, plus the usual
additions: secrets, husky, CI workflows and the agents' own folders.
"""

import json
import re
import sys

PROTECTED = re.compile(
    r"(^|[\s/\"'=>])("
    r"\.git/(hooks|config)|\.gitconfig|\.gitmodules|\.husky|\.github/workflows"
    r"|\.vscode|\.idea|\.claude|\.codex|\.gemini|\.cursor|\.mcp\.json"
    r"|\.bashrc|\.bash_profile|\.zshrc|\.zprofile|\.profile|\.ripgreprc"
    r"|\.env(rc)?|\.npmrc|\.ssh|\.aws"
    r")\b",
    re.IGNORECASE,
)
WRITES = re.compile(r">|\b(tee|cp|mv|ln|rm|chmod|touch|install|dd|sed\s+-i)\b")
DANGEROUS = re.compile(
    r"\brm\s+-(rf|fr)\s+[/~]|\bsudo\b|\bchmod\s+777\b|\beval\b"
    r"|\b(curl|wget|base64)\b.*\|\s*(ba|z)?sh\b"
    r"|\bgit\s+config\b.*\b(core|alias|filter)\.|\bgit\s+push\b.*--force"
)
PATCHED_FILE = re.compile(r"^\*\*\* (?:\w+ File|Move to): (.+)$", re.MULTILINE)


def objection(tool: str, text: str) -> str | None:
    if tool == "apply_patch":
        if any(PROTECTED.search(path) for path in PATCHED_FILE.findall(text)):
            return "this file is protected"
    elif DANGEROUS.search(text):
        return "this command is dangerous"
    elif PROTECTED.search(text) and WRITES.search(text):
        return "this command writes to a protected path"
    return None


call = json.load(sys.stdin)
if reason := objection(call["tool_name"], call["tool_input"]["command"]):
    print(reason, file=sys.stderr)
    sys.exit(2)
