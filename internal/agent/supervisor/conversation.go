package supervisor

import (
	"bytes"
	"context"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"trustwatch/internal/agent/scope"
	"trustwatch/internal/model"
	"trustwatch/internal/sys/safefs"
	"trustwatch/internal/text/display"
	"trustwatch/internal/text/redact"
)

const (
	longestTask = 2000 // characters
	mostTouched = 1000
)

// conversation is one session of an agent.
type conversation struct {
	mu sync.Mutex
	record
	scope *scope.Scope // from a prompt; nil if there is none
	workingState
}

// workingState is not stored, and is dropped when a conversation goes idle.
type workingState struct {
	opened    time.Time
	reads     reads
	told      map[toldKey]bool
	trees     map[string]*scope.Tree // by workspace
	tooLarge  map[string]bool
	compacted bool // and not yet reminded of the task
}

func newWorkingState() workingState {
	return workingState{
		opened: time.Now(), reads: reads{files: map[string]*belief{}},
		told: map[toldKey]bool{}, trees: map[string]*scope.Tree{}, tooLarge: map[string]bool{},
	}
}

// touch adds files to the lists, and reports whether any was new.
func (c *conversation) touch(changed, outside []string) bool {
	before := len(c.Touched) + len(c.Outside)
	c.Touched, c.Outside = addDistinct(c.Touched, changed), addDistinct(c.Outside, outside)
	return len(c.Touched)+len(c.Outside) > before
}

func addDistinct(list, more []string) []string {
	for _, item := range more {
		if len(list) < mostTouched && !slices.Contains(list, item) {
			list = append(list, item)
		}
	}
	return list
}

// noteAuthored remembers a scope line in text that the agent wrote, such as a
// prompt that it schedules for itself.
func (c *conversation) noteAuthored(text string) {
	if words := scope.Lines(text); len(words) > 0 {
		c.Authored = addDistinct(c.Authored, []string{string(model.DigestOf([]byte(strings.Join(words, " "))))})
	}
}

func (c *conversation) authored(words []string) bool {
	return slices.Contains(c.Authored, string(model.DigestOf([]byte(strings.Join(words, " ")))))
}

func taskOf(prompt string) string {
	return display.Clip(redact.Text(strings.TrimSpace(prompt)), longestTask)
}

func (x *exchange) prompt(ctx context.Context) {
	x.remind()
	if x.talk.Task == "" {
		x.talk.Task = taskOf(x.event.Prompt)
		x.tellWorkspaceScopes()
	}
	if words := scope.Lines(x.event.Prompt); scope.LookLikePaths(words, x.talk.Dir) {
		x.rescope(ctx, words)
	}
	x.store.saveSoon(x.talk)
}

func (x *exchange) tellWorkspaceScopes() {
	for _, bounds := range x.scopes() {
		if bounds != x.talk.scope {
			x.tell("the user has limited changes in %s to: %s", display.Line(bounds.Workspace),
				display.Line(bounds.String()))
		}
	}
}

func (x *exchange) rescope(ctx context.Context, words []string) {
	if x.talk.scope != nil && (x.event.Relayed || x.talk.authored(words)) {
		x.notify("ignored a scope line that did not come from you; the scope stays %s", display.Line(x.talk.scope.String()))
		return
	}
	bounds, err := scope.New(x.workspaceOf(x.talk.Dir), x.talk.Dir, words)
	if err != nil {
		x.notify("the scope line was not applied: %s", display.Line(err.Error()))
		return
	}
	x.talk.scope, x.talk.Workspace, x.talk.Globs = bounds, bounds.Workspace, bounds.Globs
	if slices.Contains(bounds.Globs, "**") {
		x.talk.scope, x.talk.Globs = nil, nil
	}
	x.notify("this conversation may change: %s", display.Line(bounds.String()))
	x.look(ctx)
}

// remind gives the task back after a compaction.
func (x *exchange) remind() {
	x.readTranscript()
	if !x.talk.compacted {
		return
	}
	x.talk.compacted = false
	if x.talk.Task != "" {
		x.tell("this conversation was compacted. The user's first request, which later ones may have changed, was:\n%s",
			display.Block(x.talk.Task))
	}
	if x.talk.scope != nil {
		x.tell("The user has limited changes to: %s", display.Line(x.talk.scope.String()))
	}
	for _, bound := range x.store.workspaceScopes() {
		if bound.Task != "" && slices.Contains(x.scopes(), bound.scope) {
			x.tell("The task set for this workspace is: %s", display.Block(bound.Task))
		}
	}
	x.tellWorkspaceScopes()
}

// readTranscript marks the conversation as compacted if its transcript has gained a summary.
func (x *exchange) readTranscript() {
	const summary, mostRead = `"text":"<state_snapshot>`, 16 << 20
	if !filepath.IsAbs(x.event.Transcript) || x.talk.Task == "" {
		return
	}
	dir, err := safefs.OpenDir(resolve(filepath.Dir(x.event.Transcript)))
	if err != nil {
		return
	}
	defer dir.Close()
	file, stat, err := dir.Open(filepath.Base(x.event.Transcript))
	if err != nil {
		return
	}
	defer func() { _ = file.Close() }()
	from := max(min(x.talk.TranscriptRead, stat.Size), stat.Size-mostRead)
	added, _ := io.ReadAll(io.NewSectionReader(file, from, stat.Size-from))
	x.talk.TranscriptRead = stat.Size
	if bytes.Contains(added, []byte(summary)) {
		x.talk.compacted = true
	}
}
