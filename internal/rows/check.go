// Package rows judges the rows of data files against a dataset of a contract, and splits them into good and bad.
package rows

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/invaract/invaract-lint/contract"
	"github.com/invaract/invaract-lint/internal/values"
	"github.com/invaract/invaract-lint/report"
)

// Options says what to check, and where the rows go.
type Options struct {
	Contract *contract.Contract
	Dataset  *contract.Dataset
	Files    []string
	// Replay says that the files hold dead letters.
	Replay           bool
	RejectUndeclared bool
	// Block makes a bad row an error, and keeps it out of Out.
	Block bool
	// Out and DeadLetters name the files to write, if any.
	Out, DeadLetters string
	// Now is the time at which freshness is judged.
	Now time.Time
	// Progress, if set, is told now and then how many rows of a file were read.
	Progress func(file string, rows int64)
}

type check struct {
	Options
	rules          *rules
	runID, started string
	tally          tally
	meters         []*meter
	notes          []report.Finding
}

// Check judges every row. It writes no file unless all rows could be read.
func Check(ctx context.Context, options Options) (*report.Report, error) {
	c := &check{Options: options, rules: newRules(options.Dataset, options.RejectUndeclared), runID: rand.Text(), started: time.Now().UTC().Format(time.RFC3339)}
	result := &report.Report{Contracts: []string{c.Contract.Position.File}, Rows: &c.tally.RowCounts}
	for _, what := range c.rules.unchecked {
		c.note(report.Warning, c.Dataset.Position, "not checked: %s", what)
	}
	c.noteOtherUnchecked()
	err := c.compareSchemas()
	if err == nil && !report.HasError(c.notes) {
		err = c.judgeAll(ctx)
	}
	result.Findings = slices.Concat(c.notes, c.tally.findings(c.Block))
	for i := range result.Findings {
		f := &result.Findings[i]
		f.Contract = c.Contract.ID
		f.ContractFile = c.Contract.Position.File
		f.Dataset = c.Dataset.Name
	}
	return result, err
}

func (c *check) note(severity report.Severity, at report.Position, format string, args ...any) *report.Finding {
	f := report.DataSchemaMismatch.At(at, format, args...)
	f.Severity = severity
	c.notes = append(c.notes, f)
	return &c.notes[len(c.notes)-1]
}

// noteOtherUnchecked names the rules that a contract could not state, and those that a part of the rows cannot answer.
func (c *check) noteOtherUnchecked() {
	for _, what := range c.Dataset.Unchecked {
		f := report.ODCSNotMapped.At(c.Dataset.Position, "not checked: %s", what)
		f.Severity = report.Warning
		c.notes = append(c.notes, f.Fix("Check it with a tool that runs ODCS quality rules on data."))
	}
	for _, l := range c.rules.levels {
		if c.Replay {
			c.note(report.Note, l.Position, "not checked: %s, since dead letters are only a part of the rows", l.ServiceLevel)
		}
	}
}

// eachFile opens the files in turn.
func (c *check) eachFile(visit func(name string, s source) error) error {
	read := func(name string) error {
		// A file is read more than once, and a pipe would be empty the second time.
		if info, err := os.Stat(name); err == nil && !info.Mode().IsRegular() {
			return errors.New("it is not a regular file. Name the files in a folder, and save a stream to a file first")
		}
		file, err := os.Open(name)
		if err != nil {
			return errors.Unwrap(err)
		}
		defer func() { _ = file.Close() }() // it was only read
		s, err := c.open(file)
		if err != nil {
			return err
		}
		return visit(name, s)
	}
	for _, name := range c.Files {
		if err := read(name); err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
	}
	return nil
}

func (c *check) compareSchemas() error {
	shape := ""
	return c.eachFile(func(name string, s source) error {
		for _, m := range s.mismatches() {
			f := c.note(report.Error, report.Position{File: name, Line: 1, Column: 1}, "in %s, the column '%s' %s", name, m.field, m.message)
			f.Field, f.Remediation = m.field, cmp.Or(m.fix, "Write the file as the contract declares it, or change the contract.")
			if m.tolerated {
				f.Severity = report.Note
				f.Message = f.Message + ", and is read as NULL"
				f.Remediation = m.fix
			}
		}
		shape = cmp.Or(shape, s.shape())
		if c.Out != "" && shape != s.shape() {
			return fmt.Errorf("its format or columns differ from those of %s, so the two cannot go into one --out. Check them one at a time", c.Files[0])
		}
		return nil
	})
}

// eachRow judges the rows of a file, each on its own.
func (c *check) eachRow(ctx context.Context, name string, s source, visit func(row int64, v *verdict) error) error {
	const rowsPerLook = 1 << 14
	v := &verdict{cells: make([]values.Value, len(c.rules.fields))}
	for row := int64(1); ; row++ {
		clear(v.cells)
		v.violations = v.violations[:0]
		if more, err := s.next(v); !more {
			return err
		}
		if err := visit(row, v); err != nil {
			return err
		}
		if row%rowsPerLook == 0 {
			if c.Progress != nil {
				c.Progress(name, row)
			}
			if ctx.Err() != nil {
				return errors.New("interrupted; no file was written")
			}
		}
	}
}

// findRepeats is a pass of its own, because the first row of a repeated key is bad too.
func (c *check) findRepeats(ctx context.Context) (*repeats, error) {
	seen := newRepeats(c.rules)
	if len(c.rules.keys) == 0 {
		return seen, nil
	}
	err := c.eachFile(func(name string, s source) error {
		return c.eachRow(ctx, name, s, func(_ int64, v *verdict) error {
			seen.count(v)
			return nil
		})
	})
	seen.settle()
	return seen, err
}

func (c *check) judgeAll(ctx context.Context) error {
	seen, err := c.findRepeats(ctx)
	if err != nil {
		return err
	}
	if !c.Replay {
		c.meters = newMeters(c.rules)
	}
	out, err := createOutputs(c.Options)
	defer out.discard()
	if err != nil {
		return err
	}
	err = c.eachFile(func(name string, s source) error {
		out.shapeLike(s)
		before := c.tally.Read
		err := c.eachRow(ctx, name, s, func(row int64, v *verdict) error {
			c.rules.judgeOrders(v)
			seen.judge(v)
			for _, m := range c.meters {
				m.see(v)
			}
			c.tally.count(name, row, s, v.violations)
			if len(v.violations) == 0 || !c.Block {
				return out.keep(s)
			}
			if out.letters == nil {
				return nil
			}
			return out.letters.Encode(c.deadLetter(name, row, s.current(), v.violations))
		})
		if c.tally.Read == before && !c.Replay {
			c.note(report.Warning, report.Position{File: name}, "%s has no rows", name).Remediation = "Check that the export did not fail."
		}
		if s.ignored() > 0 {
			c.note(report.Note, report.Position{File: name, Line: 1, Column: 1}, "%s has blank or title lines, which are not rows: %d", name, s.ignored())
		}
		return err
	})
	if err != nil {
		return err
	}
	c.notes = append(c.notes, breaches(c.meters, c.Now, c.Block)...)
	return out.commit()
}
