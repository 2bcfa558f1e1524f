// Package style holds the rules of plain Go that no linter has. There is one
// subtest for each folder:
//
//	go test ./e2e/style -run NoHeader/internal/watch
package style

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const top = "../.."

// hiddenWrites returns the headers of if and switch statements that do more than declare variables.
func hiddenWrites(file *ast.File) []ast.Stmt {
	var found []ast.Stmt
	for node := range ast.Preorder(file) {
		var header ast.Stmt
		switch statement := node.(type) {
		case *ast.IfStmt:
			header = statement.Init
		case *ast.SwitchStmt:
			header = statement.Init
		case *ast.TypeSwitchStmt:
			header = statement.Init
		}
		if header != nil && !declares(header) {
			found = append(found, header)
		}
	}
	return found
}

func declares(statement ast.Stmt) bool {
	assignment, ok := statement.(*ast.AssignStmt)
	return ok && assignment.Tok == token.DEFINE
}

func TestNoHeaderHidesAWrite(t *testing.T) {
	folders := 0
	err := fs.WalkDir(os.DirFS(top), ".", func(dir string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.IsDir() {
			return err
		}
		if dir != "." && (entry.Name() == "testdata" || strings.HasPrefix(entry.Name(), ".")) {
			return fs.SkipDir
		}
		names, err := filepath.Glob(filepath.Join(top, dir, "*.go"))
		if len(names) > 0 {
			folders++
			t.Run(dir, func(t *testing.T) { checkFiles(t, names) })
		}
		return err
	})
	if err != nil || folders == 0 {
		t.Fatalf("found %d folders of Go: %v", folders, err)
	}
}

func checkFiles(t *testing.T, names []string) {
	positions := token.NewFileSet()
	for _, name := range names {
		file, err := parser.ParseFile(positions, name, nil, parser.SkipObjectResolution)
		if err != nil {
			t.Fatal(err)
		}
		for _, header := range hiddenWrites(file) {
			where := strings.TrimPrefix(positions.Position(header.Pos()).String(), top+"/")
			t.Errorf("%s: this header hides a write; give the statement a line of its own", where)
		}
	}
}

func TestWhichHeadersHideAWrite(t *testing.T) {
	for statement, want := range map[string]int{
		"if x.f = y; ok {}":                   1,
		"if a, b = f(); ok {}":                1,
		"if n += 2; ok {}":                    1,
		"if n++; ok {}":                       1,
		"if delete(m, k); ok {}":              1,
		"if c <- 1; ok {}":                    1,
		"if ok {} else if err = f(); ok {}":   1,
		"switch n = f(); n {}":                1,
		"switch v = f(); v.(type) {}":         1,
		"go func() { if n--; ok {} }()":       1,
		"if err := f(); err != nil { n = 1 }": 0,
		"switch v, ok := m[k]; {}":            0,
		"switch v := v.(type) {}":             0,
		"for n = 0; ok; n++ {}":               0,
	} {
		file, err := parser.ParseFile(token.NewFileSet(), "", "package p; func _() {"+statement+"}", 0)
		if err != nil {
			t.Fatal(err)
		}
		if got := len(hiddenWrites(file)); got != want {
			t.Errorf("%s: found %d, want %d", statement, got, want)
		}
	}
}
