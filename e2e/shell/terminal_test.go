// Package shell types into real interactive shells that have loaded `trustwatch shell-init`.
//
//	TRUSTWATCH_TEST_NPM=DIR      holds `npm pack husky`
//	TRUSTWATCH_TEST_AGENTS=DIR   has the day add its MCP servers with the real Claude Code
package shell

import (
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/charmbracelet/x/ansi"
	"github.com/creack/pty"

	"trustwatch/e2e/harness"
	"trustwatch/e2e/testenv"
	"trustwatch/internal/model"
)

func TestMain(m *testing.M) { harness.Main(m) }

// dialect is how to start a shell with a start-up file whose prompt is `<ready STATUS>`.
type dialect struct {
	program string
	args    []string
	rcFile  string
	prompt  string
	init    string
}

var (
	bash = dialect{
		program: "bash", args: []string{"--noprofile", "--rcfile", ".bashrc", "-i"}, rcFile: ".bashrc",
		prompt: "PS1='<ready $?> '; HISTCONTROL=ignoreboth", init: `eval "$(trustwatch shell-init bash)"`,
	}
	// Without promptvars the snippet does as in bash 3.2, which has no PS0.
	bashWithoutPS0 = dialect{
		program: "bash", args: bash.args, rcFile: ".bashrc", init: bash.init,
		prompt: `shopt -u promptvars; HISTCONTROL=ignoreboth; PROMPT_COMMAND='PS1="<ready $?> "'`,
	}
	zsh = dialect{
		program: "zsh", args: []string{"-d", "-i"}, rcFile: ".zshrc",
		prompt: "PS1='<ready %?> '; setopt hist_ignore_space no_prompt_sp", init: `eval "$(trustwatch shell-init zsh)"`,
	}
	// Fish draws its prompt again and again, but calls an event's handlers once, in the order of their definition.
	fish = dialect{
		program: "fish", args: []string{"-i"}, rcFile: ".config/fish/config.fish",
		prompt: "function fish_prompt; end; set fish_greeting; set fish_autosuggestion_enabled 0",
		init: "trustwatch shell-init fish | source\n" +
			`function ready --on-event fish_prompt; echo "<ready $status> "; end`,
	}

	everyShell = map[string]dialect{"bash": bash, "bash without PS0": bashWithoutPS0, "zsh": zsh, "fish": fish}
)

var readyPrompt = regexp.MustCompile(`<ready (\d+)>`)

// desk is a home with the repository code/shop.
type desk struct {
	*harness.Site
	t      testing.TB
	daemon *harness.Daemon
}

func newDesk(t testing.TB) *desk {
	d := &desk{Site: harness.New(t, harness.Options{}), t: t}
	d.Env = slices.DeleteFunc(d.Env, func(variable string) bool { return strings.HasSuffix(variable, "=") })
	d.Env = append(d.Env, "TERM=xterm", "LANG=C.UTF-8")
	d.Write("code/shop/README", "A shop.\n", 0o644)
	d.Write("code/shop/.vscode/tasks.json", "{}\n", 0o644)
	d.Write(".vimrc", "set nocompatible noswapfile viminfo= t_RV= t_u7= t_RB= t_RF= noesckeys\n", 0o644)
	d.Run("mkdir", "-p", ".local/share/fish/generated_completions") // or else fish reads every man page
	d.Repo("code/shop")
	return d
}

func (d *desk) watch() { d.daemon = d.StartDaemon(d.Path("code")) }

func (d *desk) read(name string) string {
	content, _ := os.ReadFile(d.Path(name))
	return string(content)
}

// quarantines lists the files that were ever taken out, once each.
func (d *desk) quarantines() (paths []string) {
	d.Try("trustwatch", "check", "code")
	for _, entry := range d.Log() {
		if entry.State == model.Quarantined && !slices.Contains(paths, entry.Exact()) {
			paths = append(paths, entry.Exact())
		}
	}
	return paths
}

func (d *desk) awaitPasses(count int) {
	d.t.Helper()
	testenv.Eventually(d.t, "so many passes are open", func() bool { return len(d.Status().Passes) == count })
}

// terminal is a shell on a pseudo-terminal.
type terminal struct {
	t    testing.TB
	keys *os.File

	mu     sync.Mutex
	output []byte
	taken  int // how much of it has been returned
	grew   chan struct{}
}

// open starts a shell in code/shop, with the snippet loaded.
func (d *desk) open(shell dialect) *terminal {
	d.Write(shell.rcFile, shell.prompt+"\n"+shell.init+"\n", 0o644)
	if d.daemon == nil {
		d.watch()
	}
	return d.start(d.Command(testenv.Program(d.t, shell.program), shell.args...))
}

func (d *desk) start(cmd *exec.Cmd) *terminal {
	keys, err := pty.StartWithSize(cmd, &pty.Winsize{Rows: 50, Cols: 400})
	if err != nil {
		d.t.Fatal(err)
	}
	term := &terminal{t: d.t, keys: keys, grew: make(chan struct{}, 1)}
	go term.collect()
	d.t.Cleanup(func() {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
		_ = keys.Close()
		if d.t.Failed() {
			d.t.Logf("the terminal:\n%s", term.transcript())
		}
	})
	term.await(readyPrompt)
	term.run("cd ~/code/shop")
	return term
}

func (term *terminal) collect() {
	buffer := make([]byte, 4096)
	for {
		n, err := term.keys.Read(buffer)
		if err != nil {
			return
		}
		term.mu.Lock()
		term.output = append(term.output, buffer[:n]...)
		term.mu.Unlock()
		select {
		case term.grew <- struct{}{}:
		default:
		}
	}
}

func plain(output []byte) string { return strings.ReplaceAll(ansi.Strip(string(output)), "\r", "") }

func (term *terminal) transcript() string {
	term.mu.Lock()
	defer term.mu.Unlock()
	return plain(term.output)
}

func (term *terminal) press(keys string) {
	if _, err := term.keys.WriteString(keys); err != nil {
		term.t.Fatal(err)
	}
}

// await returns what was printed up to the end of the next match.
func (term *terminal) await(pattern *regexp.Regexp) string {
	term.t.Helper()
	giveUp := time.After(30 * time.Second)
	for {
		if text, found := term.take(pattern); found {
			return text
		}
		select {
		case <-term.grew:
		case <-giveUp:
			term.t.Fatalf("gave up waiting for %s", pattern)
		}
	}
}

func (term *terminal) take(pattern *regexp.Regexp) (text string, found bool) {
	term.mu.Lock()
	defer term.mu.Unlock()
	unread := term.output[term.taken:]
	match := pattern.FindIndex(unread)
	if match == nil {
		return "", false
	}
	term.taken += match[1]
	return plain(unread[:match[1]]), true
}

// try types a line, and returns all up to the next prompt.
func (term *terminal) try(line string) string {
	term.t.Helper()
	term.press(line + "\r")
	return term.await(readyPrompt)
}

// run is try for a line that must succeed.
func (term *terminal) run(line string) string {
	term.t.Helper()
	output := term.try(line)
	if !strings.HasSuffix(output, "<ready 0>") {
		term.t.Fatalf("`%s` failed", line)
	}
	return output
}

// enter types a line that starts a program, and waits for it to print some text.
func (term *terminal) enter(line, text string) {
	term.t.Helper()
	term.press(line + "\r")
	term.await(regexp.MustCompile(text))
}

// vimIsUp is vim's switch to the alternate screen.
const vimIsUp = `\x1b\[\?1049h`

// save has vim append a line to its file and write it.
func (term *terminal) save(text string) {
	term.t.Helper()
	term.enter("Go"+text+"\x1b:w!", "written")
}

func wantText(t testing.TB, output string, texts ...string) {
	t.Helper()
	for _, text := range texts {
		if !strings.Contains(output, text) {
			t.Errorf("%q is missing from:\n%s", text, output)
		}
	}
}

func wantSilence(t testing.TB, output string) {
	t.Helper()
	if strings.Contains(output, "trustwatch: ") || strings.Contains(output, "__trustwatch") {
		t.Errorf("there was nothing to say, but:\n%s", output)
	}
}
