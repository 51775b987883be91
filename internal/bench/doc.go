// Package bench holds the benchmarks of the whole command, and the generator of their repositories.
// docs/performance.md has the method and the figures.
package bench
