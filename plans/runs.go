package plans

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/invaract/invaract-lint/contract"
	"github.com/invaract/invaract-lint/plans/internal/fingerprint"
	"github.com/invaract/invaract-lint/report"
)

// Run is the latest run of one contract's job in production, as its events tell it.
type Run struct {
	// Line is that of its latest event, and Contract is the ID@VERSION that this names, if any.
	Line     int
	Contract string

	checks []fingerprint.Check
	// earlier counts the contract's checks in other runs.
	earlier int
}

// ParseRuns reads a file of Invaract's events, its own or in OpenLineage's form, and returns the latest run of each
// contract by its id. Fingerprints that name no contract stand under "". The map is nil if there is a finding.
func ParseRuns(file string, data []byte) (map[string]*Run, []report.Finding) {
	checks, err := readChecks(data)
	if err != nil {
		const fix = "Pass whole events from one of Invaract's sinks, with fingerprints of version 4. The last lines of a long file will do."
		return nil, []report.Finding{report.InvalidPlan.At(report.Position{File: file}, "the fingerprints cannot be read: %v", err).Fix(fix)}
	}
	byID := map[string][]fingerprint.Check{}
	for _, check := range checks {
		id := check.Contract
		if at := strings.LastIndexByte(id, '@'); at >= 0 {
			id = id[:at]
		}
		byID[id] = append(byID[id], check)
	}
	runs := map[string]*Run{}
	for id, own := range byID {
		runs[id] = latestRun(own)
	}
	return runs, nil
}

// readChecks fails unless some check has fingerprints.
func readChecks(data []byte) ([]fingerprint.Check, error) {
	if err := checkSize(data); err != nil {
		return nil, err
	}
	checks, err := fingerprint.ReadChecks(data)
	switch {
	case err != nil:
		return nil, err
	case checks == nil:
		return nil, errors.New("it has no CONTRACT_VALIDATION event, nor an OpenLineage output with the facet invaract_contract")
	case !slices.ContainsFunc(checks, func(check fingerprint.Check) bool { return check.Err == nil }):
		return nil, checks[len(checks)-1].Err
	}
	return checks, nil
}

// latestRun goes by time, and else by the order in the file. A check that names no run is a run of its own.
func latestRun(checks []fingerprint.Check) *Run {
	latest := checks[0]
	var newest time.Time
	for _, check := range checks {
		switch {
		case check.Time.IsZero():
			latest = check
		case !check.Time.Before(newest):
			latest, newest = check, check.Time
		}
	}
	run := &Run{Line: latest.Line, Contract: latest.Contract}
	for _, check := range checks {
		isSameEvent := check.Line == latest.Line && check.OverallOnly && check.Time.Equal(latest.Time)
		if check.Run == latest.Run && (check.Run != "" || isSameEvent) {
			run.checks = append(run.checks, check)
		}
	}
	if run.checks == nil {
		run.checks = []fingerprint.Check{latest}
	}
	run.earlier = len(checks) - len(run.checks)
	for _, check := range checks {
		run.earlier += check.Supersedes
	}
	return run
}

// writes returns each of the run's writes once, and the number of its checks that have no hashes.
func (r *Run) writes() (writes []fingerprint.Write, without int, _ error) {
	isListed := map[string]bool{}
	for _, check := range r.checks {
		if errors.Is(check.Err, fingerprint.ErrNoFingerprints) && without < len(r.checks)-1 {
			without++
			continue
		}
		if check.Err != nil {
			return nil, 0, fmt.Errorf("line %d: %w", check.Line, check.Err)
		}
		for _, w := range check.Writes {
			if !isListed[w.Overall.Value] {
				writes = append(writes, w)
			}
			isListed[w.Overall.Value] = true
		}
	}
	return writes, without, nil
}

func (r *Run) isOverallOnly() bool {
	return slices.ContainsFunc(r.checks, func(check fingerprint.Check) bool { return check.OverallOnly })
}

// Fingerprints returns the hashes of the run's writes, or an error that says why they make no fingerprint file.
func (r *Run) Fingerprints() (*Fingerprints, error) {
	if r.isOverallOnly() {
		return nil, errors.New("an OpenLineage event has only the overall hash. Take a CONTRACT_VALIDATION event from Invaract's file sink")
	}
	writes, _, err := r.writes()
	if err != nil {
		return nil, err
	}
	return &Fingerprints{writes}, nil
}

// Comparison is how a run differs from a contract's own fingerprints. They match if it has only Notes.
type Comparison struct {
	Changes []report.Change
	// NotComparable says why nothing was compared, or why the changes may not be real.
	NotComparable string
	// Notes says what was left out.
	Notes []string
}

// Compare holds each write of the run against the most similar one of a contract's own fingerprints.
func (r *Run) Compare(own *Fingerprints, c *contract.Contract) (result Comparison) {
	writes, without, err := r.writes()
	if err != nil {
		return Comparison{NotComparable: err.Error()}
	}
	if len(writes) == 0 || len(own.writes) == 0 {
		return Comparison{Changes: own.Diff(&Fingerprints{writes}, c, nil)}
	}
	reasons := map[string]bool{}
	for _, w := range writes {
		changes, unsure := own.againstWrite(w, c)
		result.Changes = append(result.Changes, changes...)
		if len(changes) > 0 && unsure != "" {
			reasons[unsure] = true
		}
	}
	result.NotComparable = strings.Join(slices.Sorted(maps.Keys(reasons)), "; ")
	note := func(count int, what string) {
		if count > 0 {
			result.Notes = append(result.Notes, fmt.Sprintf("not compared: %d of %s", count, what))
		}
	}
	note(own.distinctWrites()-len(writes), "the job's writes, for which this run has no event")
	note(without, "this run's checks, for want of fingerprints")
	note(r.earlier, "the contract's checks, from earlier runs")
	return result
}

func (f *Fingerprints) againstWrite(w fingerprint.Write, c *contract.Contract) (changes []report.Change, unsure string) {
	if w.Version != 0 { // OpenLineage gives none, and no hash but the overall one
		return f.Against(&Fingerprints{[]fingerprint.Write{w}}, c)
	}
	var reasons []string
	for _, ours := range f.writes {
		if ours.Overall.Value == w.Overall.Value {
			return nil, ""
		}
		reasons = append(reasons, ours.Unsure...)
	}
	change := report.Change{
		Kind:    report.RowsChange,
		Summary: "the overall hash differs; an OpenLineage event says neither where, nor which version of the hashes it has",
		Before:  fingerprint.Short(&w.Overall),
	}
	if len(f.writes) == 1 {
		change.After = fingerprint.Short(&f.writes[0].Overall)
	}
	return changesOf([]fingerprint.Difference{{Change: change}}, c, nil), strings.Join(slices.Compact(reasons), "; ")
}

func (f *Fingerprints) distinctWrites() int {
	hashes := map[string]bool{}
	for _, w := range f.writes {
		hashes[w.Overall.Value] = true
	}
	return len(hashes)
}
