package typed

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"trustwatch/internal/api"
	"trustwatch/internal/model"
)

// bench is a guard that grants every pass, and the processes of one shell.
type bench struct {
	*Shells
	t   *testing.T
	dir string

	mu        sync.Mutex
	delay     time.Duration // of opening a pass
	opened    int
	open      map[model.PassID]api.PassRequest
	items     []model.Item
	processes []process
}

func onBench(t *testing.T, test func(b *bench)) {
	home, catalogue := newHome(t), loadCatalogue(t)
	synctest.Test(t, func(t *testing.T) {
		b := &bench{t: t, dir: home + "/shop", open: map[model.PassID]api.PassRequest{}}
		b.Shells = Open(b, home, catalogue)
		b.startedBy = func(int) []process {
			b.mu.Lock()
			defer b.mu.Unlock()
			return slices.Clone(b.processes)
		}
		defer b.Close()
		test(b)
	})
}

func (b *bench) OpenPass(_ context.Context, request api.PassRequest) (model.Pass, error) {
	time.Sleep(b.delay)
	b.mu.Lock()
	defer b.mu.Unlock()
	b.opened++
	id := model.PassID(fmt.Sprint(b.opened))
	b.open[id] = request
	return model.Pass{ID: id}, nil
}

func (b *bench) ClosePass(_ context.Context, pass api.PassSelection) (api.PassResult, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	entry := model.Entry{Location: b.open[pass.ID].Covers[0].Location, Capabilities: []model.Capability{{}}}
	delete(b.open, pass.ID)
	return api.PassResult{Kept: []model.Entry{entry}}, nil
}

func (b *bench) Settle(context.Context, string) ([]model.Item, error) { return b.Pending(), nil }
func (b *bench) Concerns(path string) bool                            { return isHidden(path) }
func (b *bench) Pending() []model.Item                                { return slices.Clone(b.items) }

func (b *bench) enter(text string) api.CommandReply {
	reply, err := b.Before(b.t.Context(), typedIn(b.dir, text))
	if err != nil {
		b.t.Fatal(err)
	}
	return reply
}

func (b *bench) prompt() api.ShellNews {
	news, err := b.Prompt(b.t.Context(), typedIn(b.dir, "").Shell)
	if err != nil {
		b.t.Fatal(err)
	}
	return news
}

// see sets the shell's processes, each as its state (fg, bg or stopped) and its arguments.
func (b *bench) see(lines ...string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.processes = nil
	for _, text := range lines {
		words := strings.Fields(text)
		b.processes = append(b.processes, process{
			stopped: words[0] == "stopped", foreground: words[0] == "fg", args: words[1:],
		})
	}
}

// wantOpen checks for which lines a pass is open a second later.
func (b *bench) wantOpen(lines ...string) {
	b.t.Helper()
	time.Sleep(time.Second)
	b.mu.Lock()
	defer b.mu.Unlock()
	var got []string
	for _, id := range slices.Sorted(maps.Keys(b.open)) {
		got = append(got, b.open[id].Command)
	}
	if !slices.Equal(got, lines) {
		b.t.Errorf("passes are open for %q, want %q", got, lines)
	}
}

func TestTheNextLineEndsThePassOfALostPrompt(t *testing.T) {
	onBench(t, func(b *bench) {
		b.enter("vim .envrc")
		b.wantOpen("vim .envrc")
		if b.enter("ls").Idle {
			t.Error("the prompt is not to ask, though something was kept")
		}
		b.wantOpen()
		if first, second := b.prompt(), b.prompt(); len(first.Kept) != 1 || len(second.Kept) != 0 {
			t.Errorf("the prompts got %+v and %+v", first, second)
		}
	})
}

func TestAPassThatOpensLateHoldsNobodyAndStillEnds(t *testing.T) {
	onBench(t, func(b *bench) {
		b.delay = patience * 3
		began := time.Now()
		b.enter("vim .envrc")
		b.prompt()
		if held := time.Since(began); held != 2*patience {
			t.Errorf("the shell was held for %v", held)
		}
		b.wantOpen()
		if len(b.prompt().Kept) != 1 {
			t.Error("what was kept is never told")
		}
	})
}

func TestAPassEndsWhenSomethingElseTakesTheTerminal(t *testing.T) {
	onBench(t, func(b *bench) {
		const text = "npx husky init && npx vite"
		b.enter(text)
		b.see("fg npm exec husky init")
		b.wantOpen(text)
		b.see("fg npm exec vite")
		b.wantOpen()
	})
}

func TestOnlyTheJobThatIsBackHasItsPass(t *testing.T) {
	onBench(t, func(b *bench) {
		b.see("stopped vim .a", "stopped vim .b", "stopped claude")
		for _, text := range []string{"vim .a", "vim .b"} {
			b.enter(text)
			b.prompt()
		}
		b.wantOpen()
		b.enter("fg %2")
		b.see("stopped vim .a", "fg vim .b", "stopped claude")
		b.wantOpen("vim .b")
		b.see("stopped vim .a", "stopped claude")
		b.prompt()
		b.enter("fg")
		b.see("stopped vim .a", "fg claude")
		b.wantOpen()
	})
}

func TestAPassInTheBackgroundEndsWithItsWriter(t *testing.T) {
	onBench(t, func(b *bench) {
		b.enter("emacs .envrc &")
		b.see("bg /usr/bin/emacs .envrc")
		b.prompt()
		b.enter("ls")
		b.wantOpen("emacs .envrc &")
		b.see()
		b.wantOpen()
	})
}

func TestAnItemIsToldOnceInEachState(t *testing.T) {
	onBench(t, func(b *bench) {
		if !b.enter("git status").Idle || b.enter("make").Idle {
			t.Error("only a command that writes nothing is idle")
		}
		b.items = []model.Item{{ID: "a", State: model.Quarantined}}
		if b.enter("ls").Idle || len(b.prompt().Waiting) != 1 {
			t.Error("a new item is not told")
		}
		if news := b.prompt(); len(news.Waiting) != 0 || news.Earlier != 1 || !b.enter("ls").Idle {
			t.Errorf("it is told again: %+v", news)
		}
		b.items[0].State = model.Exposed
		if len(b.prompt().Waiting) != 1 {
			t.Error("it is back in place, and that is not told")
		}
	})
}

func TestOutsideARepositoryOnlyWhatIsNewerThanTheShellIsTold(t *testing.T) {
	onBench(t, func(b *bench) {
		b.dir = b.home
		b.items = []model.Item{{ID: "old", State: model.Quarantined, Time: time.Now().Add(-time.Hour)}}
		b.enter("make")
		b.items = append(b.items, model.Item{ID: "new", State: model.Quarantined, Time: time.Now()})
		if news := b.prompt(); len(news.Waiting) != 1 || news.Waiting[0].ID != "new" {
			t.Errorf("got %+v", news)
		}
	})
}
