package agents_test

import (
	"testing"
	"time"

	"trustwatch/e2e/testenv"
)

// BenchmarkHook times whole runs of the hook, each beside a run of `node -e 0`.
func BenchmarkHook(b *testing.B) {
	node := testenv.Program(b, "node")
	s := newShop(b, tree).watch()
	codex := s.codex("c1")
	call := codex.bash("npm test && git status --short | head")
	for _, event := range []string{"PreToolUse", "PostToolUse"} {
		b.Run(event, func(b *testing.B) {
			var ours, theirs time.Duration
			for b.Loop() {
				began := time.Now()
				codex.send(event, call).silent()
				between := time.Now()
				s.Run(node, "-e", "0")
				ours, theirs = ours+between.Sub(began), theirs+time.Since(between)
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(ours.Seconds()*1000/float64(b.N), "ms/call")
			b.ReportMetric(float64(ours)/float64(theirs), "x-node")
		})
	}
}
