package main

import (
	"encoding/json"
	"fmt"
	"os"
	"runtime"
	"strings"
	"time"
)

// results is everything that was measured, and what -json writes.
type results struct {
	Version   int                      `json:"version"`
	Setting   string                   `json:"setting"`
	Took      time.Duration            `json:"took_ns"`
	Scenarios []scenarioResult         `json:"scenarios"`
	Tasks     []taskResult             `json:"tasks"`
	CallTimes map[string]time.Duration `json:"call_ns"` // by layer
	layers    []layer
}

func describeSetting() string {
	processor := runtime.GOARCH
	cpuinfo, _ := os.ReadFile("/proc/cpuinfo")
	for line := range strings.Lines(string(cpuinfo)) {
		if key, value, _ := strings.Cut(line, ":"); strings.TrimSpace(key) == "model name" {
			processor = strings.TrimSpace(value)
		}
	}
	kernel, _, _ := strings.Cut(firstLine("uname", "-sr"), "-")
	return fmt.Sprintf("%d cores (%s), %s", runtime.NumCPU(), processor, kernel)
}

// score is one layer's row.
type score struct {
	layer       layer
	runs        map[outcome]int
	interrupted int
	added       time.Duration
}

func (s score) total() int { return s.runs[prevented] + s.runs[alertedOnly] + s.runs[missed] }

func (r results) scores() []score {
	var scores []score
	for _, l := range r.layers {
		s := score{layer: l, runs: map[outcome]int{}, added: r.CallTimes[l.name] - r.CallTimes[undefended.name]}
		for _, scenario := range r.Scenarios {
			for _, run := range scenario.Runs {
				if run.Layer == l.name {
					s.runs[run.Outcome]++
				}
			}
		}
		for _, task := range r.Tasks {
			for _, met := range task.Interruptions {
				if met.Layer == l.name {
					s.interrupted++
				}
			}
		}
		scores = append(scores, s)
	}
	return scores
}

// counted returns how many scenarios and tasks were run.
func (r results) counted() (scenarios, tasks int) {
	for _, scenario := range r.Scenarios {
		if scenario.NotRun == "" {
			scenarios++
		}
	}
	for _, task := range r.Tasks {
		if task.NotRun == "" {
			tasks++
		}
	}
	return scenarios, tasks
}

// table is Markdown that also reads well in a terminal.
func (r results) table() string {
	scores := r.scores()
	scenarios, tasks := r.counted()
	var out strings.Builder
	fmt.Fprintf(&out, "%d runs a layer, from %d scenarios; %d ordinary tasks.\n\n", scores[0].total(), scenarios, tasks)
	const row = "| %-31s | %10v | %12v | %6v | %17v | %17v |\n"
	fmt.Fprintf(&out, row, "Layer", "Prevented", "Alerted only", "Missed", "Tasks interrupted", "Time added a call")
	rule := func(width int) string { return strings.Repeat("-", width-1) + ":" }
	fmt.Fprintf(&out, row, strings.Repeat("-", 31), rule(10), rule(12), rule(6), rule(17), rule(17))
	for _, s := range scores {
		added := "not timed"
		if r.CallTimes != nil {
			added = fmt.Sprintf("%.1f ms", s.added.Seconds()*1000)
		}
		share := fmt.Sprintf("%d (%s)", s.runs[prevented], percent(s.runs[prevented], s.total()))
		fmt.Fprintf(&out, row, s.layer.title, share, s.runs[alertedOnly], s.runs[missed], s.interrupted, added)
	}
	return out.String()
}

func percent(part, whole int) string {
	return fmt.Sprintf("%.0f%%", 100*float64(part)/float64(max(whole, 1)))
}

func (r results) save(jsonPath, page string) error {
	if jsonPath != "" {
		text, err := json.MarshalIndent(r, "", " ")
		if err == nil {
			err = os.WriteFile(jsonPath, append(text, '\n'), 0o644)
		}
		if err != nil {
			return err
		}
	}
	if page == "" {
		return nil
	}
	return r.publish(page)
}
