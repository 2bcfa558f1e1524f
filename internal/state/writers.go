package state

import (
	"cmp"
	"os"
	"slices"
	"sync"
	"time"

	"trustwatch/internal/model"
	"trustwatch/internal/sys/proc"
)

// A Witness names who changed a path shortly before a time, if it knows. It is
// asked after the swap and before the commit, and must not wait for the state.
type Witness func(path string, at time.Time) (model.Writer, bool)

// AddWitness adds a source of evidence about writers.
func (s *State) AddWitness(witness Witness) {
	w := &s.journal.witnesses
	w.mu.Lock()
	defer w.mu.Unlock()
	w.all = append(w.all, witness)
}

// WriterOf returns who the witnesses say changed a path, which may be nobody.
func (s *State) WriterOf(path string, at time.Time) model.Writer {
	writer, _ := s.journal.witnesses.ask(path, at)
	return writer
}

// A Suspect names a writer that was caught with a file open. It may wait for the answer.
type Suspect func() (model.Writer, bool)

// BlameNoAgent keeps an agent that merely runs nearby from being named for what a tool wrote.
func (tx *Tx) BlameNoAgent() { tx.byTool = true }

// Blame says whom to name for this change if no witness knows better.
func (tx *Tx) Blame(suspect Suspect) { tx.suspect = suspect }

type witnesses struct {
	mu  sync.Mutex
	all []Witness
}

var evidenceByStrength = []model.Evidence{model.EvidenceGuess, model.EvidenceHook, model.EvidenceKernel}

// ask returns the strongest account, completed by the others: the kernel knows
// the process, but only a hook knows the conversation and the tool.
func (w *witnesses) ask(path string, at time.Time) (best model.Writer, known bool) {
	w.mu.Lock()
	all := w.all
	w.mu.Unlock()
	for _, witness := range all {
		other, ok := witness(path, at)
		if !ok {
			continue
		}
		if slices.Index(evidenceByStrength, other.Evidence) > slices.Index(evidenceByStrength, best.Evidence) {
			best, other = other, best
		}
		if other.Evidence == model.EvidenceHook && best.Agent == other.Agent {
			best.Session = cmp.Or(other.Session, best.Session)
			best.Tool = other.Tool
			best.Command = other.Command
			best.Overlapping = other.Overlapping
		}
		known = true
	}
	return best, known
}

// attribute names the writer of each change in a Tx that has none yet.
func (j *journal) attribute(tx *Tx, guesses guesses) {
	for i := range tx.batch.Entries {
		entry := &tx.batch.Entries[i]
		if entry.Writer.Evidence != "" || (entry.Event != model.EventWrite && entry.Event != model.EventDelete) {
			continue
		}
		writer, known := j.witnesses.ask(entry.Exact(), entry.Time)
		if !known && tx.suspect != nil {
			writer, known = tx.suspect()
		}
		if !known && entry.Action.Stronger(model.Record) && !tx.byTool {
			writer, known = guesses.agentIn(entry.Workspace)
		}
		if !known {
			continue
		}
		entry.Writer = writer
		if entry.Action == model.Record && entry.State == model.Unreviewed {
			continue // this write only changed what lies around the item
		}
		j.state.items.setWriter(entry.ID, writer)
		for k := range tx.batch.Items {
			if tx.batch.Items[k].ID == entry.ID {
				tx.batch.Items[k].Writer = writer
			}
		}
	}
}

// guesses spares a burst from scanning all processes once a file.
type guesses map[string][]proc.Sighting

// agentIn suspects the agent that is working in a workspace, if there is just one.
func (g guesses) agentIn(workspace string) (model.Writer, bool) {
	agents, scanned := g[workspace]
	if !scanned {
		agents = proc.AgentsIn(workspace)
		g[workspace] = agents
	}
	isAnother := func(s proc.Sighting) bool { return s.Agent != agents[0].Agent }
	if len(agents) == 0 || slices.ContainsFunc(agents, isAnother) {
		return model.Writer{}, false
	}
	return model.Writer{Agent: agents[0].Agent, Evidence: model.EvidenceGuess}, true
}

// CatchWriter starts to look for the process that has a file open for writing.
func CatchWriter(path string) Suspect {
	info, err := os.Lstat(path)
	if err != nil {
		return nil
	}
	find := sync.OnceValues(func() (model.Writer, bool) {
		for _, pid := range proc.Holders(info) {
			if ancestry := proc.Ancestry(pid); len(ancestry) > 0 {
				agent, _ := proc.FindAgent(ancestry)
				return model.Writer{
					Agent: agent.Agent, Session: agent.Session, PID: pid, Exe: ancestry[0].Program(),
					Evidence: model.EvidenceGuess,
				}, true
			}
		}
		return model.Writer{}, false
	})
	go find()
	return find
}
