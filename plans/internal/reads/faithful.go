package reads

import (
	"slices"
	"strings"

	"github.com/invaract/invaract-lint/contract"
	"github.com/invaract/invaract-lint/plans/internal/ir"
)

// Fidelity says how far a declaration holds for a column.
type Fidelity struct {
	// Field is the one that the column holds, if at least its 'nullable' may be assumed.
	Field *contract.Field
	// Doubt says why the field's constraints may not be assumed. It is empty if they may, or if nothing is declared.
	Doubt string
	// Inferred is set if Spark takes the column's type from the data, and may find another than the plan has.
	Inferred bool
}

// IsFaithful reports whether all that the field declares holds for the column.
func (f Fidelity) IsFaithful() bool { return f.Field != nil && f.Doubt == "" }

// Fidelity returns what may be assumed of one of the read's columns.
func (r *Read) Fidelity(c *ir.Column) Fidelity {
	f, doubt := r.fieldOf(c)
	result := Fidelity{Field: f, Doubt: doubt}
	guess := r.guessAt(c, f)
	result.Inferred = guess != sameType
	if f == nil {
		return result
	}
	for _, d := range r.departures {
		if d.touches(c.Type) && !d.keepsNulls {
			return Fidelity{Doubt: d.reason, Inferred: result.Inferred}
		} else if d.touches(c.Type) {
			result.Doubt = d.reason
		}
	}
	if guess == otherValue {
		result.Doubt = InferredDoubt
	}
	return result
}

// fieldOf returns the field that the reader puts into the column, or else why there is none.
func (r *Read) fieldOf(c *ir.Column) (_ *contract.Field, doubt string) {
	f := r.named(c)
	if r.byPosition != nil && !r.discovered[f] {
		filled := r.byPosition[c]
		if f != nil && f != filled && !f.Partitioned {
			return nil, "CSV is read by position, and the job's schema has it in another place than the contract"
		}
		if f == nil {
			f = filled
		}
	}
	switch {
	case f == nil:
		return nil, ""
	case r.isRecord(c) || r.isPayload(c) && len(r.fieldsInPayload()) > 0:
		return nil, "the reader fills it with whole records"
	case f.Partitioned && r.isFiles() && !r.discovered[f]:
		return nil, "Spark does not see its partition folders from the path that is read; set basePath, without recursiveFileLookup"
	case !f.DeclaredType().Accepts(c.Type):
		return nil, "it is declared " + f.Type + " and read as " + c.Type.String()
	case r.node.GivenSchema && r.isText() && mayExceedItsType(f):
		return nil, "it may have any width, and a number that the reader's schema does not hold is read as NULL"
	case r.mindsCase() && r.byPosition[c] == nil && (f.Name != c.Name || !sameSpelling(f.ResolvedType(), c.Type)):
		return nil, "it is read in another letter case than it is declared, which gives NULL here"
	}
	if doubt := r.patternDoubt(f); doubt != "" {
		return nil, doubt
	}
	return f, ""
}

// longRange is what a field must promise to fit a long.
var longRange = contract.Constraint{
	Kind: contract.Range,
	Min:  &contract.Bound{Value: "-9223372036854775808"},
	Max:  &contract.Bound{Value: "9223372036854775807"},
}

// mayExceedItsType reports whether a field of any width, or a member, may have a value that its declared type does not hold.
func mayExceedItsType(f *contract.Field) bool {
	t := f.DeclaredType()
	fits := !f.AnyWidth || t.Name == "double" || t.Name == "long" && f.Promises(longRange)
	return !fits || slices.ContainsFunc(f.Properties, mayExceedItsType)
}

// caseBlindFormats find a column in any letter case, unless the session says otherwise.
var caseBlindFormats = []string{"parquet", "orc", "avro", "csv", "delta", "iceberg", "hudi", "jdbc", "table", ""}

func (r *Read) mindsCase() bool {
	return strings.EqualFold(r.settings[caseSensitive], "true") || !slices.Contains(caseBlindFormats, r.format)
}

// sameSpelling reports whether each member that both types have is spelled alike in them.
func sameSpelling(declared, actual contract.Type) bool {
	return everyPair(declared, actual, func(want, have contract.Member) bool { return want.Name == have.Name })
}

// everyPair tests the members that two types have in common, at any depth.
func everyPair(declared, actual contract.Type, test func(want, have contract.Member) bool) bool {
	members := declared.Nested()
	for _, have := range actual.Nested() {
		at := ir.MemberIndex(members, have.Name)
		if at >= 0 && (!test(members[at], have) || !everyPair(members[at].Type, have.Type, test)) {
			return false
		}
	}
	return true
}

// schemaDepartures finds a value that a JSON or XML parser cannot convert, after which it may give up the whole record.
func (r *Read) schemaDepartures() []departure {
	if r.format != "json" && r.format != "xml" {
		return nil
	}
	parses := func(want, have contract.Member) bool {
		return have.Type.Name == "string" || want.Type.Name == have.Type.Name && (want.Type.IsContainer() || want.Type.Accepts(have.Type))
	}
	for _, c := range r.node.Columns {
		f := r.named(c)
		if f == nil {
			continue
		}
		want := contract.Member{Type: f.ResolvedType()}
		if !parses(want, contract.Member{Type: c.Type}) || !everyPair(want.Type, c.Type, parses) {
			return []departure{{inColumn, "'" + c.Name + "' is read with another type than it is declared, which can spoil the whole record"}}
		}
	}
	return nil
}
