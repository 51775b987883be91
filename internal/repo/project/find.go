package project

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"

	"github.com/invaract/invaract-lint/internal/formats/yamldoc"
	"github.com/invaract/invaract-lint/internal/jobs"
	"github.com/invaract/invaract-lint/internal/repo/source"
	"github.com/invaract/invaract-lint/internal/suggest"
	"github.com/invaract/invaract-lint/report"
)

// Find returns the valid contract that a user names: by its path, by its id, or by the path of the job beside it.
// It follows links as a check of that path does. If the file is no valid contract, the error is an *Error.
func (v *View) Find(target string) (*Unit, error) {
	file := v.Files.Typed(target)
	if _, err := v.Files.Stat(file.Name); errors.Is(err, fs.ErrNotExist) {
		u, err := v.findID(target)
		// What has an extension was more likely meant as a file, and is reported as one.
		if err == nil || path.Ext(target) == "" {
			return u, err
		}
	} else {
		file = v.contractBeside(file)
	}
	u := v.findFile(file)
	if u.Contract() == nil {
		return nil, &Error{ErrorsAmong(u.Document().Findings)}
	}
	return u, nil
}

func (v *View) findID(id string) (*Unit, error) {
	ParseAll(v.Units())
	var ids []string
	for _, u := range v.Units() {
		if u.Contract() == nil {
			continue
		}
		if u.ID() == id {
			return u, nil
		}
		ids = append(ids, u.ID())
	}
	fix := "Name the contract's file"
	if nearest := suggest.Nearest(id, ids); nearest != "" {
		fix = "Did you mean '" + nearest + "'?"
	}
	return nil, fmt.Errorf("'%s' is neither a file nor the id of a valid contract. %s", id, fix)
}

func (v *View) findFile(file source.File) *Unit {
	if _, mode, _ := v.Files.Resolve(file.Name); !mode.IsDir() {
		if found := v.walk([]source.File{file}, v.Settings); len(found.Units) > 0 {
			return found.Units[0]
		}
	}
	// A walk takes neither a pipe nor a link that leaves the repository, but here the user has asked for this very file.
	u := &Unit{File: file, view: v}
	u.parseOnce.Do(func() {
		text, err := source.ReadFile(v.Files.Absolute(file.Shown), yamldoc.MaxBytes)
		if err != nil {
			u.document = unreadableDocument(file, err)
		} else {
			u.document = Classify(file.Shown, text)
		}
	})
	return u
}

// contractBeside returns the contract for which a job stands. Any other file stands for itself.
func (v *View) contractBeside(file source.File) source.File {
	if !jobs.KindOf(file.Name).Beside {
		return file
	}
	for _, suffix := range []string{".yml", ".yaml"} {
		if v.Files.Has(file.Sibling(suffix).Name) {
			return file.Sibling(suffix)
		}
	}
	return file
}

// Contracts returns the valid contracts under the view's roots, of which a job stands for the contract beside it.
// problems holds the errors of the roots, of the files that were named, and of the other files that matter to the caller.
func (v *View) Contracts(matters func(invalid *Unit) bool) (valid []*Unit, problems []report.Finding) {
	var roots []source.File
	for _, root := range v.Settings.Roots {
		roots = append(roots, v.contractBeside(root))
	}
	found := v.walk(roots, v.Settings)
	for _, root := range found.Missing {
		problems = append(problems, NotFound(root))
	}
	ParseAll(found.Units)
	for _, u := range found.Units {
		document := u.Document()
		if document.Kind == ValidContract {
			valid = append(valid, u)
			continue
		}
		isNamed := slices.ContainsFunc(roots, func(root source.File) bool { return root.Shown == u.Shown })
		if document.Kind == UnreadableFile || isNamed && document.Kind != PolicyDocument || matters(u) {
			problems = append(problems, ErrorsAmong(document.Findings)...)
		}
	}
	return valid, append(problems, ErrorsAmong(found.Findings)...)
}
