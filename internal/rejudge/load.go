package rejudge

import (
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"

	"github.com/invaract/invaract-lint/internal/config"
	"github.com/invaract/invaract-lint/internal/gitrepo"
	"github.com/invaract/invaract-lint/internal/repo/project"
	"github.com/invaract/invaract-lint/internal/repo/source"
)

// load moves the view on to a tree, and returns the files that differ from the last view's.
// It keeps the settings if it may, and nothing can have changed them.
func (j *Judge) load(tree *gitrepo.Tree, mayKeepSettings bool) (changed []string, err error) {
	if _, err := tree.ReadDir("."); err != nil {
		return nil, explainUnread(err)
	}
	files := j.root.Git(tree)
	before := j.view
	if before != nil {
		changed, err = tree.Changed(j.tree)
		if err != nil {
			before = nil // what differs is unknown, so nothing can be kept
		}
	}
	var settings *project.Settings
	if before != nil && mayKeepSettings && !changesSettings(before, files, changed) {
		settings = before.Settings
	} else if settings, err = j.readSettings(files); err != nil {
		return nil, err
	}
	j.tree = tree
	if before == nil {
		j.view = project.NewView(files, settings, nil)
	} else {
		j.view = before.Next(files, settings, changed)
	}
	return changed, nil
}

func explainUnread(err error) error {
	if gitrepo.IsMissing(err) && !gitrepo.IsDamaged(err) {
		return errIncomplete
	}
	return source.Cause(err)
}

// changesSettings also counts any link or submodule, which may lead to a policy or to any contract.
func changesSettings(before *project.View, files *source.FS, changed []string) bool {
	names := before.Settings.FileNames()
	for _, name := range before.Settings.FileNames() {
		if resolved, _, err := before.Files.Resolve(name); err == nil {
			names = append(names, resolved)
		}
	}
	return slices.ContainsFunc(changed, func(name string) bool {
		isSetting := path.Base(name) == config.FileName || slices.Contains(names, name)
		return isSetting || leadsElsewhere(before.Files, name) || leadsElsewhere(files, name)
	})
}

func leadsElsewhere(files *source.FS, name string) bool {
	mode, err := files.Stat(name)
	return err == nil && mode&(fs.ModeSymlink|fs.ModeIrregular) != 0
}

func (j *Judge) readSettings(files *source.FS) (*project.Settings, error) {
	request := j.request
	request.SettingsFrom = files.OrDisk(j.isNeverCommitted)
	view, findings := project.Load(files, request, nil)
	if view == nil {
		first := project.ErrorsAmong(findings)[0]
		if _, err := files.Read(files.Name(first.File), 1); gitrepo.IsMissing(err) {
			return nil, explainUnread(err)
		}
		return nil, fmt.Errorf("%s: %s", first.Position, first.Message)
	}
	settings := view.Settings
	if settings.IsEmpty() && !request.NoPolicy {
		return nil, errNoConfig
	}
	for _, name := range settings.FileNames() {
		if _, _, err := files.Resolve(name); name != "" && (err != nil || source.IsOutside(name)) {
			j.fromDisk[files.Named(name).Shown] = true
		}
	}
	j.onSettings = findings
	return settings, nil
}

// isNeverCommitted holds for a file that Git ignores, such as a policy that CI downloads,
// and for one that the user has named and Git does not track.
func (j *Judge) isNeverCommitted(name string) bool {
	typed := append([]string{j.request.Config, j.request.Policy}, j.request.Overlays...)
	isTyped := slices.ContainsFunc(typed, func(each string) bool { return each != "" && j.root.Name(each) == name })
	return isTyped && !j.root.IsTracked(name) || j.root.Disk().IsIgnored(name, false)
}

// FromDisk returns the policies and configs that were taken from the disk so far, since Git did not hold them.
func (j *Judge) FromDisk() []string { return slices.Sorted(maps.Keys(j.fromDisk)) }
