//go:build !linux

package cli

// heedMemoryLimit does nothing, since only Linux holds Go's heap to the limit on a process's data.
func heedMemoryLimit() {}
