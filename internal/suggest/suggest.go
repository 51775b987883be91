// Package suggest finds the name that a misspelt one was meant to be.
package suggest

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// Nearest returns the candidate closest to name, or "" if none is close: one
// edit away, or two for a name of over four characters. Letter case is free.
func Nearest(name string, candidates []string) string {
	limit := 1
	if utf8.RuneCountInString(name) > 4 {
		limit = 2
	}
	typed := []rune(strings.ToLower(name))
	best, bestDistance := "", limit+1
	for _, candidate := range candidates {
		if gap := utf8.RuneCountInString(candidate) - len(typed); gap > limit || -gap > limit {
			continue
		}
		d := distance(typed, []rune(strings.ToLower(candidate)), limit)
		if d < bestDistance || d == bestDistance && candidate < best {
			best, bestDistance = candidate, d
		}
	}
	return best
}

// Fix returns a remediation for an unknown name: the nearest candidate, or else the choices.
func Fix(name string, candidates []string) string {
	if nearest := Nearest(name, candidates); nearest != "" {
		return "Did you mean '" + nearest + "'?"
	}
	const listed = 24
	switch {
	case len(candidates) == 0:
		return "Remove it."
	case len(candidates) > listed:
		return "Use one of: " + strings.Join(candidates[:listed], ", ") + ", ..."
	}
	return "Use one of: " + strings.Join(candidates, ", ") + "."
}

// distance counts insertions, deletions, substitutions and swaps of neighbours. It stops at any count beyond the limit.
func distance(a, b []rune, limit int) int {
	width := len(b) + 1
	rows := slices.Grow(make([]int, 0, 96), 3*width) // on the stack, for a name of ordinary length
	older := rows[:width]
	previous := rows[width : 2*width]
	current := rows[2*width : 3*width]
	for j := range previous {
		previous[j] = j
	}
	for i := range a {
		current[0] = i + 1
		for j := range b {
			substitute := previous[j]
			if a[i] != b[j] {
				substitute++
			}
			current[j+1] = min(substitute, previous[j+1]+1, current[j]+1)
			if i > 0 && j > 0 && a[i] == b[j-1] && a[i-1] == b[j] {
				current[j+1] = min(current[j+1], older[j-1]+1)
			}
		}
		if slices.Min(current) > limit {
			return limit + 1
		}
		older, previous, current = previous, current, older
	}
	return previous[len(b)]
}
