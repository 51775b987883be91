package cli

import (
	"errors"
	"fmt"

	"github.com/invaract/invaract-lint/contract"
	"github.com/invaract/invaract-lint/internal/atomicfile"
	"github.com/invaract/invaract-lint/internal/workspace"
	"github.com/invaract/invaract-lint/internal/yamldoc"
	"github.com/invaract/invaract-lint/lint"
	"github.com/invaract/invaract-lint/plans"
	"github.com/invaract/invaract-lint/report"
	"github.com/invaract/invaract-lint/report/render"
)

// fix mends what it can in the working tree, shows the edits on stderr, and checks again.
func (a *app) fix(result *report.Report, options lint.Options) (*report.Report, error) {
	edited := false
	for _, f := range result.Findings {
		var err error
		switch {
		case f.NeededVersion != "":
			err = a.edit(f.File, func(old []byte) ([]byte, error) { return bumped(old, f.NeededVersion) })
		case f.Code == report.FingerprintStale:
			err = a.refreshFingerprints(f.ContractFile)
		default:
			continue
		}
		if edited = edited || err == nil; err != nil {
			a.say("cannot fix %s: %s", render.Plain(f.File), indented(err.Error()))
		}
	}
	if edited && options.Staged {
		a.say("The fixes are in the working tree. Stage them with 'git add'.")
	}
	if !edited || options.Staged {
		return result, nil
	}
	return lint.Run(options)
}

// bumped leaves a version that is high enough. Under --staged, the working tree can be ahead of what was judged.
func bumped(content []byte, needed string) ([]byte, error) {
	edited, ok := yamldoc.SetText(content, "version", needed)
	if !ok {
		return nil, fmt.Errorf("its version is shared with another key. Write %q by hand", needed)
	}
	before, _ := contract.Parse("", content)
	if after, _ := contract.Parse("", edited); before != nil && after != nil && before.Version.Compare(after.Version) >= 0 {
		return content, nil
	}
	return edited, nil
}

func (a *app) refreshFingerprints(contractFile string) error {
	w, err := workspace.Open("", []string{contractFile})
	if err != nil {
		return err
	}
	defer w.Close()
	file, disk := w.Spelled(contractFile), w.Disk()
	name, _, err := disk.Resolve(file.Name)
	if err != nil {
		return err
	}
	// The recording of a linked contract stands beside the link's target.
	if name != file.Name {
		file = w.Named(name)
	}
	plan, findings := project{disk: disk}.plan(file)
	if plan == nil {
		return errors.New(findings[0].Message)
	}
	return a.edit(file.Sibling(workspace.FingerprintsSuffix).Shown, func([]byte) ([]byte, error) { return plan.Fingerprint().Bytes(), nil })
}

func (a *app) edit(file string, change func(old []byte) ([]byte, error)) error {
	old, _ := workspace.ReadFile(file, plans.MaxBytes) // a missing file starts empty
	content, err := change(old)
	if err == nil {
		err = atomicfile.Write(file, content, 0o644)
	}
	if err != nil {
		return err
	}
	return render.Diff(a.stderr, file, yamldoc.Text(old), yamldoc.Text(content), a.optionsFor(a.stderr))
}
