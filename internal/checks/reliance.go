package checks

import (
	"fmt"
	"slices"
	"strings"

	"github.com/invaract/invaract-lint/contract"
	"github.com/invaract/invaract-lint/internal/repo/graph"
	"github.com/invaract/invaract-lint/internal/values"
	"github.com/invaract/invaract-lint/report"
)

// reliance checks each input against the contracts that produce it.
var reliance = &Check{
	Name:  "reliance",
	Scope: EachNeighbour,
	Codes: []report.Code{report.RoleConflict, report.InputNotPromised},
	Run:   checkReliance,
}

// maxProducers bounds how many producers an input is compared with. That a location has several is a finding of its own.
const maxProducers = 8

func checkReliance(p *Pass) {
	for _, dataset := range p.Contract().Inputs {
		input := graph.Declaration{Unit: p.Unit, Dataset: dataset}
		suppliers := p.Graph.Suppliers(input)
		if checkAbandoned(p, input, suppliers) {
			continue
		}
		producers := producersToCompare(p, input, suppliers)
		if producers == nil {
			continue
		}
		// What the plan is known to use comes first, since only that can be an error.
		isSaid := checkUses(p, input, producers, suppliers)
		for _, producer := range producers {
			s := supply{input: input, producer: producer}
			p.Report(s.compareRoles()...)
			p.Report(s.compareFormats(earlierOutput(p, producer))...)
			p.Report(s.compareServiceLevels()...)
			for _, f := range s.compare("", dataset.Fields, producer.Dataset.Fields) {
				if !isSaid[strings.ToLower(f.Field)] {
					p.Report(f)
				}
			}
		}
	}
}

func producersToCompare(p *Pass, input graph.Declaration, suppliers []graph.Declaration) []graph.Declaration {
	var selected, others []graph.Declaration
	for _, producer := range suppliers {
		// Beyond the limit only a conflict of roles counts, and only a SOURCE can have one.
		if len(selected) == maxProducers && input.Dataset.Type != contract.Source {
			break
		}
		switch {
		case isSameContract(producer.Unit, p.Unit):
		case p.IsSelected(producer.Unit):
			selected = append(selected, producer)
		case p.IsSelected(p.Unit):
			others = append(others, producer)
		}
	}
	// The selected ones come first, so that the limit never hides what a commit has changed.
	producers := append(selected, others...)
	limit := min(len(producers), maxProducers)
	// An error must not depend on its producer's place in the list.
	conflicts := func(producer graph.Declaration) bool { return supply{input, producer}.rolesConflict() }
	if at := slices.IndexFunc(producers[limit:], conflicts); at >= 0 {
		return append(producers[:limit], producers[limit+at])
	}
	return producers[:limit]
}

// supply is an input, and an output that it reads.
type supply struct{ input, producer graph.Declaration }

// rolesConflict is false between two repositories, since the data of one is a SOURCE to the other.
func (s supply) rolesConflict() bool {
	isOneRepository := s.input.Unit.View() == s.producer.Unit.View()
	return isOneRepository && s.input.Dataset.Type == contract.Source && s.producer.Dataset.Type == contract.DataAsset
}

func (s supply) compareRoles() []report.Finding {
	if !s.rolesConflict() {
		return nil
	}
	input := s.input.Dataset
	const message = "input '%s' is declared SOURCE, but contract '%s' produces '%s' as a DATA_ASSET"
	f := report.RoleConflict.At(input.PositionOf("type"), message, input.Name, s.producer.Unit.ID(), input.Location)
	return []report.Finding{f.On(input.Name, "").Fix("Declare the input as a DATA_ASSET. SOURCE is for data that no contract here produces.")}
}

// compareFormats lets a producer be silent on its format, unless its earlier version was not.
func (s supply) compareFormats(earlier graph.Declaration) []report.Finding {
	input := s.input.Dataset
	theirs := s.producer.Dataset.Format
	isDropped := theirs == "" && earlier.Dataset != nil && earlier.Dataset.Format == input.Format
	// A table is read by its name, whatever its files are.
	isOther := theirs != "" && theirs != input.Format && theirs != "table" && theirs != "hive"
	if input.Format == "" || input.Format == "table" || !isDropped && !isOther {
		return nil
	}
	gap := "the format being " + input.Format
	if isOther {
		gap += " (it is " + theirs + ")"
	}
	return []report.Finding{s.notPromised(input.PositionOf("format"), "", gap)}
}

func (s supply) compareServiceLevels() (findings []report.Finding) {
	for _, needed := range s.input.Dataset.ServiceLevels {
		if !s.producer.Dataset.Promises(needed) {
			findings = append(findings, s.notPromised(needed.Position, "", needed.String()))
		}
	}
	return findings
}

func (s supply) notPromised(position report.Position, field, gap string) report.Finding {
	const message = "input '%s' relies on %s, which contract '%s' does not promise"
	f := report.InputNotPromised.At(position, message, s.input.Dataset.Name, gap, s.producer.Unit.ID())
	return f.On(s.input.Dataset.Name, field).Fix("Rely on less here, or have %s promise it.", s.producer.Unit.Shown)
}

// compare checks the fields that the input wants below a parent against those that the producer promises there.
func (s supply) compare(parent string, wanted, promised []*contract.Field) (findings []report.Finding) {
	byName := make(map[string]*contract.Field, len(promised))
	for _, field := range promised {
		byName[strings.ToLower(field.Name)] = field
	}
	for _, field := range wanted {
		path := contract.FieldPath(parent, field.Name)
		theirs := byName[strings.ToLower(field.Name)]
		if gaps := unpromised(field, theirs); gaps != nil {
			findings = append(findings, s.notPromised(field.Position, path, "field '"+path+"' "+strings.Join(gaps, " and ")))
		}
		if theirs != nil && len(field.Properties) > 0 {
			findings = append(findings, s.compare(path, field.Properties, theirs.Members())...)
		}
	}
	return findings
}

// isTypePromised lets a producer's number of any width have the width that the reader expects.
func isTypePromised(field, theirs *contract.Field) bool {
	offered := theirs.ResolvedType()
	if theirs.AnyWidth {
		offered = values.WithWidthsOf(offered, field.DeclaredType())
	}
	return values.Fits(field, offered)
}

// unpromised words what a field expects beyond the producer's, which may be nil.
func unpromised(field, theirs *contract.Field) (gaps []string) {
	if field.Required && (theirs == nil || !theirs.Required) {
		gaps = append(gaps, "being present")
	}
	if theirs == nil {
		return gaps
	}
	if !isTypePromised(field, theirs) {
		gaps = append(gaps, fmt.Sprintf("being a %s (it is a %s)", field.Type, theirs.Type))
	}
	if !field.Nullable && theirs.Nullable {
		gaps = append(gaps, "never being NULL")
	}
	for _, constraint := range field.Constraints {
		if !theirs.Promises(constraint) {
			gaps = append(gaps, "meeting "+constraint.String())
		}
	}
	return gaps
}
