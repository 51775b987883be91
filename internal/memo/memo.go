// Package memo remembers the results of a pure function of text. A repository's
// contracts repeat the same names, patterns and expressions thousands of times.
package memo

import (
	"strings"
	"sync"
	"sync/atomic"
)

// longestText keeps one entry small.
const longestText = 1024

// Of returns compute, with its first successes remembered. It is safe for concurrent use if compute and its results are.
func Of[T any](capacity int32, compute func(string) (T, error)) func(string) (T, error) {
	var (
		results sync.Map
		count   atomic.Int32
	)
	return func(text string) (T, error) {
		if known, ok := results.Load(text); ok {
			result, _ := known.(T)
			return result, nil
		}
		if len(text) > longestText || count.Load() >= capacity {
			return compute(text)
		}
		own := strings.Clone(text) // the text itself would keep its whole file in memory
		result, err := compute(own)
		if err == nil {
			count.Add(1)
			results.Store(own, result)
		}
		return result, err
	}
}
