package guard

import (
	"flag"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"trustwatch/e2e/testenv"
	"trustwatch/internal/api"
	"trustwatch/internal/guard/quarantine"
	"trustwatch/internal/handoff"
	"trustwatch/internal/model"
	"trustwatch/internal/sys/userdirs"
	"trustwatch/internal/watch"
)

const (
	hookPath  = ".git/hooks/pre-commit"
	tasksPath = ".vscode/tasks.json"
	noTasks   = "{\n\"version\": \"2.0.0\",\n\"tasks\": [\n]\n}\n"
)

func script(word string) string { return "#!/bin/sh\necho " + word + "\n" }

func folderOpenTask(command string) string {
	return strings.Replace(noTasks, "[\n", `[
{"label": "a", "type": "shell", "command": "`+command+`", "runOptions": {"runOn": "folderOpen"}}
`, 1)
}

// site is a watched directory with a guard of its own, in a temporary home.
type site struct {
	*Guard
	t       *testing.T
	root    string
	options Options
}

func newSite(t *testing.T) *site {
	t.Helper()
	base := testenv.TempDir(t)
	catalogue, err := handoff.Load()
	must(t, err)
	s := &site{t: t, root: filepath.Join(base, "code")}
	s.options = Options{
		Settings: Settings{
			Watch: []string{s.root}, Mode: api.Enforce, FromGit: model.Alert, Catalogue: catalogue, Quota: 1 << 30,
		},
		Dirs:    userdirs.Dirs{Home: filepath.Join(base, "home"), State: filepath.Join(base, "state")},
		Watcher: watch.Options{Strategy: watch.Auto, PollInterval: 20 * time.Millisecond},
	}
	must(t, os.Mkdir(s.root, 0o755))
	must(t, os.Mkdir(s.options.Dirs.Home, 0o755))
	t.Cleanup(s.stop)
	return s
}

func newRepository(t *testing.T) *site {
	t.Helper()
	s := newSite(t)
	s.git("init", "-q", "-b", "main", "--template=")
	must(t, os.Mkdir(s.path(".git/hooks"), 0o755))
	return s
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (s *site) start() *site {
	s.t.Helper()
	var err error
	s.Guard, err = Open(s.options)
	must(s.t, err)
	s.Start()
	testenv.Eventually(s.t, "the first scan is complete", func() bool { return s.Status().Ready })
	return s
}

// stop also checks what must hold after every test.
func (s *site) stop() {
	s.t.Helper()
	if s.Guard == nil {
		return
	}
	if result, err := s.Verify(); err == nil && !result.Intact {
		s.t.Errorf("the ledger is broken: %+v", result)
	}
	s.Close()
	s.Guard = nil
}

func (s *site) restart() { s.t.Helper(); s.stop(); s.start() }

func (s *site) path(rel string) string {
	if filepath.IsAbs(rel) {
		return rel
	}
	return filepath.Join(s.root, rel)
}

func (s *site) gitCommand(args ...string) *exec.Cmd {
	cmd := exec.Command(testenv.Program(s.t, "git"), args...)
	cmd.Dir, cmd.Env = s.root, []string{"PATH=" + os.Getenv("PATH")}
	for name, value := range testenv.HomeEnv(s.options.Dirs.Home) {
		cmd.Env = append(cmd.Env, name+"="+value)
	}
	return cmd
}

func (s *site) git(args ...string) string {
	s.t.Helper()
	out, err := s.gitCommand(args...).CombinedOutput()
	if err != nil {
		s.t.Fatalf("git %v: %v\n%s", args, err, out)
	}
	return strings.TrimSpace(string(out))
}

func (s *site) commitAll() {
	s.t.Helper()
	s.git("add", "-A")
	s.git("commit", "-qm", "work", "--no-verify")
}

// write saves a file in one step, with the exec bit if it is a script.
func (s *site) write(rel, text string) {
	s.t.Helper()
	mode := fs.FileMode(0o644)
	if strings.HasPrefix(text, "#!") {
		mode = 0o755
	}
	staged := filepath.Join(filepath.Dir(s.root), "staged")
	must(s.t, os.MkdirAll(filepath.Dir(s.path(rel)), 0o755))
	must(s.t, os.WriteFile(staged, []byte(text), mode))
	must(s.t, os.Rename(staged, s.path(rel)))
}

// read returns a file's text, or "" if it is not there.
func (s *site) read(rel string) string {
	data, _ := os.ReadFile(s.path(rel))
	return string(data)
}

func (s *site) wantText(rel, want string) {
	s.t.Helper()
	if got := s.read(rel); got != want {
		s.t.Fatalf("%s holds %q, want %q", rel, got, want)
	}
}

// settle waits for what events have reported, without a walk that would hide a missed one.
func (s *site) settle() []model.Item {
	s.t.Helper()
	items, err := s.Settle(s.t.Context(), "")
	must(s.t, err)
	return items
}

func (s *site) wantNothingPending() {
	s.t.Helper()
	if items := s.settle(); len(items) > 0 {
		s.t.Fatalf("pending: %+v", items)
	}
}

// only returns the one pending item, which must be at rel and in the state.
func (s *site) only(rel string, state model.State) model.Item {
	s.t.Helper()
	items := s.settle()
	if len(items) != 1 || items[0].Exact() != s.path(rel) || items[0].State != state {
		s.t.Fatalf("want only %s %s; pending: %+v", rel, state, items)
	}
	return items[0]
}

// await is only, for what the guard must notice with no help from a barrier.
func (s *site) await(rel string, state model.State) model.Item {
	s.t.Helper()
	testenv.Eventually(s.t, rel+" is "+string(state), func() bool {
		return slices.ContainsFunc(s.Pending(), func(item model.Item) bool {
			return item.Exact() == s.path(rel) && item.State == state
		})
	})
	return s.only(rel, state)
}

func (s *site) tryAllow(id model.ItemID) api.Outcome {
	s.t.Helper()
	outcomes, err := s.Allow(s.t.Context(), api.Decision{IDs: []model.ItemID{id}})
	must(s.t, err)
	return outcomes[0]
}

func (s *site) allow(id model.ItemID) {
	s.t.Helper()
	if outcome := s.tryAllow(id); outcome.Refused != "" {
		s.t.Fatalf("allow was refused: %s", outcome.Refused)
	}
}

func (s *site) reject(id model.ItemID) {
	s.t.Helper()
	outcomes, err := s.Reject(s.t.Context(), api.Decision{IDs: []model.ItemID{id}})
	must(s.t, err)
	if outcomes[0].Refused != "" {
		s.t.Fatalf("reject was refused: %s", outcomes[0].Refused)
	}
}

func (s *site) kept(id model.ItemID) string {
	s.t.Helper()
	detail, err := s.Show(id)
	must(s.t, err)
	return string(detail.After.Data)
}

func (s *site) entries(keep func(model.Entry) bool) []model.Entry {
	s.t.Helper()
	entries, err := s.Log(model.LogQuery{})
	must(s.t, err)
	return slices.DeleteFunc(entries, func(entry model.Entry) bool { return !keep(entry) })
}

// notices returns the entries that the user would be told of.
func (s *site) notices() []model.Entry {
	s.t.Helper()
	return s.entries(func(e model.Entry) bool { return !e.Quiet && e.Action != model.Record })
}

func (s *site) hasGap(words string) bool {
	s.t.Helper()
	return len(s.entries(func(e model.Entry) bool {
		return e.Event == model.EventGap && strings.Contains(e.Note, words)
	})) > 0
}

func (s *site) hasProblem(code model.ProblemCode) bool {
	return slices.ContainsFunc(s.Status().Problems, func(p model.Problem) bool { return p.Code == code })
}

func (s *site) inertFiles() (found []string) {
	_ = filepath.WalkDir(s.root, func(path string, _ fs.DirEntry, _ error) error {
		if _, isInert := quarantine.OriginalOf(path); isInert {
			found = append(found, path)
		}
		return nil
	})
	return found
}

func (s *site) wantNoInertFiles() {
	s.t.Helper()
	if found := s.inertFiles(); len(found) > 0 {
		s.t.Fatalf("inert files are left: %q", found)
	}
}

func TestMain(m *testing.M) { testenv.MainWithMounts(m) }

// seedRapid makes property tests quick and repeatable, unless flags say otherwise.
func seedRapid(t *testing.T) {
	defaults := map[string]string{"rapid.seed": "1", "rapid.checks": "12", "rapid.nofailfile": "true"}
	flag.Visit(func(given *flag.Flag) { delete(defaults, given.Name) })
	for name, value := range defaults {
		must(t, flag.Set(name, value))
	}
}
