package catalog

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/invaract/invaract-lint/internal/repo/project"
	"github.com/invaract/invaract-lint/internal/repo/source"
	"github.com/invaract/invaract-lint/internal/rows"
	"github.com/invaract/invaract-lint/report/render"
)

// RowViolation is one rule that one run of data found broken. Its samples are redacted.
type RowViolation struct {
	*rows.Breach
	// Owner is that of the contract in the working tree.
	Owner string
}

// readRuns adds what the question's files say. A run from before the span is left out only if Since was asked for.
func (l *ViolationLog) readRuns(root *source.Root, question ViolationsQuestion) error {
	var runs rows.Runs
	for _, file := range question.Files {
		switch err := runs.Read(root.Absolute(file)); {
		case errors.Is(err, rows.ErrEmptyRun):
			l.note("'%s' is empty, so it tells of no run.", file)
		case err != nil:
			return fmt.Errorf("cannot read %s: %w", file, err)
		}
	}
	breaches := runs.Breaches()
	if !question.Since.IsZero() {
		breaches = l.withoutEarlier(breaches)
	}
	if len(breaches) == 0 {
		return nil
	}
	secrets := l.newSecrets(root, question.Request.Config)
	for _, b := range breaches {
		known := secrets.of(b.Contract, b.Dataset)
		b.Redact(known)
		l.Rows = append(l.Rows, &RowViolation{Breach: b, Owner: known.owner})
	}
	slices.SortStableFunc(l.Rows, func(a, b *RowViolation) int { return cmp.Compare(a.Run.Time, b.Run.Time) })
	return nil
}

func (l *ViolationLog) withoutEarlier(breaches []*rows.Breach) (kept []*rows.Breach) {
	isLeftOut := map[string]bool{}
	for _, b := range breaches {
		if at, err := time.Parse(time.RFC3339, b.Run.Time); err == nil && at.Before(l.Since) {
			isLeftOut[b.Run.ID+b.Run.Time] = true
		} else {
			kept = append(kept, b)
		}
	}
	if len(isLeftOut) > 0 {
		l.note("The files also hold %s from before %s.", render.Count(len(isLeftOut), "run"), dateOf(l.Since))
	}
	return kept
}

// secrets knows which columns of the working tree's contracts have no tag.
type secrets struct {
	log *ViolationLog
	// catalog is nil if the config cannot be read.
	catalog *Catalog
	// isComplete is false if a contract, and so a tag, may be missing from the catalog.
	isComplete bool
	known      map[[2]string]*knownDataset
}

// knownDataset is what the working tree says of a dataset that a run has named.
type knownDataset struct {
	owner string
	// declared is empty if any of its fields may have a tag. It has several if contracts share an id, or datasets a name.
	declared []*Dataset
}

func (l *ViolationLog) newSecrets(root *source.Root, config string) *secrets {
	s := &secrets{log: l, known: map[[2]string]*knownDataset{}}
	view, _ := project.Load(root.Disk(), project.Request{Config: config, NoPolicy: true, SearchWorkDir: true}, nil)
	if view == nil {
		l.note("The config cannot be read, so the tags are unknown, and every sample is redacted.")
		return s
	}
	s.catalog = New(view)
	unusable := s.firstUnusable()
	s.isComplete = unusable == ""
	if !s.isComplete {
		l.note("'%s' cannot be used, so its tags are unknown, and every sample is redacted.", unusable)
	}
	return s
}

// firstUnusable returns a path that may hold a contract which the catalog lacks, or "".
func (s *secrets) firstUnusable() string {
	if gaps := s.catalog.LeftOut(); len(gaps) > 0 {
		return cmp.Or(gaps[0].File, ".")
	}
	// Among a config's contracts, any other YAML may be what is left of one.
	view := s.catalog.View
	for _, u := range view.Units() {
		if view.Settings.File.Name != "" && u.Document().Kind == project.OtherYAML {
			return u.Shown
		}
	}
	return ""
}

func (s *secrets) of(id, dataset string) *knownDataset {
	key := [2]string{id, dataset}
	if s.known[key] == nil {
		s.known[key] = s.lookUp(id, dataset)
	}
	return s.known[key]
}

func (s *secrets) lookUp(id, dataset string) *knownDataset {
	known := &knownDataset{}
	if s.catalog == nil {
		return known
	}
	var declared []*Dataset
	for _, c := range s.catalog.Contracts {
		if c.ID == id {
			known.owner = cmp.Or(known.owner, c.Owner())
			declared = append(declared, slices.DeleteFunc(c.Datasets(), func(d *Dataset) bool { return d.Name != dataset })...)
		}
	}
	switch {
	case !s.isComplete:
	case len(declared) == 0:
		s.log.note("No contract '%s' with a dataset '%s' is here, so its tags are unknown, and its samples are redacted.", id, dataset)
	case slices.ContainsFunc(declared, s.mayLoseTags):
		s.log.note("A plan on the way to '%s' cannot be read, so its tags are unknown, and its samples are redacted.", dataset)
	default:
		known.declared = declared
	}
	for _, d := range known.declared {
		for _, place := range d.Places {
			s.catalog.addTags(place)
		}
	}
	return known
}

func (s *secrets) mayLoseTags(d *Dataset) bool {
	u := d.Contract.Unit
	if plan, _ := u.Recording().Plan(); plan == nil && u.HasPlan() && d.Output {
		return true
	}
	return len(s.catalog.graph.UnreadPlans([]*project.Unit{u})) > 0
}

// Declares implements rows.Fields.
func (k *knownDataset) Declares(path string) bool {
	return slices.ContainsFunc(k.declared, func(d *Dataset) bool { return d.ColumnsAt(path) != nil })
}

// IsPublic reports whether a field is declared, and has no tag on, in or around it. The empty path stands for all fields.
func (k *knownDataset) IsPublic(path string) bool {
	isTagged := func(column *Column) bool { return len(column.Tags) > 0 }
	for _, d := range k.declared {
		columns := d.ColumnsAt(path)
		if path == "" {
			for _, place := range d.Places {
				columns = append(columns, place.Columns()...)
			}
		}
		if len(columns) == 0 || slices.ContainsFunc(columns, isTagged) || declaresTag(d, path) {
			return false
		}
	}
	return len(k.declared) > 0
}

// declaresTag also sees the tags of an input that reads several places, which are on none of their columns.
func declaresTag(d *Dataset, path string) bool {
	isWithin := func(inner, outer string) bool {
		return outer == "" || strings.HasPrefix(strings.ToLower(inner)+".", strings.ToLower(outer)+".")
	}
	for each, field := range d.AllFields() {
		if len(field.SensitivityTags) > 0 && (isWithin(each, path) || isWithin(path, each)) {
			return true
		}
	}
	return false
}
