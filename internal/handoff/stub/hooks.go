package stub

import (
	"path"
	"runtime"
	"strings"

	"trustwatch/internal/text/lazy"
)

const hookName = `((?:pre|post|prepare)-[a-z-]+|commit-msg|applypatch-msg|` +
	`reference-transaction|push-to-checkout|sendemail-validate)`

// hook is the git hook that the file serves. Managers set an earlier hook
// aside as NAME.old or NAME.legacy.
func (d *draft) hook() string {
	hook, _, _ := strings.Cut(d.name, ".")
	return hook
}

func (d *draft) isOwnHook(name string) bool { return name == d.hook() }

var huskyHook = lazy.Regexp(`^#!.*\n\. "[^\n;&|]*/h"\n?$`)

// readHuskyHook reads .husky/_/HOOK, which hands over to the user's .husky/HOOK.
func readHuskyHook(d *draft) bool {
	if !d.has(`/h"`) || !huskyHook().MatchString(d.text) {
		return false
	}
	d.Tool, d.Loads = "husky", []string{"h", "../" + d.name}
	return true
}

// readHuskyRunner reads the scripts that husky's hooks source.
func readHuskyRunner(d *draft) bool {
	d.Tool = "husky"
	return (d.name == "h" || d.name == "husky.sh") && d.has("husky - ")
}

const (
	lefthookPackage = `node_modules/(?:@evilmartians/)?lefthook(?:` + bareText + `|\$\{osArch\}|\$\{cpuArch\})*`
	lefthookInRoot  = `"\$dir/` + bareText + `+/` + lefthookPackage + `"`
	lefthookBinary  = `(?:(/` + bareText + `+)|'(/` + quotedText + `+)'|"(/` + quotedText + `+)")`
)

var (
	lefthookCall     = lazy.Regexp(`\ncall_lefthook (?:run )?"?` + hookName + `"? "\$@"\n*$`)
	lefthookProgram  = lazy.Regexp(`(?m)^ *(?:elif )?` + lefthookBinary + ` (?:-h >/dev/null 2>&1|"\$@")$`)
	lefthookRC       = lazy.Regexp(`(?m)^\[ -f ([\w./]` + bareText + `*) \] && \. ([\w./]` + bareText + `*)$`)
	lefthookFallback = lazy.Regexp(`(?m)^ *"\$dir/((?:` + bareText + `+/)?` + lefthookPackage + `)" "\$@"$`)

	// The stub has a group of branches for each `root` in the configuration.
	lefthookRoots = lazy.Regexp(`((?:\s*elif test -f ` + lefthookInRoot + `\n *then\n *` + lefthookInRoot + ` "\$@")+)`)

	lefthookPlatform = strings.NewReplacer(
		"${osArch}", runtime.GOOS, "${cpuArch}", strings.Replace(runtime.GOARCH, "amd64", "x64", 1))
)

func readLefthook(d *draft) bool {
	if !d.has("\ncall_lefthook()") || !lefthookCall().MatchString(d.text) {
		return false
	}
	d.Tool = "lefthook"
	for _, match := range lefthookFallback().FindAllStringSubmatch(d.text, -1) {
		d.Fallbacks = append(d.Fallbacks, lefthookPlatform.Replace(match[1]))
	}
	d.blank("roots", lefthookRoots(), nil)
	d.blank("hook", lefthookCall(), d.isOwnHook)
	// The name matters: given /bin/sh, the stub would run a file called "run".
	d.Programs = d.blank("program", lefthookProgram(), func(program string) bool {
		return isPlainAbsolute(program) && path.Base(program) == "lefthook"
	})
	d.Programs = append(d.Programs, d.blank("rc", lefthookRC(), func(rc string) bool {
		return !path.IsAbs(rc) || isPlainAbsolute(rc)
	})...)
	return true
}

var (
	preCommitPython = lazy.Regexp(`(?m)^INSTALL_PYTHON=(?:(` + bareText + `+)|'(` + quotedText + `+)')$`)
	preCommitConfig = lazy.Regexp(`(?m)^ARGS=\(hook-impl --config=(` + bareText + `+) `)
	preCommitHook   = lazy.Regexp(`(?m)^ARGS=\(.* --hook-type=` + hookName + `[ )]`)
	pythonName      = lazy.Regexp(`^(?:python|pypy)[\d.]*t?$`)
)

func readPreCommit(d *draft) bool {
	if !d.has("\nINSTALL_PYTHON=", "\nARGS=(hook-impl ") {
		return false
	}
	d.Tool = "pre-commit"
	// `python -m pre_commit` looks in the current directory first.
	d.Fallbacks = []string{"pre_commit.py", "pre_commit.pyc", "pre_commit/__init__.py", "pre_commit/__main__.py"}
	d.blank("hook", preCommitHook(), d.isOwnHook)
	d.Programs = d.blank("program", preCommitPython(), func(program string) bool {
		return isPlainAbsolute(program) && pythonName().MatchString(path.Base(program))
	})
	d.blank("config", preCommitConfig(), func(config string) bool {
		if d.Config != "" || path.IsAbs(config) {
			return false
		}
		d.Config = config
		return true
	})
	return true
}

// Prek is the name of that tool, in Stub.Tool.
const Prek = "prek"

var (
	prekProgram = lazy.Regexp(`(?m)^PREK=(?:"(` + quotedText + `+)"|'(` + quotedText + `+)'|(` + bareText + `+))$`)
	prekCall    = lazy.Regexp(`(?m)^exec "\$PREK" hook-impl .*--hook-type=` + hookName + ` `)
)

// readPrek leaves a stub that names a config or a folder to be judged as any script.
func readPrek(d *draft) bool {
	if !d.has("\nPREK=") || !prekCall().MatchString(d.text) || d.has("--config") || d.has("--cd") {
		return false
	}
	d.Tool = Prek
	d.blank("hook", prekCall(), d.isOwnHook)
	d.Programs = d.blank("program", prekProgram(), func(program string) bool {
		return isPlainAbsolute(program) && path.Base(program) == Prek
	})
	return true
}

var (
	gitLFSOutline = lazy.Regexp(`^#!/bin/sh\ncommand -v git-lfs .*\ngit lfs [a-z-]+ "\$@"\n?$`)
	gitLFSHook    = lazy.Regexp(`(?:deleting (?:the )?'?(?:\.git/hooks/)?|\ngit lfs )` + hookName)
)

func readGitLFS(d *draft) bool {
	if !d.has("\ngit lfs ") || !gitLFSOutline().MatchString(d.text) {
		return false
	}
	d.Tool = "git-lfs"
	d.blank("hook", gitLFSHook(), d.isOwnHook)
	return true
}
