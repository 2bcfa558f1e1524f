//go:build linux

package main

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"time"
)

// quantile uses the nearest rank.
func quantile[T cmp.Ordered](values []T, q float64) T {
	rank := int(math.Ceil(q * float64(len(values))))
	return slices.Sorted(slices.Values(values))[max(rank, 1)-1]
}

func median[T cmp.Ordered](values []T) T { return quantile(values, 0.5) }

// interleave takes one sample of each kind a round, in a shuffled order, so that
// a slow moment of the machine falls on all alike.
func interleave[T any](rounds int, kinds ...func() T) [][]T {
	random := rand.New(rand.NewPCG(1, 1))
	taken := make([][]T, len(kinds))
	for range rounds {
		for _, i := range random.Perm(len(kinds)) {
			taken[i] = append(taken[i], kinds[i]())
		}
	}
	return taken
}

func timed(action func()) time.Duration {
	started := time.Now()
	action()
	return time.Since(started)
}

func ms(d time.Duration) string {
	switch value := d.Seconds() * 1000; {
	case value < 1:
		return fmt.Sprintf("%.3f ms", value)
	case value < 100:
		return fmt.Sprintf("%.2f ms", value)
	default:
		return fmt.Sprintf("%.0f ms", value)
	}
}

func mb(size float64) string { return fmt.Sprintf("%.1f MB", size) }

// against gives a ratio and says whether it is within its limit.
func against[T time.Duration | float64](value, peer T, limit float64) string {
	return times(value, peer) + ", " + outcome(float64(value) <= limit*float64(peer))
}

func times[T time.Duration | float64](value, peer T) string {
	return fmt.Sprintf("%.2fx", float64(value)/float64(peer))
}

func outcome(met bool) string {
	if met {
		return "met"
	}
	return "**missed**"
}

func table(title string, columns ...string) {
	fmt.Printf("\n### %s\n\n", title)
	row(columns...)
	fmt.Println(strings.Repeat("|---", len(columns)) + "|")
}

func row(cells ...string) { fmt.Println("| " + strings.Join(cells, " | ") + " |") }
