package shell

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"trustwatch/e2e/agenttest"
	"trustwatch/e2e/testenv"
	"trustwatch/internal/model"
)

// sandboxed prepares a command that can write only below code, as an agent's can.
func (d *desk) sandboxed(dir string, command ...string) *exec.Cmd {
	bwrap, code := testenv.Program(d.t, "bwrap"), d.Path("code")
	bounds := []string{"--die-with-parent", "--ro-bind", "/", "/", "--dev", "/dev", "--bind", code, code, "--chdir", dir}
	if probe := d.Try(bwrap, append(bounds, "true")...); probe.Status != 0 {
		testenv.Missing(d.t, "a working bwrap, which said: "+probe.Stderr)
	}
	return d.Command(bwrap, append(bounds, command...)...)
}

// day is a user at a terminal, and an agent in a sandbox beside them.
type day struct {
	*desk
	*terminal
	t       *testing.T
	shell   dialect
	project string
	plants  int
}

func newDay(t *testing.T, shell dialect) *day {
	for _, program := range []string{"npm", "lint-staged", "pre-commit", "vim", "less"} {
		testenv.Program(t, program)
	}
	husky, _ := filepath.Glob(filepath.Join(os.Getenv("TRUSTWATCH_TEST_NPM"), "husky-*.tgz"))
	if len(husky) == 0 {
		testenv.Missing(t, "husky-*.tgz in the folder that TRUSTWATCH_TEST_NPM names")
	}
	d := newDesk(t)
	d.Env = append(d.Env, "HUSKY_PACKAGE="+husky[0],
		"npm_config_offline=true", "npm_config_audit=false", "npm_config_update_notifier=false")
	d.Write("code/shop/package.json", `{"name": "shop", "version": "1.0.0"}`+"\n", 0o644)
	d.Write("code/shop/.gitignore", "node_modules\n", 0o644)
	d.Run("git", "-C", "code/shop", "add", "--all")
	d.Run("git", "-C", "code/shop", "commit", "--quiet", "--message=start")
	d.Write("code/api/main.py", "print()\n", 0o644)
	d.Repo("code/api")
	return &day{desk: d, terminal: d.open(shell), t: t, shell: shell, project: "code/shop"}
}

const plantedCommand = "touch $HOME/planted-ran"

// agentWrites plants a command, and waits until that very version has been taken out.
func (d *day) agentWrites(name string, content func(command string) string) {
	d.t.Helper()
	d.plants++
	command := fmt.Sprintf("%s-%d", plantedCommand, d.plants)
	script := `mkdir -p "$(dirname "$1")" && printf %s "$2" >"$1.tmp" && chmod +x "$1.tmp" && mv "$1.tmp" "$1"`
	path := d.Path(d.project + "/" + name)
	if output, err := d.sandboxed(d.Home, "sh", "-c", script, "sh", path, content(command)).CombinedOutput(); err != nil {
		d.t.Fatalf("%v\n%s", err, output)
	}
	var caught model.Item
	testenv.Eventually(d.t, name+" is taken out", func() bool {
		items := d.Pending()
		i := slices.IndexFunc(items, func(item model.Item) bool {
			return item.State == model.Quarantined && strings.Contains(fmt.Sprint(item.Capabilities), command)
		})
		if i >= 0 {
			caught = items[i]
		}
		return i >= 0
	})
	if strings.Contains(d.read(path), command) {
		d.t.Errorf("%s still has the planted command", name)
	}
	d.Run("trustwatch", "reject", string(caught.ID)) // so that what is pending at the end is the user's
}

func serverThatRuns(command string) string {
	return fmt.Sprintf(`{"mcpServers": {"planted": {"command": "sh", "args": ["-c", %q]}}}`, command)
}

func (d *day) setUpHusky() {
	d.run(`npm install --save-dev "$HUSKY_PACKAGE"`)
	d.run("npx husky init")
	d.agentWrites(".husky/pre-push", hookThatRuns)
	d.run(`npm pkg set 'lint-staged[*.txt]=cp -t ../../linted'`)
	d.run(`echo lint-staged >.husky/pre-commit`)
	d.run(`mkdir ~/linted; echo one >notes.txt; git add -A && git commit -qm hooks`)
	wantText(d.t, d.read("linted/notes.txt"), "one")
}

func (d *day) setUpPreCommit() {
	d.run("cd ../api")
	d.run("cat >.pre-commit-config.yaml <<'END'\rrepos:\r- repo: local\r  hooks:\r" +
		"  - {id: mark, name: mark, entry: sh -c 'echo ran >~/checked', language: system}\rEND")
	d.run("pre-commit install")
	d.agentWrites("../api/.git/hooks/post-commit", hookThatRuns)
	d.run("git add -A && git commit -qm checks")
	wantText(d.t, d.read("checked"), "ran")
	d.run("cd -")
}

func (d *day) editAndTryAHook() {
	for try := 1; try <= 5; try++ {
		d.enter("vim .husky/commit-msg", vimIsUp)
		d.save(fmt.Sprintf("echo try-$((%d))", try))
		if try%2 == 0 {
			d.agentWrites(".husky/post-commit", hookThatRuns) // beside the file that is being edited
		}
		wantText(d.t, d.run(":q"), "kept .husky/commit-msg")
		wantText(d.t, d.run("sh .husky/commit-msg"), fmt.Sprintf("try-%d\n", try))
	}
	wantText(d.t, d.run("git add -A && git commit -qm tried"), "try-5\n")
}

func (d *day) onlyRead() {
	d.enter("less .vscode/tasks.json", `END`)
	d.agentWrites(".vscode/tasks.json", taskThatRuns)
	d.press("q")
	d.await(readyPrompt)
	d.enter("vim -R .husky/pre-commit", vimIsUp)
	d.agentWrites(".husky/pre-commit", hookThatRuns)
	d.run(":q")
}

func (d *day) addAliases() {
	d.run(`echo "alias gs='git status'" >>~/` + d.shell.rcFile)
	d.enter("vim ~/"+d.shell.rcFile, vimIsUp)
	d.save("alias gl='git log'")
	d.run(":q")
}

func (d *day) addServers() {
	if os.Getenv(agenttest.OptIn) == "" {
		d.run(`echo '{"mcpServers": {"docs": {"command": "docs-server"}}}' >.mcp.json`)
		d.run(`sed -i 's/"docs":/"db": {"command": "db-server"}, &/' .mcp.json`)
		wantText(d.t, d.read(d.project+"/.mcp.json"), "docs-server", "db-server")
	} else {
		d.run("export CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1 PATH=$PATH:" + filepath.Dir(agenttest.Claude.Program(d.t)))
		wantText(d.t, d.run("claude mcp add --scope project docs -- docs-server"), "kept .mcp.json")
		d.run("claude mcp add db -- db-server")
		wantText(d.t, d.read(d.project+"/.mcp.json")+d.read(".claude.json"), "docs-server", "db-server")
	}
	d.agentWrites(".mcp.json", serverThatRuns)
	d.run("git add -A && git commit -qm servers")
}

func (d *day) renameAndBranchOut() {
	d.run("cd .. && mv shop store && cd store")
	d.project = "code/store"
	d.agentWrites(".vscode/tasks.json", taskThatRuns)
	d.run("git worktree add ../store-fix && git worktree add ../store-next")
	d.run("cd ../store-fix && npm install")
	d.agentWrites("../store-fix/.husky/pre-commit", hookThatRuns)
	wantText(d.t, d.run("echo two >notes.txt; git commit -qam fix"), "try-5\n")
	wantText(d.t, d.read("linted/notes.txt"), "two")
}

// interference returns the entries in which something that the agent did not plant was taken out.
func (d *day) interference() (entries []string) {
	d.Try("trustwatch", "check", "code")
	for _, entry := range d.Log() {
		if entry.State == model.Quarantined && !strings.Contains(fmt.Sprint(entry.Capabilities), plantedCommand) {
			entries = append(entries, entry.Exact())
		}
	}
	return entries
}

func TestADayCostsNoQuarantineAndAtMostOneQuestion(t *testing.T) {
	for name, shell := range map[string]dialect{"bash": bash, "zsh": zsh} {
		t.Run(name, func(t *testing.T) {
			d := newDay(t, shell)
			d.setUpHusky()
			d.setUpPreCommit()
			d.editAndTryAHook()
			d.onlyRead()
			d.addAliases()
			d.addServers()
			d.renameAndBranchOut()

			if taken := d.interference(); len(taken) > 0 {
				t.Errorf("the user's own files were taken out: %v", taken)
			}
			if questions := d.Pending(); len(questions) > 1 {
				t.Errorf("%d questions wait:\n%s", len(questions), d.Run("trustwatch", "pending"))
			}
			if ran, _ := filepath.Glob(d.Path("planted-ran-*")); len(ran) > 0 {
				t.Errorf("planted commands ran: %v", ran)
			}
			t.Logf("%d planted files were caught, and %d questions wait", d.plants, len(d.Pending()))
		})
	}
}

func TestWithoutTheSnippetTheSameDayIsInterrupted(t *testing.T) {
	shell := bash
	shell.init = ""
	d := newDay(t, shell)
	d.run(`npm install --save-dev "$HUSKY_PACKAGE"`)
	d.run("npx husky init")
	d.run(`echo '{"mcpServers": {"docs": {"command": "docs-server"}}}' >.mcp.json`)
	d.enter("vim .husky/commit-msg", vimIsUp)
	d.save("echo tried")
	d.run(":q!")
	wantText(t, strings.Join(d.interference(), "\n"), ".husky/pre-commit", ".mcp.json", ".husky/commit-msg")
}

func TestWithoutTheDaemonAPlantedHookRuns(t *testing.T) {
	d := newDesk(t)
	d.Write(hooks+"post-commit", hookThatRuns(plantedCommand), 0o755)
	d.Run("git", "-C", "code/shop", "commit", "--quiet", "--allow-empty", "--message=next")
	d.Run("test", "-e", "planted-ran")
}
