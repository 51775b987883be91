package lint

import (
	"cmp"
	"strings"
	"sync"

	"github.com/invaract/invaract-lint/internal/checks"
	"github.com/invaract/invaract-lint/internal/repo/baseline"
	"github.com/invaract/invaract-lint/internal/repo/project"
	"github.com/invaract/invaract-lint/internal/repo/source"
	"github.com/invaract/invaract-lint/report"
)

// repository is what a run has loaded.
type repository struct {
	head *project.View
	// selected holds the head's units that are judged.
	selected []*project.Unit
	// staged is nil unless the head is the index.
	staged *baseline.Staged
	// base is nil if there is nothing to compare with.
	base *baseline.Baseline
	// cache is shared by all views. It may be nil.
	cache *project.Cache
	// mostReaders is that of the options.
	mostReaders int
}

// headFiles returns the working tree, or else the index and what it touches.
func headFiles(root *source.Root, fromIndex bool) (*source.FS, *baseline.Staged, error) {
	if !fromIndex {
		return root.Disk(), nil, nil
	}
	if root.Repo == nil {
		return nil, nil, ErrNoRepository
	}
	staged, err := baseline.Stage(root)
	if err != nil {
		return nil, nil, err
	}
	return staged.Files, staged, nil
}

// load reads the settings, finds the contracts and the base, and adds what it notices to the report.
// It returns nil if the settings or a path cannot be used.
func load(files *source.FS, staged *baseline.Staged, options Options, result *report.Report) *repository {
	request := options.request()
	if staged != nil {
		request.SettingsFrom = staged.SettingsFiles()
	}
	var cache *project.Cache
	if files.Repo != nil && !options.NoBase {
		cache = &project.Cache{} // most of the base's files are the head's
	}
	head, findings := project.Load(files, request, cache)
	result.Findings = findings
	if head == nil {
		return nil
	}
	repo := &repository{head: head, staged: staged, cache: cache, mostReaders: options.MostReaders}
	onSettings := checks.OnSettings(checks.Input{View: head, Settings: head.Settings, Today: options.Today})
	result.Findings = append(result.Findings, onSettings...)

	// Git is read by one goroutine at a time, so the others parse the head meanwhile.
	var (
		finder sync.WaitGroup
		onBase []report.Finding
	)
	finder.Go(func() { repo.base, onBase = loadBase(head, options, cache) })
	repo.selected = repo.selectAmong(head.Units())
	project.ParseAll(repo.selected)
	finder.Wait()
	if repo.base != nil {
		result.Base = new(repo.base.Base)
	}
	missing := repo.missingRoots()
	result.Findings = append(result.Findings, onBase...)
	result.Findings = append(result.Findings, head.Discovery().Findings...)
	result.Findings = append(result.Findings, missing...)
	if missing != nil {
		return nil
	}
	return repo
}

func (o Options) request() project.Request {
	return project.Request{
		Config:      o.Config,
		Policy:      o.Policy,
		NoPolicy:    o.NoPolicy,
		Overlays:    o.Overlays,
		Paths:       o.Paths,
		PolicyTypes: o.PolicyTypes,
		RuleTypes:   o.RuleTypes,
	}
}

// loadBase returns nil if there is nothing to compare with.
func loadBase(head *project.View, options Options, cache *project.Cache) (*baseline.Baseline, []report.Finding) {
	if options.NoBase {
		return nil, nil
	}
	hints := baseline.Hints{Typed: options.Base, Getenv: options.Getenv, Configured: head.Settings.Base}
	commit, why := baseline.Find(head.Files.Repo, hints)
	if commit == nil {
		return nil, []report.Finding{why}
	}
	base, notes := baseline.Load(commit, head, options.request(), cache)
	base.View.Units() // the walk is done now, while the head is being parsed
	return base, notes
}

// selectAmong returns the units to judge: all, or those that a staged commit touches.
func (r *repository) selectAmong(units []*project.Unit) []*project.Unit {
	if r.staged == nil {
		return units
	}
	return r.staged.Select(units, r.head.Settings)
}

func (r *repository) missingRoots() (findings []report.Finding) {
	for _, root := range r.head.Discovery().Missing {
		if r.staged != nil {
			// The index has no empty folders, and none that the commit empties.
			_, _, err := r.head.Files.Disk().Resolve(root.Name)
			if err == nil || r.staged.TouchesWithin(root.Name) {
				continue
			}
		}
		findings = append(findings, project.NotFound(root))
	}
	return findings
}

// foreignRoots names the paths for which this repository has neither a base nor an index, if the run uses one.
func (r *repository) foreignRoots() (findings []report.Finding) {
	var skipped string
	switch {
	case r.staged != nil:
		skipped = "judged as staged"
	case r.base != nil:
		skipped = "compared with the base"
	default:
		return nil
	}
	for _, root := range r.head.Settings.Roots {
		if !r.head.Files.Holds(root.Name) {
			position := report.Position{File: root.Shown}
			f := report.NotCompared.At(position, "'%s' is not part of this repository, so it was not %s", root.Shown, skipped)
			findings = append(findings, f.Fix("Check it from inside its own repository."))
		}
	}
	return findings
}

// lackedFiles warns if a partial clone lacks a file of the index that was searched for the neighbours of a staged contract.
func (r *repository) lackedFiles() []report.Finding {
	if r.staged == nil || r.head.MissingObject() == nil {
		return nil
	}
	const message = "this partial clone lacks some contracts, so what the commit does to them was not checked"
	f := report.PathUnchecked.At(report.Position{File: cmp.Or(r.head.Settings.Roots[0].Shown, ".")}, message)
	return []report.Finding{f.Fix("Add the folders of all contracts with 'git sparse-checkout add', or leave those checks to CI.")}
}

func noContracts(settings *project.Settings) report.Finding {
	var paths []string
	for _, root := range settings.Roots {
		paths = append(paths, cmp.Or(root.Shown, "."))
	}
	return report.NoContracts.At(report.Position{File: paths[0]}, "no contract files were found in %s", strings.Join(paths, ", ")).
		Fix("Name the folder that holds the contracts. They end in .yaml or .yml.")
}
