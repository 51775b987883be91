// Package policy reads an organizational policy and judges contracts by it.
// An overlay is a policy too: each layer is evaluated alone, so it can only add.
package policy

import (
	"slices"
	"time"

	"github.com/invaract/invaract-lint/contract"
	"github.com/invaract/invaract-lint/report"
)

// Policy is one layer.
type Policy struct {
	File          string
	Rules         []*Rule
	Exemptions    []*Exemption
	ControlTables []*ControlTable
	// InjectedRules are added to every contract's rules.
	InjectedRules []contract.Rule
	// MinOptions names the verification options that the policy switches on.
	MinOptions []string
	// TypeGuarantees holds the enabled guarantees as rules, whose ID is their type.
	TypeGuarantees []*Rule
}

// Rule is one entry of a policy's policies list.
type Rule struct {
	ID, Type, Description string
	// Scope is "inputs", "outputs" or "all".
	Scope string
	// WhenTag limits the rule to datasets with a field that has this sensitivity tag.
	WhenTag string
	// Warn is set by mode: warn.
	Warn bool
	// Properties holds the rule's other keys.
	Properties map[string]any
	Position   report.Position

	check Type
}

// Exemption frees one contract from some rules of its own layer.
type Exemption struct {
	ContractID string
	PolicyIDs  []string
	Reason     string
	// ReviewBy is the last day in force. The zero time never lapses.
	ReviewBy time.Time
	Position report.Position
}

// ControlTable registers a CONTROL dataset.
type ControlTable struct {
	Location       contract.Location
	Owner          string
	RequiredFields []string
	// ReviewBy is the last day in force. The zero time never lapses.
	ReviewBy time.Time
	Position report.Position
}

// Type implements a policy type. An error means that it could not answer, which fails the contract.
// It may be called from several goroutines at once.
type Type func(Subject) ([]Violation, error)

// Subject is what a Type judges.
type Subject struct {
	Contract *contract.Contract
	Rule     *Rule
	Policy   *Policy
	Today    time.Time
}

// Violation is one breach of a rule.
type Violation struct {
	// Dataset is nil if the contract as a whole is at fault.
	Dataset *contract.Dataset
	// Fields lists the paths of the offending fields, if any.
	Fields []string
	// Position defaults to that of the dataset, or of the contract.
	Position report.Position
	// Message continues the sentence "organizational policy 'ID' ...".
	Message     string
	Remediation string
}

// Datasets returns the contract's datasets that the rule's scope and when select, inputs first.
func (s Subject) Datasets() []*contract.Dataset {
	return slices.DeleteFunc(s.Contract.Datasets(), func(d *contract.Dataset) bool {
		outOfScope := (s.Rule.Scope == "inputs" && d.Output) || (s.Rule.Scope == "outputs" && !d.Output)
		return outOfScope || s.Rule.WhenTag != "" && !hasTag(d.Fields, s.Rule.WhenTag)
	})
}

func hasTag(fields []*contract.Field, tag string) bool {
	return slices.ContainsFunc(fields, func(f *contract.Field) bool {
		return slices.Contains(f.SensitivityTags, tag) || hasTag(f.Properties, tag)
	})
}

// lapsed reports whether reviewBy is before today's date, in today's own time zone.
func lapsed(reviewBy, today time.Time) bool {
	year, month, day := today.Date()
	return !reviewBy.IsZero() && reviewBy.Before(time.Date(year, month, day, 0, 0, 0, 0, time.UTC))
}
