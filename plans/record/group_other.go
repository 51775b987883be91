//go:build !unix

package record

import "os/exec"

func ownGroup(*exec.Cmd) {}

// killGroup ends Python alone. PySpark's JVM exits when the pipe from its Python closes.
func killGroup(cmd *exec.Cmd) {
	_ = cmd.Process.Kill() // it may be gone already
}
