package race

import (
	"context"
	"os/exec"
	"runtime"
	"sync"
)

// Load keeps every core busy until it is stopped, as a build does: for each core
// one process computes, and short ones start one after another.
func Load() (stop func()) {
	ctx, cancel := context.WithCancel(context.Background())
	var workers sync.WaitGroup
	for range runtime.NumCPU() {
		// Each is finite, so that none outlives a caller that was killed.
		scripts := []string{
			"i=0; while [ $i -lt 1000000 ]; do i=$((i+1)); done",
			"for i in 1 2 3 4 5 6 7 8 9; do ls / ; done",
		}
		for _, script := range scripts {
			workers.Go(func() {
				for ctx.Err() == nil {
					_ = exec.CommandContext(ctx, "sh", "-c", script).Run()
				}
			})
		}
	}
	return func() {
		cancel()
		workers.Wait()
	}
}
