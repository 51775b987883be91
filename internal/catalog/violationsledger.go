package catalog

import (
	"cmp"
	"path"
	"slices"

	"github.com/invaract/invaract-lint/contract"
	"github.com/invaract/invaract-lint/internal/rejudge"
	"github.com/invaract/invaract-lint/internal/repo/project"
	"github.com/invaract/invaract-lint/report"
)

// ledger turns a series of verdicts into violations that begin and end.
type ledger struct {
	judge      *rejudge.Judge
	violations []*Violation
	// accounts goes by the names of the files. That of the repository as a whole has the empty name.
	accounts map[string]*account
	// waiting holds the accounts with a violation that can be looked for only once other contracts are valid again.
	waiting []*account
}

// account is one contract, under whichever file name and id it has had.
type account struct {
	verdict *rejudge.Verdict
	// id and owner are the last that were known.
	id, owner string
	open      []*entry
	isClosed  bool
}

// entry is an open violation, with what was so when it was last found.
type entry struct {
	*Violation
	fault    fault
	finding  report.Finding
	contract *contract.Contract
	settings *project.Settings
	// blockers holds the contracts that became invalid just as it vanished.
	blockers []*account
}

// fault identifies a violation within its contract, wherever it stands and however it is worded.
type fault struct {
	code                           report.Code
	policy, dataset, field, detail string
}

func newLedger(judge *rejudge.Judge) *ledger {
	return &ledger{judge: judge, accounts: map[string]*account{"": {verdict: &rejudge.Verdict{}}}}
}

// faultsOf returns a fault for each field that a finding is about.
func faultsOf(f report.Finding, verdict *rejudge.Verdict) (faults []fault) {
	each := fault{code: f.Code, policy: f.PolicyID, dataset: f.Dataset}
	switch {
	case f.Code == report.InvalidContract:
		return []fault{{code: f.Code}} // mending one mistake often only shows the next
	case f.Code == report.ExemptionExpiring || f.Code == report.PlanFormatOld:
		each.detail = f.Contract // their messages hold a count
	case verdict.Document == nil:
		each.detail = f.Contract + " " + f.Message
	}
	fields := f.Offenders
	if len(fields) == 0 {
		fields = []string{f.Field}
	}
	for _, field := range fields {
		each.field = field
		faults = append(faults, each)
	}
	return faults
}

// enter books one step of the history.
func (l *ledger) enter(change *rejudge.Change, event Event) {
	accounts, closed := l.pair(change)
	step := &closing{ledger: l, event: event}
	for _, a := range closed {
		step.closeAccount(a)
	}
	for i, a := range accounts {
		verdict := change.Judged[i]
		if a.isValid() && verdict.Document.Contract == nil {
			step.broken = append(step.broken, a)
		}
		a.take(verdict)
	}
	for _, a := range l.waiting {
		if !a.isClosed && !slices.Contains(accounts, a) {
			accounts = append(accounts, a)
		}
	}
	l.waiting = nil
	for _, a := range accounts {
		for _, vanished := range l.openFound(a, event) {
			step.endOrHold(a, vanished)
		}
	}
	step.endByEarlierSettings()
}

func (a *account) isValid() bool {
	return a.verdict != nil && a.verdict.Document != nil && a.verdict.Document.Contract != nil
}

func (a *account) take(verdict *rejudge.Verdict) {
	a.verdict = verdict
	if verdict.Document != nil {
		a.id = cmp.Or(verdict.Document.ID(), a.id)
	}
	// A contract that has lost its owner is still the last one's to mend.
	if a.isValid() {
		a.owner = cmp.Or(verdict.Document.Contract.Owner(), a.owner)
	}
}

// pairings lists the signs that a verdict is on the contract of an account, the surest first.
var pairings = []func(a *account, id, name string) bool{
	func(a *account, id, _ string) bool { return id != "" && a.id == id },
	func(a *account, _, name string) bool { return a.verdict.File.Name == name },
	func(a *account, id, name string) bool {
		return (id == "" || a.id == "") && path.Base(a.verdict.File.Name) == path.Base(name)
	},
}

// pair returns the account of each new verdict, and the accounts whose contracts are gone.
func (l *ledger) pair(change *rejudge.Change) (accounts, closed []*account) {
	accounts = make([]*account, len(change.Judged))
	var free []*account
	release := func(name string) {
		if a := l.accounts[name]; a != nil {
			free = append(free, a)
			delete(l.accounts, name)
		}
	}
	for _, name := range change.Gone {
		release(name)
	}
	for i, verdict := range change.Judged {
		a := l.accounts[verdict.File.Name]
		if a != nil && (verdict.Document == nil || verdict.Document.ID() == a.id) {
			accounts[i] = a
		} else {
			release(verdict.File.Name)
		}
	}
	for _, fits := range pairings {
		for i, verdict := range change.Judged {
			if accounts[i] != nil {
				continue
			}
			at := slices.IndexFunc(free, func(a *account) bool { return fits(a, verdict.Document.ID(), verdict.File.Name) })
			if at >= 0 {
				accounts[i] = free[at]
				free = slices.Delete(free, at, at+1)
			}
		}
	}
	for i, verdict := range change.Judged {
		accounts[i] = cmp.Or(accounts[i], &account{})
		l.accounts[verdict.File.Name] = accounts[i]
	}
	return accounts, free
}

// openFound opens or updates a violation for each of the verdict's, and returns the open ones that it does not have.
func (l *ledger) openFound(a *account, event Event) []*entry {
	byFault := make(map[fault]*entry, len(a.open))
	a.open = slices.DeleteFunc(a.open, func(e *entry) bool { return e.Ended != nil })
	for _, e := range a.open {
		if a.isValid() {
			e.fault.dataset = presentName(e.fault.dataset, e.contract, a.verdict.Document.Contract)
		}
		byFault[e.fault] = e
		e.Contract = cmp.Or(a.id, e.Contract)
		e.Owner = a.owner
		e.File = cmp.Or(a.verdict.File.Shown, e.File)
	}
	isFound := map[*entry]bool{}
	for _, f := range a.verdict.Violations {
		for _, each := range faultsOf(f, a.verdict) {
			e := byFault[each]
			if e == nil {
				e = &entry{Violation: &Violation{Began: event}, fault: each}
				byFault[each] = e
				a.open = append(a.open, e)
				l.violations = append(l.violations, e.Violation)
			}
			// Of two findings with one fault, an error counts before a warning.
			if !isFound[e] || e.Warns && f.Severity == report.Error {
				e.describe(a, f, l.judge.View().Settings)
			}
			isFound[e] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(a.open), func(e *entry) bool { return isFound[e] })
}

func (e *entry) describe(a *account, f report.Finding, settings *project.Settings) {
	e.Contract = cmp.Or(a.id, f.Contract)
	e.Owner = a.owner
	e.File = cmp.Or(a.verdict.File.Shown, f.File)
	e.Rule = cmp.Or(f.PolicyID, string(f.Code))
	e.Code = f.Code
	e.Dataset = e.fault.dataset
	e.Field = e.fault.field
	e.Message = f.Message
	e.Warns = f.Severity != report.Error
	e.WasError = e.WasError || !e.Warns
	e.Doubt = ""

	e.finding = f
	e.settings = settings
	e.blockers = nil
	if a.isValid() {
		e.contract = a.verdict.Document.Contract
	}
}
