package testenv

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"testing"
)

func TestMain(m *testing.M) { MainWithMounts(m) }

func TestFileModesBindTheTests(t *testing.T) {
	path := filepath.Join(TempDir(t), "closed")
	if err := os.WriteFile(path, nil, 0); err != nil {
		t.Fatal(err)
	}
	if _, err := os.ReadFile(path); !errors.Is(err, fs.ErrPermission) {
		t.Errorf("reading a file of mode 0 gave %v", err)
	}
}
