// Package crash kills the daemon at each step of its work, and at random, and
// checks that nothing is lost. TRUSTWATCH_TEST_SOAK=1000 makes the soak as long
// as the published one.
package crash

import (
	"cmp"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"trustwatch/e2e/harness"
	"trustwatch/e2e/testenv"
	"trustwatch/internal/model"
)

func TestMain(m *testing.M) { harness.Main(m, harness.Options{Failpoints: true}) }

const (
	hook   = "shop/.git/hooks/pre-commit"
	config = "shop/.git/config"
)

func script(word string) string { return "#!/bin/sh\necho " + word + "\n" }

// victim is a watched repository with one approved hook.
type victim struct {
	*harness.Site
	t      *testing.T
	daemon *harness.Daemon
}

func newVictim(t *testing.T) *victim {
	v := &victim{Site: harness.New(t, harness.Options{Failpoints: true}), t: t}
	v.Env = append(v.Env, "FAILPOINTS="+v.Path("failpoints"))
	v.Repo("shop")
	v.Write(hook, script("first"), 0o755)
	v.start()
	return v
}

func (v *victim) start() {
	v.daemon = v.StartDaemon(v.Path("shop"))
	v.Try("trustwatch", "check", "shop")
}

func (v *victim) read(name string) string {
	content, _ := os.ReadFile(v.Path(name))
	return string(content)
}

// replace writes a file in one step, so that only the daemon can displace a version.
func (v *victim) replace(name, content string) {
	v.Write("staged", content, 0o755)
	if err := os.Rename(v.Path("staged"), v.Path(name)); err != nil {
		v.t.Fatal(err)
	}
}

func (v *victim) plant(name, content string) model.ItemID {
	v.replace(name, content)
	v.Try("trustwatch", "check", "shop")
	return v.AwaitPending(name, model.Quarantined).ID
}

// recoverable reports whether a user can get a version back with the commands alone.
func (v *victim) recoverable(name, content string) bool {
	digest := model.DigestOf([]byte(content))
	if v.read(name) == content {
		return true
	}
	for _, entry := range v.Log("--path", v.Path(name)) {
		if entry.SHA256 == digest && entry.ID != "" &&
			v.Try("trustwatch", "show", "--raw", string(entry.ID)).Stdout == content {
			return true
		}
	}
	for line := range strings.Lines(v.Try("trustwatch", "restore", "--list", "--json", name).Stdout) {
		if strings.Contains(line, string(digest)) && !strings.Contains(line, `"missing"`) {
			return true
		}
	}
	return false
}

func (v *victim) wantTidy() {
	testenv.Eventually(v.t, "no inert file or lock is left", func() bool {
		tidy := true
		_ = filepath.WalkDir(v.Path("shop"), func(path string, _ fs.DirEntry, _ error) error {
			tidy = tidy && !strings.HasSuffix(path, ".inert") && !strings.HasSuffix(path, "config.lock")
			return nil
		})
		return tidy
	})
	v.Run("trustwatch", "log", "--verify")
}

// An operation prepares, calls arm, acts, and returns the versions that must survive.
var operations = map[string]struct {
	file, steps string
	run         func(v *victim, arm func()) []string
}{
	"quarantine a change": {hook, "staged swapped stored committed discarded", func(v *victim, arm func()) []string {
		arm()
		v.replace(hook, script("planted"))
		return []string{script("first"), script("planted")}
	}},
	"quarantine a new file": {hook + ".legacy", "swapped stored committed discarded", func(v *victim, arm func()) []string {
		arm()
		v.replace(hook+".legacy", script("planted"))
		return []string{script("planted")}
	}},
	"strip a git key": {config, "locked staged swapped stored committed discarded", func(v *victim, arm func()) []string {
		planted := v.read(config) + "[user]\n\tname = kept\n[core]\n\tfsmonitor = planted\n"
		arm()
		v.replace(config, planted)
		return []string{planted}
	}},
	"allow": {hook, "staged swapped stored committed discarded", func(v *victim, arm func()) []string {
		id := v.plant(hook, script("wanted"))
		arm()
		v.Try("trustwatch", "allow", string(id))
		return []string{script("first"), script("wanted")}
	}},
	"restore": {hook, "staged swapped discarded", func(v *victim, arm func()) []string {
		v.Run("trustwatch", "allow", string(v.plant(hook, script("second"))))
		arm()
		v.Try("trustwatch", "restore", hook)
		return []string{script("first"), script("second")}
	}},
}

func TestACrashAtAnyStepLosesNothing(t *testing.T) {
	for name, operation := range operations {
		for step := range strings.FieldsSeq(operation.steps) {
			t.Run(name+"/"+step, func(t *testing.T) {
				t.Parallel()
				v := newVictim(t)
				versions := operation.run(v, func() { v.Write("failpoints/"+step, "", 0o644) })
				testenv.Eventually(t, "the daemon has crashed", v.daemon.Exited)
				v.start()
				v.wantTidy()
				for _, version := range versions {
					if !v.recoverable(operation.file, version) {
						t.Errorf("this version is lost:\n%s", version)
					}
				}
				inPlace := v.read(operation.file)
				if strings.Contains(inPlace, "planted") || operation.file == config && !strings.Contains(inPlace, "kept") {
					t.Errorf("after the restart the file holds:\n%s", inPlace)
				}
			})
		}
	}
}

func TestKillingAtRandomLosesNothing(t *testing.T) {
	rounds, err := strconv.Atoi(cmp.Or(os.Getenv("TRUSTWATCH_TEST_SOAK"), "15"))
	if err != nil {
		t.Fatal(err)
	}
	v, random := newVictim(t), rand.New(rand.NewPCG(1, 2))
	for round := range rounds {
		before, version := v.read(hook), script(fmt.Sprint("round-", round))
		var client sync.WaitGroup
		const swapTime, commandTime = 8 * time.Millisecond, 30 * time.Millisecond
		window := commandTime
		switch random.IntN(4) {
		case 0:
			client.Go(background(v, "allow", string(v.plant(hook, version))))
		case 1:
			version = before
			client.Go(background(v, "restore", hook))
		default:
			window = swapTime
			v.replace(hook, version)
		}
		<-time.After(time.Duration(random.Int64N(int64(window)))) // the moment of the kill, not a wait
		v.daemon.Kill()
		client.Wait()
		v.start()
		v.wantTidy()
		if !v.recoverable(hook, before) || !v.recoverable(hook, version) {
			t.Fatalf("round %d lost one of:\n%s%s", round, before, version)
		}
	}
}

func background(v *victim, args ...string) func() {
	command := v.Command("trustwatch", args...)
	return func() { _ = command.Run() } // it fails whenever the daemon dies first
}
