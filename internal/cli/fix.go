package cli

import (
	"bytes"
	"fmt"

	"github.com/invaract/invaract-lint/internal/atomicfile"
	"github.com/invaract/invaract-lint/internal/formats/yamldoc"
	"github.com/invaract/invaract-lint/internal/repo/source"
	"github.com/invaract/invaract-lint/lint"
	"github.com/invaract/invaract-lint/plans"
	"github.com/invaract/invaract-lint/report"
	"github.com/invaract/invaract-lint/report/render"
)

// maxFixRounds is enough for a file that both the head's and the base's settings want changed.
const maxFixRounds = 3

// fixer applies edits to the working tree, and shows them on stderr.
type fixer struct {
	*app
	// failed holds the files that cannot be fixed, so that each is reported once.
	failed map[string]bool
}

// fix applies the edits that the findings carry, and returns the report of a check after that.
func (a *app) fix(result *report.Report, options lint.Options) (*report.Report, error) {
	if err := spareFromFixes(options, result.Findings); err != nil {
		return nil, err
	}
	f := &fixer{app: a, failed: map[string]bool{}}
	if options.Staged {
		return result, f.fixStaged(result.Findings, options.Paths)
	}
	for range maxFixRounds {
		changed := f.round(result.Findings)
		if !changed {
			break
		}
		var err error
		result, err = lint.Run(options)
		if err != nil {
			return nil, err
		}
	}
	return result, nil
}

// round changes each file at most once, since an edit's positions do not hold after another edit.
// It reports whether it changed any.
func (f *fixer) round(findings []report.Finding) bool {
	changed := map[string]bool{}
	for _, finding := range findings {
		if finding.Edits == nil {
			if finding.NeededVersion != "" {
				f.fail(finding.File, sharedVersion(finding.NeededVersion))
			}
			continue
		}
		file := finding.Edits[0].Start.File
		if changed[file] || f.failed[file] {
			continue
		}
		if err := f.apply(finding.Edits); err != nil {
			f.fail(file, err)
			continue
		}
		changed[file] = true
	}
	return len(changed) > 0
}

func sharedVersion(needed string) error {
	return fmt.Errorf("its version is shared with another key. Write %q by hand", needed)
}

// apply makes edits that are all in one file.
func (f *fixer) apply(edits []report.Edit) error {
	file := edits[0].Start.File
	old, _ := source.ReadFile(file, plans.MaxBytes) // a missing file starts empty
	content, err := yamldoc.Apply(old, edits)
	if err != nil || bytes.Equal(content, old) {
		return err
	}
	if err := atomicfile.Write(file, content, 0o644); err != nil {
		return err
	}
	return render.Diff(f.stderr, file, yamldoc.Text(old), yamldoc.Text(content), f.optionsFor(f.stderr))
}

func (f *fixer) fail(file string, err error) {
	if !f.failed[file] {
		f.say("cannot fix %s: %s", render.Plain(file), indented(err.Error()))
	}
	f.failed[file] = true
}
