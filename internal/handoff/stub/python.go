package stub

import (
	"strings"

	"trustwatch/internal/text/lazy"
)

const promptText = `(` + quotedText + `*)`

var (
	activationName = lazy.Regexp(`^(?i:(?:de)?activate(?:\.(?:csh|fish|nu|ps1|xsh|bat)|_this\.py)?)$`)

	// The first mention of the environment's path, in each shell's syntax.
	environmentPath = lazy.Regexp(`(?i)(?:virtual_env(?: ?= ?| )(?:\$\(cygpath )?|%%i in \()` +
		`(?:(/` + bareText + `+)|(?:r#|b)?["'](/` + quotedText + `+)["'])`)

	// Where each shell's script holds the prompt.
	prompts = lazy.Regexp(`(?m)` + strings.Join([]string{
		`(?:VIRTUAL_ENV_PROMPT|PS1|[pP]rompt)(?:"\])?(?: ?= ?| )b?["']\(?` + promptText + `(?:\) )?(?:["']|\$)`,
		`^ *(?:setenv |set -gx )?VIRTUAL_ENV_PROMPT[= ](` + bareText + `+)$`,
		`^@set "VIRTUAL_ENV_PROMPT=` + promptText + `"`,
		`^if \[ "x(?:` + promptText + `"|"(` + bareText + `+)|"'` + promptText + `') != x \]`,
		`if \((?:(?:r#)?["']` + promptText + `["']#?|(` + bareText + `+)) (?:!= ""|-ne ""|\| is-empty)\)`,
		`^ *if test -n (?:["']` + promptText + `["']|(` + bareText + `+))\r?$`,
		`^ {8}(?:r#)?'` + promptText + `'#?$`,
		`\(set_color 4B8BBE\) (?:["']\(?` + promptText + `(?:\) )?["']|(` + bareText + `+)) \(set_color normal\)`,
	}, "|"))
	promptInBrackets = lazy.Regexp(`(?:PS1=|set prompt = )["']\(["']` +
		`(?:(` + bareText + `+)|'\(?` + promptText + `(?:\) )?')["']\) `)

	libraryVersion = lazy.Regexp(`for lib in ["'](?:\.\./lib(?:64)?/python(\d\.\d+t?)/site-packages)` +
		`(?::\.\./lib(?:64)?/python(\d\.\d+t?)/site-packages)?["']`)
)

// readActivation reads the scripts in the bin directory of a virtual
// environment, as venv, virtualenv and uv write them.
func readActivation(d *draft) bool {
	if !activationName().MatchString(d.name) || !strings.Contains(strings.ToUpper(d.text), "VIRTUAL_") {
		return false
	}
	d.Tool = "venv"
	if match := environmentPath().FindStringSubmatch(d.text); match != nil {
		if environment := match[1] + match[2]; isPlainAbsolute(environment) {
			d.Environment = environment
			d.text = strings.ReplaceAll(d.text, environment, marker("environment", environment))
		}
	}
	d.blank("prompt", promptInBrackets(), nil)
	d.blank("prompt", prompts(), nil)
	d.blank("python", libraryVersion(), nil)
	return true
}

var editableImport = lazy.Regexp(`^import (__editable___\w+_finder); (__editable___\w+_finder)\.install\(\)\n?$`)

// readPathFile reads the .pth files that run a line at each start of Python.
func readPathFile(d *draft) bool {
	if !strings.HasSuffix(d.name, ".pth") || strings.Contains(strings.TrimSpace(d.text), "\n") {
		return false
	}
	var modules []string
	switch {
	case d.name == "_virtualenv.pth" && d.has("import _virtualenv"):
		modules = []string{"_virtualenv"}
	case d.name == "distutils-precedence.pth" && d.has("_distutils_hack"):
		modules = []string{"_distutils_hack"}
	default:
		modules = d.blank("module", editableImport(), nil)
	}
	d.Tool = "venv"
	for _, module := range modules {
		d.Loads = append(d.Loads, module+".py", module+"/__init__.py")
	}
	return len(modules) > 0
}

const pythonString = `'` + quotedText + `*'`

var (
	finderTables = lazy.Regexp(`(?m)^(?:MAPPING|NAMESPACES)(?:: [a-z\[\], ]+)? = ` +
		`(\{(?:` + pythonString + `|[:,\[\] ])*\})$`)
	finderName = lazy.Regexp(`(?m)^PATH_PLACEHOLDER = '(` + bareText + `+)'`)
)

// readStartupModule reads the modules that those .pth files import.
func readStartupModule(d *draft) bool {
	d.Tool = "venv"
	switch {
	case d.name == "_virtualenv.py":
		return d.has("def patch_dist(")
	case d.name == "__init__.py":
		return d.has("class DistutilsMetaFinder", "def add_shim(")
	case strings.HasPrefix(d.name, "__editable___") && d.has("class _EditableFinder"):
		d.blank("table", finderTables(), nil)
		d.blank("name", finderName(), nil)
		return true
	}
	return false
}
