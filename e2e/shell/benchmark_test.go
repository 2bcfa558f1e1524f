package shell

import (
	"fmt"
	"testing"
	"time"

	"trustwatch/e2e/testenv"
)

// BenchmarkCommand times a line from Enter to the next prompt, in turn in a
// bare shell, in one with the snippet, and in one with direnv's hook.
func BenchmarkCommand(b *testing.B) {
	testenv.Program(b, "direnv")
	for name, shell := range map[string]dialect{"bash": bash, "zsh": zsh} {
		d := newDesk(b)
		bare, peer := shell, shell
		bare.init, peer.init = "", `eval "$(direnv hook `+name+`)"`
		terminals := []*terminal{d.open(bare), d.open(shell), d.open(peer)}
		for kind, line := range map[string]string{"reads": "ls README*", "may write": "expr 1 + 1"} {
			b.Run(name+"/"+kind, func(b *testing.B) {
				spent := make([]time.Duration, len(terminals))
				for round := 0; b.Loop(); round++ {
					for i, term := range terminals {
						began := time.Now()
						term.run(fmt.Sprintf("N=%d %s", round, line))
						spent[i] += time.Since(began)
					}
				}
				ours, theirs := spent[1]-spent[0], spent[2]-spent[0]
				b.ReportMetric(0, "ns/op")
				b.ReportMetric(ours.Seconds()*1000/float64(b.N), "ms/command")
				b.ReportMetric(float64(ours)/float64(theirs), "x-direnv")
			})
		}
	}
}
