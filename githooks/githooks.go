// Package githooks installs and removes the pre-commit hook. A hook that was there before keeps running, and is restored.
package githooks

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/invaract/invaract-lint/internal/atomicfile"
)

const (
	hookName = "pre-commit"
	// keptName is where someone else's hook waits. It stays in the folder, for hooks that find their helpers from there.
	keptName = "pre-commit.before-invaract-lint"
	mark     = "# Written by 'invaract-lint hook install'."
)

// script takes the program's path and its arguments. The earlier hook runs first, since it may change what is staged.
const script = `#!/bin/sh
` + mark + ` 'invaract-lint hook uninstall' removes it.
kept="$(dirname "$0")/` + keptName + `"
if [ -x "$kept" ]; then
  "$kept" "$@" || exit
fi
lint=%s
if [ ! -x "$lint" ]; then
  lint=$(command -v invaract-lint) || {
    echo "invaract-lint is not on the PATH, so the commit was not checked. Install it, or delete $0." >&2
    exit 1
  }
fi
exec "$lint" %s
`

// ErrNotInstalled is returned by Uninstall if the hook is not ours.
var ErrNotInstalled = errors.New("the invaract-lint hook is not installed")

func isOurs(path string) bool {
	content, _ := os.ReadFile(path) // what cannot be read is not ours
	return bytes.Contains(content, []byte(mark))
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return !errors.Is(err, fs.ErrNotExist)
}

func quote(word string) string { return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'" }

// Install writes a hook into Git's hooks folder that runs the program with the arguments. It returns the hook's path.
// If the program is later gone, the hook looks for invaract-lint on the PATH.
func Install(folder, program string, args ...string) (string, error) {
	hook, kept := filepath.Join(folder, hookName), filepath.Join(folder, keptName)
	if err := os.MkdirAll(folder, 0o755); err != nil {
		return "", err
	}
	foreign := exists(hook) && !isOurs(hook)
	if foreign {
		if exists(kept) {
			return "", fmt.Errorf("both %s and %s exist, and neither is ours to replace. Merge or remove one of them", hook, kept)
		}
		if err := os.Rename(hook, kept); err != nil {
			return "", err
		}
	}
	quoted := make([]string, len(args))
	for i, arg := range args {
		quoted[i] = quote(arg)
	}
	err := atomicfile.Write(hook, fmt.Appendf(nil, script, quote(filepath.ToSlash(program)), strings.Join(quoted, " ")), 0o755)
	if err != nil && foreign {
		return "", errors.Join(err, os.Rename(kept, hook))
	}
	return hook, errors.Join(err, os.Chmod(hook, 0o755))
}

// Uninstall removes the hook from Git's hooks folder, and puts back the one that was there before.
func Uninstall(folder string) error {
	hook, kept := filepath.Join(folder, hookName), filepath.Join(folder, keptName)
	switch {
	case !isOurs(hook):
		return ErrNotInstalled
	case exists(kept):
		return os.Rename(kept, hook)
	}
	return os.Remove(hook)
}
