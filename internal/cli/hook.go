package cli

import (
	"errors"
	"fmt"
	"os"

	"github.com/invaract/invaract-lint/githooks"
	"github.com/invaract/invaract-lint/internal/workspace"
)

type hookCommand struct {
	Install   hookInstall   `cmd:"" help:"Check each commit with the config that is found from here."`
	Uninstall hookUninstall `cmd:"" help:"Remove the hook, and restore the one that was there before."`
}

type (
	hookInstall   struct{}
	hookUninstall struct{}
)

func hooksFolder(w *workspace.Workspace) (string, error) {
	if w.Repo == nil {
		return "", errors.New("a hook needs a Git repository, and this folder is in none. Run 'git init' first")
	}
	return w.Repo.HooksDir()
}

func (hookInstall) Run(a *app) error {
	p, err := a.open()
	if err != nil {
		return err
	}
	defer p.disk.Close()
	folder, err := hooksFolder(p.disk.Workspace)
	if err != nil {
		return err
	}
	if p.File.Name == "" {
		return errors.New("the hook needs a config that names the policy and the contracts. Run 'invaract-lint init' first")
	}
	program, _ := os.Executable() // without it, the hook looks on the PATH
	// Git runs a hook at the top of whichever worktree commits, and so the config goes by its name.
	hook, err := githooks.Install(folder, program, "--staged", "--quiet", "--config", p.File.Name)
	if err == nil {
		_, err = fmt.Fprintf(a.stdout, "Installed %s. Each commit is now checked with %s.\n", p.disk.Named(p.disk.Name(hook)).Shown, p.File.Shown)
	}
	return err
}

func (hookUninstall) Run(a *app) error {
	w, err := workspace.Open("", nil)
	if err != nil {
		return err
	}
	defer w.Close()
	folder, err := hooksFolder(w)
	if err == nil {
		err = githooks.Uninstall(folder)
	}
	switch {
	case errors.Is(err, githooks.ErrNotInstalled):
		_, err = fmt.Fprintln(a.stdout, "The hook is not installed, so nothing was changed.")
	case err == nil:
		_, err = fmt.Fprintln(a.stdout, "Removed the hook.")
	}
	return err
}
