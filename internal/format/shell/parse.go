package shell

import (
	"errors"
	"fmt"
	"runtime"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

var (
	errTooLong = fmt.Errorf("longer than %d KiB", MaxSize>>10)
	errTooDeep = fmt.Errorf("nested more than %d deep", MaxNesting)
)

// Parse reads bash or zsh within the limits. With an error it still returns the
// statements ahead of it.
func Parse(source string) ([]*syntax.Stmt, error) {
	if len(source) > MaxSize {
		return nil, errTooLong
	}
	if bracketDepth(source) > MaxNesting {
		return nil, errTooDeep
	}
	source = strings.ToValidUTF8(strings.TrimPrefix(source, "\uFEFF"), Unknown)
	stmts, err := parseAs(syntax.LangBash, source)
	if err != nil && !errors.Is(err, errTooDeep) {
		if inZsh, zshErr := parseAs(syntax.LangZsh, source); zshErr == nil {
			return inZsh, nil
		}
	}
	return stmts, err
}

func (sh *shell) parse(source string) []*syntax.Stmt {
	sh.spend(min(len(source), MaxSize))
	stmts, err := Parse(source)
	if errors.Is(err, errTooLong) || errors.Is(err, errTooDeep) {
		sh.unresolved(PastLimit, err.Error())
	} else if err != nil {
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
	// Walking the stack costs more than parsing a short command, which cannot nest far.
	if r.source.Size() > bytesPerCheck && runtime.Callers(maxFrames, make([]uintptr, 1)) > 0 {
		r.tooDeep = true
		return 0, errTooDeep
	}
	return r.source.Read(buffer[:min(len(buffer), bytesPerCheck)])
}
