package catalog

import (
	"fmt"
	"slices"
	"strings"

	"github.com/invaract/invaract-lint/contract"
	"github.com/invaract/invaract-lint/internal/repo/project"
	"github.com/invaract/invaract-lint/report"
)

// subject is a contract whose history a target asks for, and the part of it.
type subject struct {
	today *version
	scope scope
}

// Log returns the history of a target, which need not exist any more. There are several if contracts share the id or
// the location. With an error too, leftOut says which contracts that the target might name could not be read.
func Log(view *project.View, target string) (_ []*History, leftOut []report.Finding, _ error) {
	p, err := readPast(view)
	if err != nil {
		return nil, nil, err
	}
	// To parse every contract takes nearly as long as the walk, and most targets need only a few.
	if near, t := findNear(view, target); t != nil {
		if histories, err := p.histories(p.subjectsOf(t), target); err == nil {
			return histories, near.LeftOut(), nil
		}
	}
	all := New(view)
	histories, err := all.log(p, target)
	return histories, all.LeftOut(), err
}

func (c *Catalog) log(p *past, target string) ([]*History, error) {
	t, refusal := c.Find(target)
	if refusal == nil {
		var histories []*History
		if histories, refusal = p.histories(p.subjectsOf(t), target); refusal == nil {
			return histories, nil
		}
	}
	// The target may be broken or gone, even if its name starts with that of a contract which is there.
	for _, find := range []func(*past, string) []subject{c.invalidSubjects, c.formerSubjects} {
		if subjects := find(p, target); subjects != nil {
			return p.histories(subjects, target)
		}
	}
	if t == nil && p.repo.IsShallow() {
		return nil, fmt.Errorf("%w This clone is shallow: to find one that was deleted earlier, run 'git fetch --unshallow'", refusal)
	}
	return nil, refusal
}

func (p *past) subjectsOf(t *Target) (subjects []subject) {
	for _, each := range t.Contracts {
		subjects = append(subjects, subject{p.today(each.Unit), scope{field: t.Field}})
	}
	for _, place := range t.Places {
		datasets := place.Writers
		if datasets == nil {
			datasets = place.Readers
		}
		for _, d := range datasets {
			s := scope{field: t.Field, location: place.Location, name: d.Name, ofInputs: !d.Output}
			subjects = append(subjects, subject{p.today(d.Contract.Unit), s})
		}
	}
	return subjects
}

// invalidSubjects finds a contract that cannot be read today. Its history shows since when.
func (c *Catalog) invalidSubjects(p *past, target string) []subject {
	for _, u := range c.View.Units() {
		if u.Contract() != nil || u.Document().Kind == project.PolicyDocument {
			continue
		}
		v := p.today(u)
		if s, isNamed := p.scopeOf(target, v); isNamed {
			return []subject{{v, s}}
		}
	}
	return nil
}

// scopeOf reads a target as a name of one version: its id, its file, or the location of an output.
func (p *past) scopeOf(target string, v *version) (_ scope, isNamed bool) {
	for end := len(target); end > 0; end = strings.LastIndexByte(target[:end], '.') {
		name := target[:end]
		s := scope{field: strings.TrimPrefix(target[end:], ".")}
		if name == v.id || p.workTree.Files.Name(name) == v.name {
			return s, true
		}
		if !v.isReadable() {
			continue
		}
		s.location = contract.Location(name).Resolve(v.unit.View().Settings.Locations)
		if slices.ContainsFunc(v.unit.Contract().Outputs, func(d *contract.Dataset) bool { return s.isAtLocation(v, d) }) {
			return s, true
		}
	}
	return scope{}, false
}

// histories follows each subject. The error says that none has ever had the field.
func (p *past) histories(subjects []subject, target string) (histories []*History, _ error) {
	var fields []string
	var gaps []HistoryGap
	for _, each := range subjects {
		s := each.scope
		h := p.follow(each.today, &s, 0)
		// A contract stands for its outputs. For a field that those have never had, it stands for its inputs.
		if !s.wasFound && s.field != "" && s.location == "" {
			s.ofInputs = true
			h = p.follow(each.today, &s, 0)
		}
		if s.wasFound || s.field == "" {
			histories = append(histories, h)
		}
		fields = append(fields, s.fieldsSeen...)
		gaps = append(gaps, h.Gaps...)
	}
	if histories != nil {
		return histories, nil
	}
	field := subjects[0].scope.field
	owner := strings.TrimSuffix(target, "."+field)
	for _, gap := range gaps {
		if gap.Kind == GapShallow || gap.Kind == GapNotInClone {
			const message = "'%s' has no column '%s' in the commits that can be read: %s. %s"
			return nil, fmt.Errorf(message, owner, field, gap.Message, columnAdvice(field, fields))
		}
	}
	return nil, fmt.Errorf("'%s' has no column '%s', and no commit has had one. %s", owner, field, columnAdvice(field, fields))
}
