// Package project loads a repository of contracts. Every command goes through it, so all of them agree on
// what a contract is, where its plan stands and which layers of policy apply to it.
package project

import (
	"slices"
	"sync"
	"sync/atomic"

	"github.com/invaract/invaract-lint/internal/config"
	"github.com/invaract/invaract-lint/internal/gitrepo"
	"github.com/invaract/invaract-lint/internal/repo/source"
	"github.com/invaract/invaract-lint/plans"
	"github.com/invaract/invaract-lint/policy"
	"github.com/invaract/invaract-lint/report"
)

// Request is what the user said on the command line. Whatever it leaves empty comes from the config.
// Its paths start at the working folder.
type Request struct {
	// Config defaults to the nearest config file.
	Config   string
	Policy   string
	NoPolicy bool
	Overlays []string
	Paths    []string
	// SearchWorkDir lets the working folder stand in for the config's paths, if there is no config.
	SearchWorkDir bool

	// PolicyTypes and RuleTypes implement custom types by name.
	PolicyTypes map[string]policy.Type
	RuleTypes   map[string]plans.RuleType

	// SettingsFrom, if set, gives the config and the layers in place of the view's own files.
	SettingsFrom *source.FS
	// SkipMissingLayers leaves out a layer whose file does not exist, as in a commit from before it was written.
	SkipMissingLayers bool
}

// View is one state of one repository. It reads and parses a file only when that is first needed.
// It is safe for concurrent use.
type View struct {
	Files    *source.FS
	Settings *Settings

	cache     *Cache
	discovery func() Discovery
	// isUpstream is set on the view of another repository's contracts.
	isUpstream bool
	// upstreams maps the name of each upstream folder to the function that loads it once.
	upstreams sync.Map
	// dbtProjects does the same for the folders of dbt projects.
	dbtProjects sync.Map
	// lacksJobFile is set once the clone has lacked a job or one of its sources.
	lacksJobFile atomic.Bool

	lock  sync.RWMutex
	units map[string]*Unit
	// aliases holds the further names by which walks have reached a file or folder, through links.
	aliases       map[string][]string
	missingObject error
}

// Load reads the settings, and returns the view of the files under them. It is nil if a finding is an error.
// The cache may be nil.
func Load(files *source.FS, request Request, cache *Cache) (*View, []report.Finding) {
	settingsFiles := files
	if request.SettingsFrom != nil {
		settingsFiles = request.SettingsFrom
	}
	var configFile source.File
	if request.Config != "" {
		configFile = files.Typed(request.Config)
	} else {
		configFile = FindConfig(files)
	}
	if configFile.Name == "" && settingsFiles != files {
		configFile = FindConfig(settingsFiles)
	}
	settings, findings := ReadSettings(settingsFiles, configFile, request)
	if settings == nil {
		return nil, findings
	}
	return NewView(files, settings, cache), findings
}

// NewView returns the view of files under settings that were read before, perhaps from other files. The cache may be nil.
func NewView(files *source.FS, settings *Settings, cache *Cache) *View {
	v := &View{Files: files, Settings: settings, cache: cache, units: map[string]*Unit{}}
	v.discovery = sync.OnceValue(func() Discovery { return v.DiscoverBy(settings) })
	return v
}

// Discovery returns what the view's own roots hold.
func (v *View) Discovery() Discovery { return v.discovery() }

// Units returns the YAML files under the view's roots, apart from those of the settings, in the order of their shown paths.
func (v *View) Units() []*Unit { return v.discovery().Units }

// DiscoverBy returns what the roots of other settings hold. A file that was found before keeps its unit.
func (v *View) DiscoverBy(settings *Settings) Discovery {
	return v.discover(settings.Roots, settings)
}

func (v *View) discover(roots []source.File, settings *Settings) Discovery {
	found := v.walk(roots, settings)
	isSettingsFile := map[string]bool{}
	for _, name := range v.Settings.FileNames() {
		if resolved, _, err := v.Files.Resolve(name); err == nil {
			isSettingsFile[resolved] = true
		}
	}
	found.Units = slices.DeleteFunc(found.Units, func(u *Unit) bool { return isSettingsFile[u.Name] })
	return found
}

// UnitAt returns the unit of a file, wherever it stands. Its name must hold no link.
func (v *View) UnitAt(file source.File) *Unit {
	v.lock.Lock()
	defer v.lock.Unlock()
	u := v.units[file.Name]
	if u == nil {
		u = &Unit{File: file, view: v}
		v.units[file.Name] = u
	}
	return u
}

// Proposed returns a unit for a file that is yet to be written. The view does not hold it.
func (v *View) Proposed(file source.File, text []byte) *Unit {
	u := &Unit{File: file, view: v}
	u.parseOnce.Do(func() { u.document = Classify(file.Shown, text) })
	return u
}

// LoneUnit returns the unit of a file as it is now, under no config or policy. Its name must hold no link.
func LoneUnit(files *source.FS, file source.File) *Unit {
	none := &Settings{Config: &config.Config{}, root: files.Root}
	return NewView(files, none, nil).UnitAt(file)
}

// MissingObject returns an error if a file that was needed so far is not in the clone, as in a partial one.
func (v *View) MissingObject() error {
	v.lock.RLock()
	defer v.lock.RUnlock()
	return v.missingObject
}

// IsIncomplete is like MissingObject, but also counts the files of jobs.
func (v *View) IsIncomplete() bool { return v.MissingObject() != nil || v.lacksJobFile.Load() }

// noteMissing keeps an error that says that the clone lacks an object.
// It keeps the one that sorts first, so that the report does not depend on which goroutine came first.
func (v *View) noteMissing(err error) {
	if !gitrepo.IsMissing(err) {
		return
	}
	v.lock.Lock()
	defer v.lock.Unlock()
	if v.missingObject == nil || err.Error() < v.missingObject.Error() {
		v.missingObject = err
	}
}

func (v *View) read(name string, limit int64) ([]byte, error) {
	data, err := v.Files.Read(name, limit)
	v.noteMissing(err)
	return data, err
}
