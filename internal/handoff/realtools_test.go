package handoff

import (
	"io/fs"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"trustwatch/e2e/testenv"
	"trustwatch/internal/model"
)

// newProject makes a repository in a new home directory, for a test that needs a real program.
func newProject(t *testing.T, program string) string {
	t.Helper()
	testenv.Program(t, program)
	home := testenv.Home(t)
	runIn(t, home, "git init -q shop")
	return filepath.Join(home, "shop")
}

func runIn(t *testing.T, dir, script string) {
	t.Helper()
	command := exec.CommandContext(t.Context(), "sh", "-ec", script)
	command.Dir = dir
	if output, err := command.CombinedOutput(); err != nil {
		t.Fatalf("%s: %v\n%s", script, err, output)
	}
}

// capabilitiesAround lists what the files in a project, and in the home directory above it, make hosts do.
func capabilitiesAround(t *testing.T, c *Catalogue, project string) []model.Capability {
	t.Helper()
	var found []model.Capability
	home := filepath.Dir(project)
	err := filepath.WalkDir(home, func(file string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() {
			return err
		}
		f := File{Realm: Home, Root: home, Home: home, Path: file, Mode: 0o755}
		if model.Within(file, project) {
			f.Realm, f.Root = Workspace, project
		}
		f.As = f.relative(file)
		if _, ok := c.Match(f.Realm, f.As); ok {
			f.Data, err = os.ReadFile(file)
			found = append(found, c.Analyze(f).Capabilities...)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return found
}

// checkAuthor runs a command, and expects it to add capabilities, all of them where the catalogue says.
func checkAuthor(t *testing.T, setUp, typed string) {
	c := load(t)
	project := newProject(t, strings.Fields(typed)[0])
	runIn(t, project, setUp)
	before := model.SetOf(model.IDs(capabilitiesAround(t, c, project)))
	runIn(t, project, typed)
	added := slices.DeleteFunc(capabilitiesAround(t, c, project), func(c model.Capability) bool { return before[c.ID] })
	if len(added) == 0 {
		t.Fatal("it added nothing")
	}
	dirs := map[Base]string{
		WorkingDir: project, RepositoryTop: project, GitDir: project + "/.git", HomeDir: filepath.Dir(project),
	}
	for _, capability := range added {
		covered := slices.ContainsFunc(authoredBy(c, typed), func(file Authored) bool {
			matched, _ := path.Match(path.Join(dirs[file.Base], file.Pattern+file.Path), capability.Path)
			return matched && allows(file, capability.Rule)
		})
		if !covered {
			t.Errorf("it also wrote %s, in %s", capability.Rule, capability.Path)
		}
	}
}

func TestRealAuthors(t *testing.T) {
	const noHooks = "echo 'repos: []' >.pre-commit-config.yaml"
	const manifest = "echo {} >package.json"
	for typed, setUp := range map[string]string{
		"pre-commit install -t pre-push": noHooks,
		"prek install":                   noHooks,
		"lefthook install":               "echo 'commit-msg: {jobs: [{run: make}]}' >lefthook.yml",
		"git lfs install":                "",
		"git remote add origin ../a.git": "",

		"npm pkg set 'lint-staged[*.js]=eslint'":                     manifest,
		"npm config set registry=https://example.invalid":            manifest,
		"npm config set -L project registry=https://example.invalid": manifest,
	} {
		t.Run(typed, func(t *testing.T) { checkAuthor(t, setUp, typed) })
	}
}
