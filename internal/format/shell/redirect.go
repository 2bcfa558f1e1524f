package shell

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// streams is where a statement's input comes from and its output goes.
type streams struct {
	stdin    string
	outputs  []output
	diverted bool // standard output does not reach the caller
}

type output struct {
	path     string
	op       Op
	isStdout bool
}

func (sh *shell) redirect(redirects []*syntax.Redirect, stdin string) streams {
	s := streams{stdin: stdin}
	for _, redirect := range redirects {
		descriptor := ""
		if redirect.N != nil {
			descriptor = redirect.N.Value
		}
		input, isInput := "", true
		switch redirect.Op {
		case syntax.Hdoc, syntax.DashHdoc:
			input = sh.heredoc(redirect)
		case syntax.WordHdoc:
			input = sh.text(redirect.Word) + "\n"
		case syntax.RdrIn:
			input = sh.read(sh.target(redirect), s.stdin)
		case syntax.DplIn:
			input = Unknown
		default:
			isInput = false
			s.addOutput(sh, redirect, descriptor == "" || descriptor == "1")
		}
		if isInput && (descriptor == "" || descriptor == "0") {
			s.stdin = input
		}
	}
	return s
}

func (sh *shell) target(redirect *syntax.Redirect) string {
	if fields := sh.fields([]*syntax.Word{redirect.Word}, Unknown); len(fields) == 1 {
		return fields[0]
	}
	return Unknown
}

func (s *streams) addOutput(sh *shell, redirect *syntax.Redirect, isStdout bool) {
	name, op := sh.target(redirect), Replace
	switch redirect.Op {
	case syntax.AppOut, syntax.AppAll, syntax.AppClob, syntax.AppAllClob:
		op = Append
	case syntax.RdrInOut:
		op, isStdout = Modify, false
	case syntax.DplOut:
		if strings.Trim(name, "0123456789-") == "" {
			s.diverted = s.diverted || (isStdout && name != "1")
			return
		}
	}
	if name == "/dev/stdout" {
		return
	}
	if isStdout {
		s.diverted = true
		for i := range s.outputs {
			s.outputs[i].isStdout = false
		}
	}
	// The file is opened before the command runs, so before any cd in it.
	s.outputs = append(s.outputs, output{sh.resolve(name, true), op, isStdout})
}

// deliver writes a statement's output, and returns what reaches its caller.
func (s streams) deliver(sh *shell, text string) string {
	for _, out := range s.outputs {
		if out.isStdout {
			sh.write(Write{Path: out.path, Op: out.op}, text)
		} else {
			sh.write(Write{Path: out.path, Op: out.op}, Unknown)
		}
	}
	if s.diverted {
		return ""
	}
	return text
}
