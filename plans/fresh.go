package plans

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"reflect"
	"slices"
	"strings"
	"syscall"

	"github.com/invaract/invaract-lint/contract"
	"github.com/invaract/invaract-lint/internal/dbtparts"
	"github.com/invaract/invaract-lint/internal/jobs"
	"github.com/invaract/invaract-lint/plans/internal/ir"
	"github.com/invaract/invaract-lint/report"
)

// Folder is the files around a contract. Paths start at its folder, and may leave it by "..".
type Folder interface {
	// ReadFile's error is fs.ErrNotExist for a file that should be there and is not.
	// A dbt model's plan also asks for parts of its project, as in dbt_project.yml#macro:NAME.
	ReadFile(path string) ([]byte, error)
	Glob(pattern string) []string
}

// GivenJob returns the path of a job that the command line named when it was recorded, or "", and whether it had arguments.
func (s *Snapshot) GivenJob() (path string, withArgs bool) {
	if job := s.plan.Jobs[0]; job.Given {
		return job.Path, job.GivenArgs
	}
	return "", s.plan.Jobs[0].GivenArgs
}

// Sources returns the paths of the files that the plan was recorded from, and of those that the job listed or looked for.
func (s *Snapshot) Sources() []string {
	paths := slices.Concat(slices.Sorted(maps.Keys(s.plan.Sources)), slices.Sorted(maps.Keys(s.plan.Folders)), s.plan.Present, s.plan.Absent)
	for _, job := range s.plan.Jobs {
		paths = append(paths, job.Path)
	}
	return paths
}

// SameSources reports whether two plans are known to be recorded from the same files, settings and declarations.
func (s *Snapshot) SameSources(other *Snapshot) bool {
	sameJob := func(a, b ir.Job) bool {
		// A snapshot has no digest of a job outside the repository, nor of arguments from the command line.
		isSeen := a.Digest != "" || jobs.KindOf(a.Path).Built && a.Path == b.Path && len(s.plan.Sources) > 0
		return isSeen && !a.GivenArgs && !b.GivenArgs && a.Digest == b.Digest && a.Settings == b.Settings
	}
	// Whatever else an origin holds must be equal.
	rest := func(o ir.Origin) ir.Origin {
		o.Spark = ""
		o.ANSI = false
		o.Jobs = nil
		o.Notes = nil
		return o
	}
	return slices.EqualFunc(s.plan.Jobs, other.plan.Jobs, sameJob) && reflect.DeepEqual(rest(s.plan.Origin), rest(other.plan.Origin))
}

// Freshness says whether the jobs, or what they were recorded with, have changed since. It does not look at ref:// locations.
func (s *Snapshot) Freshness(c *contract.Contract, jobs []contract.Job, folder Folder) []report.Finding {
	return s.freshness(nil, s.editedDeclarations(c), c, jobs, folder)
}

// JobFreshness is Freshness for the jobs and their files alone. An edited declaration does not count.
func (s *Snapshot) JobFreshness(c *contract.Contract, jobs []contract.Job, folder Folder) []report.Finding {
	return s.freshness(nil, nil, c, jobs, folder)
}

// FreshnessWith is Freshness, and also notices if locations gives a ref:// id another place than when the plan was recorded.
func (s *Snapshot) FreshnessWith(locations map[string]string, c *contract.Contract, jobs []contract.Job, folder Folder) []report.Finding {
	var moved []string
	for _, id := range slices.Sorted(maps.Keys(s.plan.Refs)) {
		if s.plan.Refs[id] != ir.RefDigest(locations[id]) {
			moved = append(moved, "the location of ref://"+id)
		}
	}
	return s.freshness(moved, s.editedDeclarations(c), c, jobs, folder)
}

// freshness adds the changes of the jobs to those of locations and declarations that the caller has found.
func (s *Snapshot) freshness(locations, declarations []string, c *contract.Contract, jobs []contract.Job, folder Folder) []report.Finding {
	f := freshness{version: s.plan.Version, folder: folder, changed: locations}
	if given, _ := s.GivenJob(); given != "" {
		if hidden := slices.IndexFunc(jobs, func(job contract.Job) bool { return s.passesOver(c, job) }); hidden >= 0 {
			const message = "the plan was recorded from %s, and not from the contract's job, %s"
			return []report.Finding{stale(c, message, given, cmp.Or(jobs[hidden].Model, jobs[hidden].Module, jobs[hidden].Path))}
		}
		if c.Jobs == nil {
			jobs = []contract.Job{c.JobAt(given)}
		}
	}
	if len(jobs) != len(s.plan.Jobs) {
		f.changed = append(f.changed, "the contract's list of jobs")
		jobs = nil
	}
	for i, job := range jobs {
		f.job(job, s.plan.Jobs[i], s.plan.Sources)
	}
	for _, source := range slices.Sorted(maps.Keys(s.plan.Sources)) {
		f.file(source, s.plan.Sources[source], false)
	}
	f.surroundings(s.plan.Origin)
	f.changed = append(f.changed, declarations...)
	return f.findings(c)
}

func (f *freshness) findings(c *contract.Contract) (findings []report.Finding) {
	if f.changed != nil {
		findings = append(findings, stale(c, "%s changed after the plan was recorded", firstFew(f.changed)))
	}
	for _, why := range f.unreadable {
		findings = append(findings, report.PathNotFound.At(c.Position, "whether the plan is fresh is unknown: could not read %s", why).Fix("Check that the file may be read."))
	}
	if f.unseen != nil {
		findings = append(findings, report.PlanFreshnessUnverified.At(c.Position, "whether the plan is fresh is unverified: %s is not in the repository", firstFew(f.unseen)).
			Fix("Run 'invaract-lint record --check' where the job is. For a jar, list its source files under the job's 'sources'."))
	}
	return findings
}

// firstFew names the start of a list and counts the rest, since a plan may have any number of sources.
func firstFew(names []string) string {
	const most = 5
	if len(names) <= most {
		return strings.Join(names, " and ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(names[:most], " and "), len(names)-most)
}

// editedDeclarations words those from which the plan's stand-ins would no longer be built alike.
func (s *Snapshot) editedDeclarations(c *contract.Contract) (edited []string) {
	// An input and an output may be declared alike, and then neither stands for the other.
	declared := map[string]int{}
	for _, d := range c.Datasets() {
		declared[ir.StandInDigest(d)]++
	}
	for _, name := range slices.Sorted(maps.Keys(s.plan.StandIns)) {
		declared[s.plan.StandIns[name]]--
		if declared[s.plan.StandIns[name]] < 0 {
			edited = append(edited, declarationOf(c, name))
		}
	}
	return edited
}

// declarationOf words what a dataset's stand-in is built from.
func declarationOf(c *contract.Contract, name string) string {
	for _, input := range c.Inputs {
		switch {
		case input.Name != name:
		case input.FieldsFrom != "":
			return "the schema that input '" + name + "' takes from contract '" + input.FieldsFrom + "'"
		case input.Fields == nil:
			return "the declaration of input '" + name + "', which has neither a schema nor a producer,"
		}
	}
	return "the declaration of dataset '" + name + "'"
}

func stale(c *contract.Contract, format string, args ...any) report.Finding {
	return report.PlanStale.At(c.Position, format, args...).Fix("Run 'invaract-lint record %s', and commit what it writes.", c.Position.File)
}

// passesOver reports whether a plan of a job from the command line leaves one of the contract's own jobs unwatched.
func (s *Snapshot) passesOver(c *contract.Contract, own contract.Job) bool {
	given := s.plan.Jobs[0]
	switch {
	case path.Clean(own.Path) == given.Path:
		return false
	case c.Jobs == nil:
		return s.plan.Sources[own.Path] == "" // the given job may be a driver that runs the file beside the contract
	}
	// Of a file outside the repository, such as a jar that was built elsewhere, a plan knows only the name.
	return given.Digest != "" || path.Base(own.Path) != path.Base(given.Path)
}

type freshness struct {
	version                     int
	folder                      Folder
	changed, unseen, unreadable []string
}

func (f *freshness) job(job contract.Job, recorded ir.Job, sources map[string]string) {
	// A module's file was found when it was recorded. Its name is among the settings.
	job.Path = cmp.Or(job.Path, recorded.Path)
	if recorded.Settings != ir.SettingsDigest(job) {
		f.changed = append(f.changed, "the settings of "+job.Path)
	}
	isBuilt := jobs.KindOf(job.Path).Built
	goesBySources := isBuilt && job.Sources != nil
	switch {
	case recorded.Digest != "" && path.Clean(job.Path) != recorded.Path && !f.canRead(job.Path):
		// Nothing shows that this is the file that was recorded.
		f.changed = append(f.changed, "the job's path, from "+recorded.Path+" to "+job.Path+",")
	case recorded.Digest != "":
		f.file(job.Path, recorded.Digest, isBuilt)
	case path.Base(job.Path) != path.Base(recorded.Path):
		f.changed = append(f.changed, "the job's path")
	case !goesBySources && job.Module == "" && job.Dbt == "" && f.exists(job.Path):
		f.changed = append(f.changed, job.Path+", which is now in the repository,")
	case !goesBySources || len(sources) == 0:
		f.unseen = append(f.unseen, job.Path)
	}
	for _, glob := range job.Sources {
		for _, found := range f.folder.Glob(glob) {
			if sources[found] == "" && found != path.Clean(job.Path) && !ir.IsRecording(found) {
				f.changed = append(f.changed, found)
			}
		}
	}
}

// surroundings checks the folders that the job listed, and the paths that it looked for.
func (f *freshness) surroundings(recorded ir.Origin) {
	for _, folder := range slices.Sorted(maps.Keys(recorded.Folders)) {
		if ir.ListingDigest(folder, f.filesIn(folder)) != recorded.Folders[folder] {
			f.changed = append(f.changed, "the list of files in "+folder)
		}
	}
	for _, name := range recorded.Present {
		if !f.exists(name) {
			f.changed = append(f.changed, name+", which is gone,")
		}
	}
	for _, name := range recorded.Absent {
		if f.exists(name) {
			f.changed = append(f.changed, name+", which is new,")
		}
	}
}

var globEscaper = strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`, "]", `\]`, "{", `\{`, "}", `\}`)

func (f *freshness) filesIn(folder string) []string {
	return f.folder.Glob(globEscaper.Replace(folder) + "/**")
}

func (f *freshness) exists(name string) bool {
	isContent := func(file string) bool { return !ir.IsLitter(file) }
	return f.folder.Glob(globEscaper.Replace(name)) != nil || slices.ContainsFunc(f.filesIn(name), isContent)
}

func (f *freshness) canRead(name string) bool {
	_, err := f.folder.ReadFile(name)
	return err == nil
}

func (f *freshness) file(name, digest string, mayBeUnbuilt bool) {
	switch content, err := f.folder.ReadFile(name); {
	case err == nil && ir.SourceDigest(f.version, name, content) == digest:
	case err == nil || errors.Is(err, fs.ErrNotExist) && !mayBeUnbuilt:
		f.changed = append(f.changed, dbtparts.Describe(name))
	case errors.Is(err, fs.ErrPermission) || errors.Is(err, syscall.EIO):
		f.unreadable = append(f.unreadable, "'"+name+"' - "+err.Error())
	default:
		f.unseen = append(f.unseen, name)
	}
}
