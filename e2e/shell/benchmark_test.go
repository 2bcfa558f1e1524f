package shell

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"trustwatch/e2e/testenv"
)

// BenchmarkCommand times a line from Enter to the next prompt, in turn in a
// bare shell, in one with the snippet, and in one with direnv's hook. It
// compares the fastest round of each, which other load disturbs least.
func BenchmarkCommand(b *testing.B) {
	testenv.Program(b, "direnv")
	for name, shell := range map[string]dialect{"bash": bash, "zsh": zsh} {
		d := newDesk(b)
		bare, peer := shell, shell
		bare.init, peer.init = "", `eval "$(direnv hook `+name+`)"`
		terminals := []*terminal{d.open(bare), d.open(shell), d.open(peer)}
		for kind, line := range map[string]string{"reads": "ls README*", "may write": "expr 1 + 1"} {
			b.Run(name+"/"+kind, func(b *testing.B) {
				spent := make([][]time.Duration, len(terminals))
				for round := 0; b.Loop(); round++ {
					for i, term := range terminals {
						began := time.Now()
						term.run(fmt.Sprintf("N=%d %s", round, line))
						spent[i] = append(spent[i], time.Since(began))
					}
				}
				floor := slices.Min(spent[0])
				ours, theirs := slices.Min(spent[1])-floor, slices.Min(spent[2])-floor
				b.ReportMetric(0, "ns/op")
				b.ReportMetric(ours.Seconds()*1000, "ms/command")
				b.ReportMetric(float64(ours)/float64(theirs), "x-direnv")
			})
		}
	}
}
