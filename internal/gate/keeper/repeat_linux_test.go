package keeper

import (
	"os"
	"path/filepath"
	"testing"

	"trustwatch/e2e/testenv"
)

func TestAnAnswerIsRepeatedOnlyForTheSameThreadAndState(t *testing.T) {
	path := filepath.Join(t.TempDir(), "config")
	file, err := os.Create(path)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	by := func(thread int32) reading { return readingOf(event{fd: int(file.Fd()), pid: thread}) }
	var allowed allowedReadings
	testenv.Eventually(t, "the answer is repeated", func() bool {
		allowed.add(by(1))
		return allowed.has(by(1))
	})
	if allowed.has(by(2)) {
		t.Error("another thread got the answer")
	}
	allowed.add(by(1))
	if _, err := file.WriteString("x"); err != nil || allowed.has(by(1)) {
		t.Errorf("a changed file got the answer (%v)", err)
	}
	if err := os.Link(path, path+"2"); err != nil || by(1) != (reading{}) {
		t.Errorf("a file with two names can be remembered (%v)", err)
	}
}
