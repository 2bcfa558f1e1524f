package shell

import (
	"errors"
	"fmt"
	"runtime"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

var errTooDeep = fmt.Errorf("nested more than %d deep", MaxNesting)

// parse returns the statements ahead of the first error.
func (sh *shell) parse(source string) []*syntax.Stmt {
	if len(source) > MaxSize {
		sh.unresolved(PastLimit, fmt.Sprintf("longer than %d KiB", MaxSize>>10))
		return nil
	}
	if bracketDepth(source) > MaxNesting {
		sh.unresolved(PastLimit, errTooDeep.Error())
		return nil
	}
	sh.spend(len(source))
	source = strings.ToValidUTF8(strings.TrimPrefix(source, "\uFEFF"), Unknown)
	stmts, err := parseAs(syntax.LangBash, source)
	if errors.Is(err, errTooDeep) {
		sh.unresolved(PastLimit, err.Error())
	} else if err != nil {
		if inZsh, zshErr := parseAs(syntax.LangZsh, source); zshErr == nil {
			return inZsh
		}
		sh.unresolved(BadSyntax, err.Error())
	}
	return stmts
}

func parseAs(language syntax.LangVariant, source string) ([]*syntax.Stmt, error) {
	var stmts []*syntax.Stmt
	reader := &shallowReader{source: strings.NewReader(source)}
	for stmt, err := range syntax.NewParser(syntax.Variant(language)).StmtsSeq(reader) {
		if reader.tooDeep {
			return stmts, errTooDeep
		}
		if err != nil {
			return stmts, err
		}
		stmts = append(stmts, stmt)
	}
	return stmts, nil
}

func bracketDepth(source string) (deepest int) {
	depth := 0
	for i := range len(source) {
		switch source[i] {
		case '(', '{':
			depth++
			deepest = max(deepest, depth)
		case ')', '}':
			depth = max(depth-1, 0)
		}
	}
	return deepest
}

// shallowReader stops feeding a parser whose stack has grown too deep. Counting
// brackets misses nesting by keyword, and brackets closed only inside quotes.
type shallowReader struct {
	source  *strings.Reader
	tooDeep bool
}

func (r *shallowReader) Read(buffer []byte) (int, error) {
	const maxFrames, bytesPerCheck = 40 * MaxNesting, 256
	if runtime.Callers(maxFrames, make([]uintptr, 1)) > 0 {
		r.tooDeep = true
		return 0, errTooDeep
	}
	return r.source.Read(buffer[:min(len(buffer), bytesPerCheck)])
}
