package graph

import (
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/invaract/invaract-lint/contract"
	"github.com/invaract/invaract-lint/internal/jobs"
	"github.com/invaract/invaract-lint/internal/repo/project"
	"github.com/invaract/invaract-lint/plans"
)

// Job is what the neighbours of a contract need to know of its plan. It is small enough to keep for every unit.
// Its datasets are those of the contract as it is written.
type Job struct {
	// IsRecorded is false if there is no usable plan.
	IsRecorded bool
	Unwritten  []plans.Unwritten
}

// summaries holds what each unit's plan says by itself.
type summaries struct {
	jobs once[*project.Unit, Job]
	uses once[*project.Unit, []plans.Use]
}

// Job sums up the plan of a valid contract, which need not be in the graph.
func (g *Graph) Job(u *project.Unit) Job {
	if !u.HasPlan() {
		return Job{}
	}
	return g.summaries.jobs.get(u, func() Job {
		plan, _ := u.Recording().Plan() // what is wrong with it is reported where its contract is checked
		if plan == nil {
			return Job{}
		}
		return Job{IsRecorded: true, Unwritten: plan.Unwritten(u.Contract(), g.LocationsOf(u))}
	})
}

// Uses returns the fields without which the job of a valid contract fails, or writes something else.
// There are none without a usable plan. Their datasets are those of the contract as it is written.
func (g *Graph) Uses(u *project.Unit) []plans.Use {
	if !u.HasPlan() {
		return nil
	}
	return g.summaries.uses.get(u, func() []plans.Use {
		plan, _ := u.Recording().Plan()
		if plan == nil {
			return nil
		}
		words := sync.OnceValue(func() map[string]bool { return wordsInCode(u, plan) })
		// An idle field that the code does not name came in by a *, and may go.
		isUnnamed := func(use plans.Use) bool {
			return use.Idle && slices.ContainsFunc(wordsIn(use.Name), func(word string) bool { return !words()[word] })
		}
		return slices.DeleteFunc(plan.Uses(u.Contract(), g.LocationsOf(u)), isUnnamed)
	})
}

// SumUp works out what the checks between contracts will ask of a valid contract's plan.
// It is for a caller that has the plan in memory, and changes no answer.
func (g *Graph) SumUp(u *project.Unit) {
	g.Job(u)
	isSupplied := func(input *contract.Dataset) bool { return g.Suppliers(Declaration{Unit: u, Dataset: input}) != nil }
	if slices.ContainsFunc(u.Contract().Inputs, isSupplied) {
		g.Uses(u)
	}
}

func wordsInCode(u *project.Unit, plan *plans.Snapshot) map[string]bool {
	words := map[string]bool{}
	for _, path := range plan.Sources() {
		if jobs.KindOf(path).Built {
			continue
		}
		code, _ := u.Folder().ReadFile(path) // a folder, or a job that is elsewhere, names nothing
		for _, word := range wordsIn(string(code)) {
			words[word] = true
		}
	}
	return words
}

// wordsIn returns the runs of letters, digits and underscores, in lower case.
func wordsIn(text string) []string {
	return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}
