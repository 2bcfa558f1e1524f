package stub

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"trustwatch/e2e/testenv"
)

// generated runs a real tool in a new repository, and returns that and the text of one file.
func generated(t *testing.T, tool, script, file string) (dir, text string) {
	t.Helper()
	testenv.Program(t, tool)
	dir = testenv.Home(t)
	command := exec.CommandContext(t.Context(), "sh", "-ec", "git init -q . && "+script)
	command.Dir = dir
	if output, err := command.CombinedOutput(); err != nil {
		t.Fatalf("%s: %v\n%s", script, err, output)
	}
	data, err := os.ReadFile(filepath.Join(dir, file))
	if err != nil {
		t.Fatal(err)
	}
	return dir, string(data)
}

func mustKnow(t *testing.T, name, text string) Stub {
	t.Helper()
	found, _ := Recognise(name, []byte(text))
	if !found.Known {
		t.Fatalf("%s is not known; if the tool is new, run go generate:\n%s", name, text)
	}
	for _, altered := range []string{text + "\ntouch x\n", strings.Replace(text, "\n", "\ntouch x\n", 1), text + " "} {
		if again, _ := Recognise(name, []byte(altered)); again.Known && altered != text {
			t.Errorf("%s is still known once altered:\n%s", name, altered)
		}
	}
	return found
}

// refusesInSlot fills a slot with text that a shell would act on, and with the values given.
func refusesInSlot(t *testing.T, name, text, slot string, others ...string) {
	t.Helper()
	injections := []string{"$(id)", "`id`", ";id", "\nid", "'", `"`, "|id", "&id", ">x", "*", `\`, "!1", "\r", "\u2019"}
	for _, injection := range injections {
		others = append(others, slot[:1]+injection+slot[1:])
	}
	for _, value := range others {
		if found, _ := Recognise(name, []byte(strings.ReplaceAll(text, slot, value))); found.Known {
			t.Errorf("%s is known with %q in place of %q", name, value, slot)
		}
	}
}

func TestLefthook(t *testing.T) {
	const job = `{run: "true", root: %s/}`
	config := "rc: ./team.rc\npre-push:\n  commands:\n" +
		"    a: " + strings.Replace(job, "%s", "web", 1) + "\n    b: " + strings.Replace(job, "%s", "api", 1)
	_, text := generated(t, "lefthook", "echo '"+config+"' >lefthook.yml && lefthook install", ".git/hooks/pre-push")
	found := mustKnow(t, "pre-push", text)
	if len(found.Programs) != 2 || filepath.Base(found.Programs[0]) != "lefthook" || found.Programs[1] != "./team.rc" {
		t.Fatalf("programs: %q", found.Programs)
	}
	if !slices.Contains(found.Fallbacks, "api/node_modules/lefthook/bin/index.js") {
		t.Errorf("fallbacks: %q", found.Fallbacks)
	}
	refusesInSlot(t, "pre-push", text, found.Programs[0],
		"/bin/sh", "/proc/self/cwd/lefthook", "/usr/../proc/self/cwd/lefthook", "/bin/sh x/lefthook", "./lefthook")
	refusesInSlot(t, "pre-push", text, "./team.rc", "/dev/stdin", "a b")
	refusesInSlot(t, "pre-push", text, "web/")

	mustKnow(t, "pre-push.old", text)
	if moved, _ := Recognise("post-checkout", []byte(text)); moved.Known {
		t.Error("the stub of one hook is known as another")
	}
	oneOfTwo := strings.Replace(text, found.Programs[0]+` "$@"`, `/work-tree/lefthook "$@"`, 1)
	if got := mustKnow(t, "pre-push", oneOfTwo).Programs; !slices.Contains(got, "/work-tree/lefthook") {
		t.Errorf("the program that runs is not among %q", got)
	}
}

func TestPreCommit(t *testing.T) {
	_, text := generated(t, "pre-commit", "pre-commit install -c ci/hooks.yaml -t pre-push", ".git/hooks/pre-push")
	found := mustKnow(t, "pre-push", text)
	if len(found.Programs) != 1 || found.Config != "ci/hooks.yaml" {
		t.Fatalf("%+v", found)
	}
	refusesInSlot(t, "pre-push", text, found.Programs[0], "/bin/sh", "/x /bin/python", "python")
	refusesInSlot(t, "pre-push", text, found.Config, "a --hook-dir b")
	spaced := strings.Replace(text, found.Programs[0], "'/Users/Zoë Q/bin/python3'", 1)
	if got := mustKnow(t, "pre-push", spaced).Programs; !slices.Equal(got, []string{"/Users/Zoë Q/bin/python3"}) {
		t.Errorf("programs: %q", got)
	}
}

func TestGitLFS(t *testing.T) {
	_, text := generated(t, "git-lfs", "git lfs install --local", ".git/hooks/post-merge")
	mustKnow(t, "post-merge", text)
	refusesInSlot(t, "post-merge", text, "post-merge", "uninstall")
}

func TestActivationScripts(t *testing.T) {
	for tool, script := range map[string]string{
		"python3": "python3 -m venv --without-pip --prompt shop1 env",
		"uv":      "uv venv -q --offline --prompt shop1 env",
	} {
		t.Run(tool, func(t *testing.T) {
			dir, text := generated(t, tool, script, "env/bin/activate")
			found := mustKnow(t, "activate", text)
			if found.Environment != filepath.Join(dir, "env") {
				t.Fatalf("environment: %q", found.Environment)
			}
			refusesInSlot(t, "activate", text, found.Environment)
			refusesInSlot(t, "activate", text, "shop1")
		})
	}
}

func TestPathFiles(t *testing.T) {
	const editable = "import __editable___shop_1_0_finder; __editable___shop_1_0_finder.install()"
	got := mustKnow(t, "__editable__.shop-1.0.pth", editable).Loads
	if !slices.Contains(got, "__editable___shop_1_0_finder.py") {
		t.Errorf("loads: %q", got)
	}
	if got := mustKnow(t, "_virtualenv.pth", "import _virtualenv").Loads; !slices.Contains(got, "_virtualenv.py") {
		t.Errorf("loads: %q", got)
	}
	refusesInSlot(t, "a.pth", editable, "shop")
	if found, _ := Recognise("_virtualenv.pth", []byte("import _virtualenv; import x")); found.Known {
		t.Error("a second import is known")
	}
}

func futureLefthook(program, hook string) string {
	return "#!/bin/sh\ncall_lefthook()\n{\n  " + program + " \"$@\"\n}\n\ncall_lefthook run \"" + hook + "\" \"$@\"\n"
}

func TestUnknownVersionHasOneDigestEverywhere(t *testing.T) {
	here, ok := Recognise("pre-commit", []byte(futureLefthook("/a/lefthook", "pre-commit")))
	there, _ := Recognise("pre-push", []byte(futureLefthook("/b/c/lefthook", "pre-push")))
	if !ok || here.Known || here.Tool != "lefthook" || here.Digest != there.Digest {
		t.Errorf("%+v\n%+v", here, there)
	}
	other, _ := Recognise("pre-commit", []byte(futureLefthook("/a/lefthook; id;", "pre-commit")))
	if other.Digest == here.Digest {
		t.Error("another command has the same digest")
	}
}

func TestWhatIsNoStub(t *testing.T) {
	for _, text := range []string{
		"",
		"#!/bin/sh\nnpm test\n",
		"#!/bin/sh\n# File generated by pre-commit: https://pre-commit.com\ntouch x\n",
		futureLefthook("\x00program\x00", "pre-commit"),
		strings.Repeat("#\n", maxSize) + futureLefthook("/a/lefthook", "pre-commit"),
	} {
		if found, ok := Recognise("pre-commit", []byte(text)); ok {
			t.Errorf("%.80q is taken for %+v", text, found)
		}
	}
}

func FuzzRecognise(f *testing.F) {
	f.Add("pre-commit", futureLefthook("/a/lefthook", "pre-commit"))
	f.Add("pre-push", "\nINSTALL_PYTHON=/a/python\nARGS=(hook-impl --config=a --hook-type=pre-push)\n")
	f.Add("activate", "VIRTUAL_ENV='/a b'\nVIRTUAL_ENV_PROMPT=\"c\"\n")
	f.Add("a.pth", "import __editable___a_finder; __editable___a_finder.install()")
	f.Fuzz(func(t *testing.T, name, text string) {
		found, _ := Recognise(name, []byte(text))
		for _, slot := range slices.Concat(found.Programs, found.Fallbacks, []string{found.Config, found.Environment}) {
			if strings.ContainsAny(slot, "$`;&|<>()'\"\\*?[]{}~!#=\n\r\t\x00") {
				t.Errorf("a slot holds %q", slot)
			}
		}
	})
}
