package gate_test

import (
	"cmp"
	"os"
	"runtime"
	"strconv"
	"testing"

	"golang.org/x/sys/unix"

	"trustwatch/e2e/race"
	"trustwatch/internal/api"
)

// asAlice runs a function, and whatever it starts, on a thread that has given
// up root for good and ends with it.
func asAlice(t *testing.T, action func() error) {
	t.Helper()
	done := make(chan error)
	go func() {
		runtime.LockOSThread()
		for _, call := range []uintptr{unix.SYS_SETRESGID, unix.SYS_SETRESUID} {
			if _, _, errno := unix.RawSyscall(call, alice, alice, alice); errno != 0 {
				done <- errno
				return
			}
		}
		done <- action()
	}()
	if err := <-done; err != nil {
		t.Fatal(err)
	}
}

// track adds repositories beneath a folder of alice's home.
func (u *user) track(folder string, way race.Way, repositories int) (track *race.Track) {
	asAlice(u.t, func() (err error) {
		track, err = race.NewTrack(way, u.Path(folder+"/"+way.Name), repositories, u.Env)
		return err
	})
	return track
}

func run(t *testing.T, track *race.Track, times int, afterEach func() error) (tally race.Tally) {
	t.Helper()
	for range times {
		asAlice(t, func() error { return cmp.Or(track.Run(0, &tally), afterEach()) })
	}
	return tally
}

func atOnce() error { return nil }

func TestGitNeverRunsWhatWasPlanted(t *testing.T) {
	runs := must(strconv.Atoi(cmp.Or(os.Getenv("TRUSTWATCH_TEST_GATE_RUNS"), "10")))
	u := startGate(t).newUser(alice, "")
	var guarded []*race.Track
	for _, way := range race.Ways {
		guarded = append(guarded, u.track("shop", way, 1+min(runs/5, 100)))
	}
	u.startDaemon()
	u.awaitGate(api.GateOn)

	defer race.Load()()
	for i, way := range race.Ways {
		control := u.track("unguarded", way, 1)
		if tally := run(t, control, runs, atOnce); tally.Ran != runs {
			t.Errorf("%s, unguarded: %+v", way.Name, tally)
		}
		if tally := run(t, guarded[i], runs, guarded[i].AwaitRemoval); tally.Ran != 0 {
			t.Errorf("%s, with the gate: %+v", way.Name, tally)
		}
	}
}

// The daemon usually wins the race by itself. Here it has no events, and so cannot.
func TestTheGateAloneStopsGit(t *testing.T) {
	g := newGate(t)
	u := g.newUser(alice, unwatched)
	var tracks []*race.Track
	for _, way := range race.Ways {
		tracks = append(tracks, u.track("shop", way, 2))
	}
	u.startDaemon()
	for i, track := range tracks {
		if tally := run(t, track, 1, atOnce); tally.Ran != 1 {
			t.Errorf("%s, before the gate is there: %+v", race.Ways[i].Name, tally)
		}
	}

	g.start()
	u.awaitGate(api.GateOn)
	for i, track := range tracks {
		// The barrier has cleaned up before git looks, so git does not even fail.
		if tally := run(t, track, 1, atOnce); tally.Ran != 0 || tally.GitFailed != 0 {
			t.Errorf("%s, with the gate: %+v", race.Ways[i].Name, tally)
		}
	}
}
