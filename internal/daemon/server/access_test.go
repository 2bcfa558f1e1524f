package server

import (
	"net/http"
	"os"
	"strings"
	"testing"

	"golang.org/x/sys/unix"

	"trustwatch/internal/api"
	"trustwatch/internal/model"
)

var changingPaths = []string{
	api.AllowRoute.Path, api.RejectRoute.Path, api.InstallRoute.Path, api.RestoreRoute.Path,
	api.AddRoute.Path, api.RemoveRoute.Path, api.PauseRoute.Path, api.ResumeRoute.Path,
}

const fitsEveryRoute = `{"path": "/x", "seconds": 1}`

func TestEveryChangeNeedsTheProof(t *testing.T) {
	f := serve(t, privateDirs(t))
	for _, path := range changingPaths {
		if status := f.post(t, path, fitsEveryRoute); status != http.StatusForbidden {
			t.Errorf("%s without proof gave %d", path, status)
		}
	}
	changes, entries := f.guard.seen()
	if changes != 0 || len(entries) != len(changingPaths) {
		t.Fatalf("%d changes and %d ledger entries after refusals", changes, len(entries))
	}
	first := entries[0]
	if first.Event != model.EventRefused || first.Writer.PID != os.Getpid() || !strings.Contains(first.Note, "allow") {
		t.Errorf("the refusal was recorded as %+v", first)
	}
	for _, path := range changingPaths {
		f.post(t, path, fitsEveryRoute, open(t, f.dirs.Proof(), unix.O_WRONLY))
	}
	if changes, _ := f.guard.seen(); changes != len(changingPaths) {
		t.Errorf("only %d changes went through with the proof", changes)
	}
}

func TestOnlyAWritableDescriptorOfTheProofCounts(t *testing.T) {
	dirs := privateDirs(t)
	earlier := must(Acquire(dirs))
	stale := open(t, dirs.Proof(), unix.O_WRONLY)
	earlier.Release()
	f := serve(t, dirs)

	for name, c := range map[string]struct {
		offer func(t *testing.T) int
		want  int
	}{
		"read and write": {func(t *testing.T) int { return open(t, dirs.Proof(), unix.O_RDWR) }, http.StatusOK},
		"read only": {func(t *testing.T) int {
			return open(t, dirs.Proof(), unix.O_RDONLY)
		}, http.StatusForbidden},
		"access mode 3": {func(t *testing.T) int {
			return open(t, dirs.Proof(), unix.O_ACCMODE)
		}, http.StatusForbidden},
		"a lookalike": {func(t *testing.T) int {
			return open(t, dirs.Home+"/proof", unix.O_WRONLY|unix.O_CREAT)
		}, http.StatusForbidden},
		"from an earlier run": {func(*testing.T) int { return stale }, http.StatusForbidden},
		"with a second name": {func(t *testing.T) int {
			link := dirs.Home + "/link"
			_ = os.Link(dirs.Proof(), link)
			t.Cleanup(func() { _ = os.Remove(link) })
			return open(t, link, unix.O_WRONLY)
		}, http.StatusForbidden},
	} {
		t.Run(name, func(t *testing.T) {
			if status := f.post(t, api.ResumeRoute.Path, "", c.offer(t)); status != c.want {
				t.Errorf("the status is %d, not %d", status, c.want)
			}
		})
	}
}

func TestALoopOfRefusalsDoesNotFillTheLedger(t *testing.T) {
	f := serve(t, privateDirs(t))
	const attempts = 200
	for range attempts {
		if status := f.post(t, api.ResumeRoute.Path, ""); status != http.StatusForbidden {
			t.Fatalf("the status is %d", status)
		}
	}
	if _, entries := f.guard.seen(); len(entries) == 0 || len(entries) > attempts/4 {
		t.Errorf("%d refusals made %d entries", attempts, len(entries))
	}
}
