//go:build unix

package record

import (
	"os/exec"
	"syscall"
)

// ownGroup lets the JVM and the Python workers be ended with the process that started them.
func ownGroup(cmd *exec.Cmd) { cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true} }

func killGroup(cmd *exec.Cmd) {
	_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) // the group may be gone already
}
