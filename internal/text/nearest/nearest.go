// Package nearest finds the word that a person probably meant.
package nearest

import "strings"

// Word returns the candidate closest to typed, if one is close enough to be a slip.
func Word(typed string, candidates []string) (word string, found bool) {
	const longest = 200
	if len(typed) > longest {
		return "", false
	}
	best := max(len(typed)/3, 1) + 1
	for _, candidate := range candidates {
		if d := distance(strings.ToLower(typed), strings.ToLower(candidate)); d < best {
			word, found, best = candidate, true, d
		}
	}
	return word, found
}

// distance counts insertions, deletions, substitutions and swaps of neighbours.
func distance(a, b string) int {
	cost := make([][]int, len(a)+1)
	for i := range cost {
		cost[i] = make([]int, len(b)+1)
		for j := range cost[i] {
			switch {
			case i == 0 || j == 0:
				cost[i][j] = i + j
			case a[i-1] == b[j-1]:
				cost[i][j] = cost[i-1][j-1]
			default:
				cost[i][j] = 1 + min(cost[i-1][j], cost[i][j-1], cost[i-1][j-1])
				if i > 1 && j > 1 && a[i-1] == b[j-2] && a[i-2] == b[j-1] {
					cost[i][j] = min(cost[i][j], 1+cost[i-2][j-2])
				}
			}
		}
	}
	return cost[len(a)][len(b)]
}
