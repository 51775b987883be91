package cli

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/invaract/invaract-lint/internal/overwrite"
	"github.com/invaract/invaract-lint/internal/repo/project"
	"github.com/invaract/invaract-lint/internal/repo/source"
	"github.com/invaract/invaract-lint/lint"
	"github.com/invaract/invaract-lint/report"
)

// reading collects the paths of what a run reads, so that none of its outputs lands on them.
type reading struct {
	view  *project.View
	paths []string
}

// readingOf starts with the config and the layers of a view, and with the paths that the user typed.
func readingOf(view *project.View, typed ...string) *reading {
	r := &reading{view: view, paths: typed}
	r.addNames(view.Settings.FileNames()...)
	return r
}

// addNames leaves out folders: a job may list one, and a report may still be written there.
func (r *reading) addNames(names ...string) {
	for _, name := range names {
		if info, err := os.Stat(r.view.Files.Path(name)); name != "" && (err != nil || !info.IsDir()) {
			r.paths = append(r.paths, r.view.Files.Named(name).Shown)
		}
	}
}

// addContracts adds the units' files, their jobs, and all else that their plans were recorded from.
func (r *reading) addContracts(units []*project.Unit) {
	project.ParseAll(units)
	for _, u := range units {
		names := []string{u.Name}
		for _, job := range u.Jobs() {
			names = append(names, u.Folder().NameOf(job.Path))
		}
		if plan, _ := u.Recording().Plan(); plan != nil { // the run reports a damaged one
			for _, from := range plan.Sources() {
				names = append(names, u.Folder().NameOf(from))
			}
		}
		r.addNames(names...)
	}
}

// addRecorded adds the file that each unit has, or would have, by such as (*project.Unit).PlanFile.
func (r *reading) addRecorded(units []*project.Unit, fileOf func(*project.Unit) source.File) {
	for _, u := range units {
		r.addNames(fileOf(u).Name)
	}
}

// addRepository adds the files that say what is staged, what is ignored, and where the base is.
func (r *reading) addRepository() {
	r.paths = append(r.paths, os.Getenv("GITHUB_EVENT_PATH"))
	if repo := r.view.Files.Repo; repo != nil {
		r.addNames(".git", ".gitignore")
		for _, name := range []string{"index", "HEAD", "config", "packed-refs", "refs"} {
			r.paths = append(r.paths, filepath.Join(repo.CommonDir(), name))
		}
	}
}

func (r *reading) spare(outputs ...overwrite.Output) error {
	return overwrite.Check(r.paths, outputs...)
}

func planOutput(u *project.Unit) overwrite.Output {
	return overwrite.Output{What: "the plan of " + u.Shown + " at", Path: u.PlanFile().Shown}
}

func fingerprintsOutput(u *project.Unit) overwrite.Output {
	return overwrite.Output{What: "the fingerprints of " + u.Shown + " at", Path: u.FingerprintsFile().Shown}
}

// readingOfCheck returns what a check reads before its contracts. The caller closes the Files of its view.
// Invalid settings stop a check, but its report of that must spare the files too.
func readingOfCheck(options lint.Options) (*reading, error) {
	root, err := source.Open("", options.Paths)
	if err != nil {
		return nil, err
	}
	files := root.Disk()
	configFile := project.FindConfig(files)
	if options.Config != "" {
		configFile = files.Typed(options.Config)
	}
	request := project.Request{NoPolicy: true, Paths: options.Paths}
	settings, _ := project.ReadSettings(files, configFile, request)
	if settings == nil {
		settings, _ = project.ReadSettings(files, source.File{}, request) // with no file to read, nothing can be wrong
	}
	r := readingOf(project.NewView(files, settings, nil), append([]string{configFile.Shown, options.Policy}, options.Overlays...)...)
	if settings.Policy != "" {
		r.addNames(settings.Locate(settings.Policy).Name)
	}
	for _, overlay := range settings.Overlays {
		r.addNames(settings.Locate(overlay.File).Name)
	}
	r.addRepository()
	return r, nil
}

// units returns every contract that a check of the view may read.
func (r *reading) units() []*project.Unit { return r.view.Related(r.view.Units(), r.view.Settings) }

// spareFromReports refuses a report that would land on a file of a check, or on another report.
func spareFromReports(options lint.Options, reports []overwrite.Output) error {
	if reports == nil {
		return nil
	}
	r, err := readingOfCheck(options)
	if err != nil {
		return err
	}
	defer r.view.Files.Close()
	// To list what the contracts lead to takes as long as to load them, and most reports replace nothing.
	if slices.ContainsFunc(reports, replacesContent) {
		units := r.units()
		r.addContracts(units)
		r.addRecorded(units, (*project.Unit).PlanFile)
		r.addRecorded(units, (*project.Unit).FingerprintsFile)
	}
	if err := r.spare(reports...); err != nil {
		return err
	}
	var roots []string
	for _, root := range slices.Concat(r.view.Settings.Roots, r.view.Settings.FurtherRoots, r.view.Settings.UpstreamRoots) {
		roots = append(roots, root.Shown)
	}
	isHarmless := func(output overwrite.Output) bool { return !isNamedLikeInput(output.Path) }
	return overwrite.Check(roots, slices.DeleteFunc(slices.Clone(reports), isHarmless)...)
}

func replacesContent(output overwrite.Output) bool {
	info, err := os.Stat(output.Path)
	return err == nil && info.Mode().IsRegular() && info.Size() > 0
}

// isNamedLikeInput reports whether a check would read a file of this name, if it stood among the contracts.
func isNamedLikeInput(path string) bool {
	return project.IsYAML(path) || strings.HasSuffix(path, project.PlanSuffix) || strings.HasSuffix(path, project.FingerprintsSuffix)
}

// spareFromFixes refuses to write fresh fingerprints, the only edits of a whole file, over another file of the check.
func spareFromFixes(options lint.Options, findings []report.Finding) error {
	isReplaced := map[string]bool{}
	for _, finding := range findings {
		if finding.Edits != nil && finding.Edits[0].Start.Line == 0 {
			isReplaced[finding.Edits[0].Start.File] = true
		}
	}
	if len(isReplaced) == 0 {
		return nil
	}
	r, err := readingOfCheck(options)
	if err != nil {
		return err
	}
	defer r.view.Files.Close()
	units := r.units()
	r.addContracts(units)
	r.addRecorded(units, (*project.Unit).PlanFile)
	var outputs []overwrite.Output
	for _, u := range units {
		if isReplaced[u.FingerprintsFile().Shown] {
			outputs = append(outputs, fingerprintsOutput(u))
		} else {
			r.addNames(u.FingerprintsFile().Name)
		}
	}
	return r.spare(outputs...)
}
