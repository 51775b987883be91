package checks

import (
	"slices"
	"strings"

	"github.com/invaract/invaract-lint/contract"
	"github.com/invaract/invaract-lint/internal/repo/graph"
	"github.com/invaract/invaract-lint/internal/values"
)

// offer is what a dataset holds, by its contract and by its job's plan. It goes by dotted paths in lower case.
type offer struct {
	fields map[string]offered
	// stored lists the columns in the order of the files, which do not hold the partitions.
	stored []string
}

// offered is a field or a member of an offer. The zero value stands for one that is not declared.
type offered struct {
	contract.Type
	isDeclared, anyWidth bool
	// isUnwritten is set if the job gives it no value, and isAbsent if the data then has no such column.
	isUnwritten, isAbsent bool
}

func newOffer(d *contract.Dataset, job graph.Job) *offer {
	o := &offer{fields: make(map[string]offered, len(d.Fields))}
	for _, f := range d.Fields {
		o.add("", f.Name, f.ResolvedType())
		if !f.Partitioned {
			o.stored = append(o.stored, f.Name)
		}
	}
	for path, f := range d.AllFields() {
		if f.AnyWidth {
			key := strings.ToLower(path)
			field := o.fields[key]
			field.anyWidth = true
			o.fields[key] = field
		}
	}
	for _, unwritten := range job.Unwritten {
		if unwritten.Output != d {
			continue
		}
		key := strings.ToLower(unwritten.Field)
		field := o.fields[key]
		field.isUnwritten = true
		field.isAbsent = unwritten.Absent
		o.fields[key] = field
	}
	return o
}

func (o *offer) add(parent, name string, t contract.Type) {
	path := contract.FieldPath(parent, strings.ToLower(name))
	o.fields[path] = offered{Type: t, isDeclared: true}
	for _, m := range t.Nested() {
		o.add(path, m.Name, m.Type)
	}
}

// at takes a bare struct, array or map to hold any member, of a type that is not known.
func (o *offer) at(path []string) offered {
	var (
		dotted string
		found  offered
	)
	for _, name := range path {
		if found.IsContainer() && found.Nested() == nil {
			found.Type = contract.Type{}
			return found
		}
		dotted = contract.FieldPath(dotted, strings.ToLower(name))
		found = o.fields[dotted]
	}
	return found
}

// storedAt returns the column at a position of a line, from 1, or "" if there is none.
func (o *offer) storedAt(position int) string {
	if position < 1 || position > len(o.stored) {
		return ""
	}
	return o.stored[position-1]
}

// hasInPlace reports whether a need that is read by position finds the field of its name there.
func (o *offer) hasInPlace(n need) bool { return strings.EqualFold(o.storedAt(n.position), n.path[0]) }

func (f offered) isWritten() bool { return f.isDeclared && !f.isUnwritten }

// hasType does not look at members, each of which is a need of its own.
func (f offered) hasType(t contract.Type) bool {
	ours := withoutMembers(f.Type)
	theirs := withoutMembers(t)
	if f.anyWidth {
		ours = values.WithWidthsOf(ours, theirs)
	}
	return ours.Name == "" || theirs.Name == "" || ours.Accepts(theirs) || theirs.Accepts(ours)
}

// agreesWith reports whether one column can have the types of both fields.
func (f offered) agreesWith(other offered) bool {
	return f.hasType(other.Type) || other.hasType(f.Type)
}

func withoutMembers(t contract.Type) contract.Type {
	t.Members = nil
	t.Elements = slices.Clone(t.Elements)
	for i, element := range t.Elements {
		t.Elements[i] = withoutMembers(element)
	}
	return t
}
