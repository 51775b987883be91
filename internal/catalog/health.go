package catalog

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/invaract/invaract-lint/internal/config"
	"github.com/invaract/invaract-lint/internal/repo/project"
	"github.com/invaract/invaract-lint/lint"
	"github.com/invaract/invaract-lint/report"
)

// Health is what a check with no base says of the repository, and what it could not say.
// Its paths start at the repository's root.
type Health struct {
	Today time.Time
	// Judged holds the valid contracts that were checked. Those of upstreams never are.
	Judged []*Contract
	// Open holds the errors and warnings. ByRule and ByOwner group them, the worst first.
	Open            []OpenViolation
	ByRule, ByOwner []OpenGroup
	// Exemptions holds the waivers too, by the days that each has left.
	Exemptions []report.Exemption
	// Verdicts counts the constraints on the outputs of the judged contracts.
	Verdicts map[report.Verdict]int
	Unchecked

	isJudged map[*Contract]bool
	byID     map[string][]*Contract
	open     map[*Contract][]OpenViolation
	notes    map[*Contract][]report.Finding
	proofs   map[proofKey]report.Proof
	violated map[*Contract]int
}

// Unchecked is all that a lack of violations says nothing about.
type Unchecked struct {
	// WithoutPolicy holds the judged contracts to which no layer applies.
	WithoutPolicy []*Contract
	// WithoutPlan holds those whose plan is missing, stale, unreadable or unverified.
	WithoutPlan []*Contract
	// NotJudged holds the contracts of upstreams, and those outside the paths that were named.
	NotJudged []*Contract
	// LeftOut says which contracts the catalog may lack.
	LeftOut []report.Finding
	// SwitchedOff holds the codes that the config silences.
	SwitchedOff []report.Code
	// Notes holds the check's notes, most of which name a limit of what it could verify.
	Notes []report.Finding
}

// OpenViolation is an error or a warning of today's check.
type OpenViolation struct {
	report.Finding
	// Of is nil if it counts against no valid contract.
	Of *Contract
}

// OpenGroup holds the open violations of one rule or owner. The name is empty for those that nobody owns.
type OpenGroup struct {
	Name             string
	Violations       []OpenViolation
	Errors, Warnings int
}

// RuleName returns the id of the policy that is broken, or else the finding's code.
func (v OpenViolation) RuleName() string { return cmp.Or(v.PolicyID, string(v.Code)) }

// Owner returns that of the contract, or "".
func (v OpenViolation) Owner() string {
	if v.Of == nil {
		return ""
	}
	return v.Of.Owner()
}

// Health completes the catalog and checks its contracts. The options must be those by which its view was loaded.
func (c *Catalog) Health(options lint.Options) (*Health, error) {
	options = c.optionsFromRoot(options)
	result, err := lint.Run(options)
	if err != nil {
		return nil, err
	}
	if result.Stopped {
		return nil, &project.Error{Findings: project.ErrorsAmong(result.Findings)}
	}
	c.Complete()
	h := &Health{Today: options.Today, Exemptions: result.Exemptions}
	judged := c.contractsInFiles(result.Contracts)
	h.addContracts(c, judged)
	h.addFindings(result.Findings, judged)
	h.addProofs(result.DataQuality)
	h.addLeftOut(c)
	for code, severity := range c.View.Settings.Severity {
		if severity == config.Off {
			h.SwitchedOff = append(h.SwitchedOff, code)
		}
	}
	slices.Sort(h.SwitchedOff)
	return h, nil
}

// optionsFromRoot moves a check to the repository's root, so that no message depends on where it was started.
func (c *Catalog) optionsFromRoot(options lint.Options) lint.Options {
	files := c.View.Files
	namesOf := func(typed []string) (names []string) {
		for _, path := range typed {
			names = append(names, files.Name(path))
		}
		return names
	}
	options.Dir = files.Top
	options.Config = c.View.Settings.File.Name
	options.Paths = namesOf(options.Paths)
	options.Overlays = namesOf(options.Overlays)
	if options.Policy != "" {
		options.Policy = files.Name(options.Policy)
	}
	if options.Today.IsZero() {
		options.Today = time.Now()
	}
	options.Base = ""
	options.NoBase = true
	return options
}

// contractsInFiles maps each of the paths, which start at the root, to the valid contract there.
func (c *Catalog) contractsInFiles(paths []string) map[string]*Contract {
	byName := map[string]*Contract{}
	for _, each := range c.Contracts {
		byName[each.Unit.Name] = each
	}
	found := map[string]*Contract{}
	for _, path := range paths {
		each := byName[path]
		if each == nil {
			each = byName[c.View.Files.Unlinked(path)]
		}
		if each != nil {
			found[path] = each
		}
	}
	return found
}

func (h *Health) addContracts(c *Catalog, judged map[string]*Contract) {
	h.isJudged = map[*Contract]bool{}
	h.byID = map[string][]*Contract{}
	for _, each := range judged {
		h.isJudged[each] = true
	}
	for _, each := range c.Contracts {
		if !h.isJudged[each] {
			h.NotJudged = append(h.NotJudged, each)
			continue
		}
		h.Judged = append(h.Judged, each)
		h.byID[each.ID] = append(h.byID[each.ID], each)
		if c.View.Settings.LayersOf(each.Unit) == nil {
			h.WithoutPolicy = append(h.WithoutPolicy, each)
		}
		if each.plan != PlanRecorded {
			h.WithoutPlan = append(h.WithoutPlan, each)
		}
	}
}

// onlyWithID returns nil unless exactly one judged contract has an id.
func (h *Health) onlyWithID(id string) *Contract {
	if len(h.byID[id]) != 1 {
		return nil
	}
	return h.byID[id][0]
}

// addLeftOut adds to the catalog's gaps each file that the check takes for an invalid contract, however little it is like one.
func (h *Health) addLeftOut(c *Catalog) {
	isListed := map[string]bool{}
	for _, gap := range c.LeftOut() {
		if gap.File != "" {
			gap.File = c.View.Files.Name(gap.File)
		}
		h.LeftOut = append(h.LeftOut, gap)
		isListed[gap.File] = true
	}
	for _, v := range h.open[nil] {
		if v.Code == report.InvalidContract && !isListed[v.File] {
			h.LeftOut = append(h.LeftOut, v.Finding)
			isListed[v.File] = true
		}
	}
}

func (h *Health) addFindings(findings []report.Finding, judged map[string]*Contract) {
	h.open = map[*Contract][]OpenViolation{}
	h.notes = map[*Contract][]report.Finding{}
	for _, f := range findings {
		of := judged[f.ContractFile]
		if f.ContractFile == "" {
			of = h.onlyWithID(f.Contract) // as for a lapsed exemption
		}
		switch {
		case f.Code == report.RuntimeWouldReject && f.Severity == report.Note:
			// This is about another program, and says nothing of what was checked here.
		case f.Severity == report.Note:
			h.Notes = append(h.Notes, f)
			h.notes[of] = append(h.notes[of], f)
		case f.Code == report.ExemptionExpiring && f.Severity == report.Warning:
			// Nothing is broken yet, and Exemptions has the days that are left.
		default:
			v := OpenViolation{Finding: f, Of: of}
			h.Open = append(h.Open, v)
			h.open[of] = append(h.open[of], v)
		}
	}
	h.ByRule = groupOpen(h.Open, OpenViolation.RuleName)
	h.ByOwner = groupOpen(h.Open, OpenViolation.Owner)
}

func groupOpen(open []OpenViolation, nameOf func(OpenViolation) string) []OpenGroup {
	groups := map[string]OpenGroup{}
	for _, v := range open {
		group := groups[nameOf(v)]
		group.Name = nameOf(v)
		group.Violations = append(group.Violations, v)
		if v.Severity == report.Error {
			group.Errors++
		} else {
			group.Warnings++
		}
		groups[group.Name] = group
	}
	return slices.SortedFunc(maps.Values(groups), func(a, b OpenGroup) int {
		return cmp.Or(b.Errors-a.Errors, b.Warnings-a.Warnings, cmp.Compare(a.Name, b.Name))
	})
}

// IsJudged reports whether the check covered a contract.
func (h *Health) IsJudged(c *Contract) bool { return h.isJudged[c] }

// OpenOf returns the violations that count against a contract.
func (h *Health) OpenOf(c *Contract) []OpenViolation { return h.open[c] }

// NotesOf returns the notes on a contract.
func (h *Health) NotesOf(c *Contract) []report.Finding { return h.notes[c] }
