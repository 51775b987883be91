// Package rows judges the rows of data files against a dataset of a contract, and splits them into good and bad.
package rows

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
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
	// Files names files and folders.
	Files []string
	// Tagged holds the paths of the fields that have a sensitivity tag from outside the dataset.
	Tagged [][]string
	// RunID names the run. By default it is random.
	RunID string
	// Replay says that the files hold dead letters.
	Replay           bool
	RejectUndeclared bool
	// Block makes a bad row an error, and keeps it out of Out.
	Block bool
	// Out and DeadLetters name the files to write, if any. The caller keeps them off each other, and off what is read.
	Out, DeadLetters string
	// Now is the time at which freshness is judged.
	Now time.Time
	// Progress, if set, is told now and then how many rows of a file were read.
	Progress func(file string, rows int64)
}

type check struct {
	Options
	rules          *rules
	run            report.Run
	inputs         []*input
	filesByMessage map[string]*sameMessage
	tally          tally
	meters         []*meter
	notes          []report.Finding
}

func newCheck(options Options) *check {
	c := &check{
		Options:        options,
		rules:          newRules(options.Dataset, options.RejectUndeclared),
		run:            report.Run{ID: cmp.Or(options.RunID, rand.Text()), Time: time.Now().UTC().Format(time.RFC3339)},
		filesByMessage: map[string]*sameMessage{},
	}
	c.tally.fields = c.rules.fields
	for _, path := range options.Tagged {
		c.rules.hide(path)
	}
	return c
}

// Check judges every row. It writes no file unless all rows could be read.
func Check(ctx context.Context, options Options) (*report.Report, error) {
	c := newCheck(options)
	var err error
	if c.inputs, err = c.listInputs(); err != nil {
		return nil, err
	}
	result := &report.Report{Contracts: []string{c.Contract.Position.File}, Rows: &c.tally.RowCounts, Run: &c.run}
	for _, what := range c.rules.unchecked {
		c.note(report.Warning, c.Dataset.Position, "not checked: %s", what)
	}
	c.noteOtherUnchecked()
	c.noteUnfinished()
	err = c.compareSchemas(ctx)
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

// noteFutureValues names each freshness that a value such as 9999-12-31 meets, however old the other rows are.
func (c *check) noteFutureValues() {
	for _, m := range c.meters {
		if m.isAhead(c.Now) {
			f := c.note(report.Note, m.Position, "%s is met by a value that lies more than a day in the future", m.ServiceLevel)
			f.Remediation = "Correct that value, since it hides the age of the others."
		}
	}
}

var errInterrupted = errors.New("interrupted; no file was written")

// eachInput opens the files in turn.
func (c *check) eachInput(ctx context.Context, visit func(*input, source) error) error {
	for _, in := range c.inputs {
		if ctx.Err() != nil {
			return errInterrupted
		}
		if err := c.read(in, visit); err != nil {
			return fmt.Errorf("%s: %w", in.shown, err)
		}
	}
	return nil
}

func (c *check) compareSchemas(ctx context.Context) error {
	shape := ""
	return c.eachInput(ctx, func(in *input, s source) error {
		for _, m := range slices.Concat(s.mismatches(), in.folder.mismatches(c.rules)) {
			severity, fix := report.Error, cmp.Or(m.fix, "Write the file as the contract declares it, or change the contract.")
			if m.tolerated {
				severity, fix = report.Note, m.fix
			}
			f := c.noteFile(severity, in.shown, "in %s, %s", m.words())
			f.Field = m.field
			f.Remediation = fix
		}
		for _, p := range in.folder {
			if p.isMistyped() && !c.Block || p.isOversized() {
				p.field.keptAsText = true
			}
		}
		shape = cmp.Or(shape, s.shape())
		if c.Out != "" && s.shape() != "" && s.shape() != shape {
			return errMixed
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
				return errInterrupted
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
	err := c.eachInput(ctx, func(in *input, s source) error {
		return c.eachRow(ctx, in.shown, s, func(_ int64, v *verdict) error {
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
	var empty []*input
	err = c.eachInput(ctx, func(in *input, s source) error {
		if s.shape() != "" || in == c.inputs[len(c.inputs)-1] {
			out.shapeLike(s)
		}
		before := c.tally.Read
		err := c.eachRow(ctx, in.shown, s, func(row int64, v *verdict) error {
			c.rules.judgeOrders(v)
			seen.judge(v)
			for _, m := range c.meters {
				m.see(v)
			}
			c.tally.count(in.shown, row, s, v)
			if len(v.violations) == 0 || !c.Block {
				return out.keep(s)
			}
			if out.letters == nil {
				return nil
			}
			return out.letters.Encode(c.deadLetter(in.path, row, s.current(), v.violations))
		})
		if c.tally.Read == before {
			empty = append(empty, in)
		}
		c.noteRemarks(in, s)
		return err
	})
	if err != nil {
		return err
	}
	if !c.Replay {
		c.noteEmpty(empty)
	}
	c.noteFutureValues()
	c.notes = append(c.notes, breaches(c.meters, c.Now, c.Block)...)
	return out.commit()
}
