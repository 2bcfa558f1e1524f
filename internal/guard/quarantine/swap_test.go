package quarantine

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"trustwatch/e2e/testenv"
	"trustwatch/internal/sys/safefs"
)

// withoutExchange is a directory on a file system that cannot swap two names, such as NFS.
type withoutExchange struct{ *safefs.Dir }

func (withoutExchange) Exchange(_, _ string) error { return errors.ErrUnsupported }

func TestTwoRenamesStandInForAnExchange(t *testing.T) {
	path := testenv.TempDir(t)
	for _, name := range []string{"staged", "file"} {
		if err := os.WriteFile(filepath.Join(path, name), []byte(name), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	dir, err := safefs.OpenDir(path)
	if err != nil {
		t.Fatal(err)
	}
	defer dir.Close()
	inert, err := exchange(withoutExchange{dir}, "staged", "file")
	inPlace, _ := dir.Read("file")
	displaced, _ := dir.Read(inert)
	if err != nil || string(inPlace.Data) != "staged" || string(displaced.Data) != "file" || dir.Has("staged") {
		t.Errorf("in place %q, displaced %q, %v", inPlace.Data, displaced.Data, err)
	}
	if original, _ := OriginalOf(dir.Path(inert)); original != dir.Path("file") {
		t.Errorf("%s came from %q", inert, original)
	}
}
