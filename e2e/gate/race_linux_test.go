package gate_test

import (
	"cmp"
	"os"
	"strconv"
	"testing"

	"trustwatch/e2e/race"
	"trustwatch/internal/api"
)

// track adds repositories beneath the user's watched directory.
func (u *user) track(way race.Way, repositories int) *race.Track {
	return must(race.NewTrack(way, u.Path("shop/"+way.Name), repositories, u.Env))
}

func run(t *testing.T, track *race.Track, times int, afterEach func() error) (tally race.Tally) {
	t.Helper()
	for range times {
		if err := cmp.Or(track.Run(0, &tally), afterEach()); err != nil {
			t.Fatal(err)
		}
	}
	return tally
}

func atOnce() error { return nil }

func TestGitNeverRunsWhatWasPlanted(t *testing.T) {
	runs := must(strconv.Atoi(cmp.Or(os.Getenv("TRUSTWATCH_TEST_GATE_RUNS"), "10")))
	u := startGate(t).newUser(0, "")
	var guarded []*race.Track
	for _, way := range race.Ways {
		guarded = append(guarded, u.track(way, 1+min(runs/5, 100)))
	}
	u.startDaemon()
	u.awaitGate(api.GateOn)

	defer race.Load()()
	for i, way := range race.Ways {
		control := must(race.NewTrack(way, u.Path("unguarded/"+way.Name), 1, u.Env))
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
	u := g.newUser(0, unwatched)
	var tracks []*race.Track
	for _, way := range race.Ways {
		tracks = append(tracks, u.track(way, 2))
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
