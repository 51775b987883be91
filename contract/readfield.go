package contract

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/invaract/invaract-lint/internal/formats/yamldoc"
	"github.com/invaract/invaract-lint/internal/suggest"
	"github.com/invaract/invaract-lint/report"
)

var fieldKeys = []string{
	"name", "type", "required", "nullable", "properties", "sensitivityTags", "constraints",
	"partitioned", "partitionKeyPosition", "description", "primaryKey", "unique", "leftToData",
	"anyWidth", "dateFormat",
}

func (r reader) fields(list *yamldoc.Node, topLevel bool) []*Field {
	if !r.Is(list, yamldoc.List) {
		return nil
	}
	storage := make([]Field, len(list.Children))
	index := fieldIndex{fields: make([]*Field, 0, len(storage))}
	for i := range list.Children {
		n, f := &list.Children[i], &storage[i]
		if !r.Is(n, yamldoc.Map) {
			continue
		}
		r.field(f, n, topLevel)
		if first := index.find(f.Name); first != nil && f.Name != "" {
			r.Fail(n.Get("name"), fmt.Sprintf("the field '%s' is repeated; it first stands on line %d", f.Name, first.Position.Line), "Rename or remove one of the two.")
		}
		index.add(f)
	}
	// Constraints come second, since one may name a later sibling.
	for i := range list.Children {
		if constraints := list.Children[i].Entry("constraints"); constraints != nil {
			siblings := &index
			if !topLevel {
				siblings = nil
			}
			r.constraints(&storage[i], constraints, siblings)
		}
	}
	return index.fields
}

// fieldValues holds what a field's keys stand for. Each is nil if it is absent or null, but properties only if it is absent.
type fieldValues struct {
	required, nullable, primaryKey, unique, anyWidth *yamldoc.Node
	partitioned, partitionKeyPosition                *yamldoc.Node
	properties, sensitivityTags                      *yamldoc.Node
	description, dateFormat, leftToData              *yamldoc.Node
	hasOtherKeys                                     bool
}

// fieldValuesOf goes over a field's keys once. To search them for each of the many that it lacks would take much of a check's time.
func fieldValuesOf(field *yamldoc.Node) (v fieldValues) {
	for n := range field.All {
		value := n
		if n.Kind == yamldoc.Null {
			value = nil
		}
		switch n.Key {
		case "name", "type", "constraints":
		case "required":
			v.required = value
		case "nullable":
			v.nullable = value
		case "primaryKey":
			v.primaryKey = value
		case "unique":
			v.unique = value
		case "anyWidth":
			v.anyWidth = value
		case "partitioned":
			v.partitioned = value
		case "partitionKeyPosition":
			v.partitionKeyPosition = value
		case "properties":
			v.properties = n
		case "sensitivityTags":
			v.sensitivityTags = value
		case "description":
			v.description = value
		case "dateFormat":
			v.dateFormat = value
		case "leftToData":
			v.leftToData = value
		default:
			v.hasOtherKeys = true
		}
	}
	return v
}

func (r reader) field(f *Field, n *yamldoc.Node, topLevel bool) {
	f.Name = r.NeedText(n, "name")
	f.Type = r.NeedText(n, "type")
	f.Position = r.At(n)
	isKeyword := slices.Contains(typeKeywords, f.Type)
	if !isKeyword && r.refuseSplitType(f, n) {
		return
	}
	v := fieldValuesOf(n)
	if v.hasOtherKeys {
		r.WarnUnknownKeys(n, fieldKeys, odcsKeys...)
	}
	r.presence(f, &v)
	f.PrimaryKey = r.Flag(v.primaryKey)
	f.Unique = r.Flag(v.unique)
	// Nothing is checked against a description, so one that is not text is left out without a finding.
	details := FieldDetails{Description: v.description.String()}
	if v.leftToData != nil {
		details.LeftToData = r.leftToData(v.leftToData)
	}
	if v.properties != nil {
		f.Properties = r.fields(v.properties, false)
	}
	for _, tag := range r.Strings(v.sensitivityTags) {
		if !slices.Contains(f.SensitivityTags, tag) {
			f.SensitivityTags = append(f.SensitivityTags, tag)
		}
	}
	if !isKeyword && len(f.Properties) == 0 && strings.TrimSpace(f.Type) != "" {
		r.checkType(n.Get("type"))
	}
	r.partitioning(f, &v, topLevel)
	f.AnyWidth = r.Flag(v.anyWidth)
	if v.dateFormat != nil {
		details.DateFormat = r.dateFormat(f, v.dateFormat)
	}
	f.SetDetails(details)
}

// presence reads whether the column must exist, and whether it may be NULL.
func (r reader) presence(f *Field, v *fieldValues) {
	f.Required = r.Flag(v.required)
	nullable, declared := r.Bool(v.nullable)
	f.Nullable = !f.Required
	if declared {
		f.Nullable = nullable
	}
	if nullable && f.Required {
		r.Add(report.RequiredButNullable, v.nullable, fmt.Sprintf("'%s' is required, yet may be NULL", f.Name),
			"Remove 'nullable: true' if it is never NULL. Otherwise the column must exist and may hold NULLs.")
	}
}

func (r reader) dateFormat(f *Field, n *yamldoc.Node) string {
	format := r.Text(n)
	r.checkDatePattern(n)
	if !slices.Contains(timeTypes, f.DeclaredType().Name) {
		r.Add(report.IneffectiveSetting, n, "the field is no date or timestamp", "Change its type, or remove the format.")
	}
	return format
}

// refuseSplitType catches {type: decimal(10,2)}, which YAML cuts at the comma.
func (r reader) refuseSplitType(f *Field, n *yamldoc.Node) bool {
	unclosed := func(text string) int {
		return strings.Count(text, "(") + strings.Count(text, "<") - strings.Count(text, ")") - strings.Count(text, ">")
	}
	if unclosed(f.Type) <= 0 {
		return false
	}
	whole := f.Type
	after := slices.IndexFunc(n.Children, func(child yamldoc.Node) bool { return child.Key == "type" }) + 1
	for _, next := range n.Children[after:] {
		whole += "," + next.Key
		if next.Kind != yamldoc.Null {
			whole += ":" + next.Text
		}
		if unclosed(whole) == 0 {
			r.Fail(n.Get("type"), fmt.Sprintf("inside { }, YAML splits the type at its comma, leaving '%s'", f.Type), fmt.Sprintf("Quote it: %q.", whole))
			return true
		}
	}
	return false
}

func (r reader) checkType(n *yamldoc.Node) {
	t, err := ParseType(n.Text)
	if err != nil {
		r.Add(report.UnknownFieldType, n, fmt.Sprintf("'%s' is not a valid type: %v", n.Text, err), "Write a type such as long, decimal(9,2) or array<string>.")
		return
	}
	if unknown := unknownKeyword(t); unknown != "" {
		fix := suggest.Fix(unknown, typeKeywords)
		if strings.Contains(unknown, "char") || unknown == "text" {
			fix = "Use string, with a length constraint if it needs one."
		}
		r.Add(report.UnknownFieldType, n, fmt.Sprintf("'%s' is not a known type", unknown), fix)
		return
	}
	keyword, _, _ := strings.Cut(strings.ToLower(n.Text), "(")
	if _, isAlias := typeAliases[strings.TrimSpace(keyword)]; isAlias {
		r.Add(report.TypeAlias, n, fmt.Sprintf("'%s' is read as %s, but Invaract does not know that spelling", n.Text, t), fmt.Sprintf("Write %s.", t))
	}
}

func unknownKeyword(t Type) string {
	keyword := t.Name
	if end := strings.IndexAny(keyword, "( "); end >= 0 {
		keyword = keyword[:end]
	}
	if !slices.Contains(typeKeywords, keyword) {
		return keyword
	}
	inner := slices.Clone(t.Elements)
	for _, m := range t.Members {
		inner = append(inner, m.Type)
	}
	for _, each := range inner {
		if unknown := unknownKeyword(each); unknown != "" {
			return unknown
		}
	}
	return ""
}

func (r reader) partitioning(f *Field, v *fieldValues, topLevel bool) {
	key := v.partitioned
	f.Partitioned = r.Flag(key)
	switch {
	case f.Partitioned && !topLevel:
		r.Fail(key, "a nested field cannot be a partition key", "Partition by a top-level field.")
	case f.Partitioned && f.ResolvedType().IsContainer():
		r.Fail(key, "an array, map or struct cannot be a partition key", "Partition by a field of a simple type.")
	}
	position := v.partitionKeyPosition
	if position == nil {
		return
	}
	const unset = -1
	switch value := position.Integer(); {
	case value == nil || !value.IsInt64() || value.Int64() > math.MaxInt32 || value.Int64() < math.MinInt32:
		r.FailFor(yamldoc.WrongType, position, "expected an unquoted whole number, found "+yamldoc.Describe(position),
			"Write 1 for the first key, 2 for the second.")
	case value.Int64() == unset:
	case !f.Partitioned:
		r.Add(report.IneffectiveSetting, position, "the field is not a partition key", "Add 'partitioned: true', or remove the position.")
	case value.Int64() < 1:
		r.Fail(position, "positions start at 1", "Write 1 for the first key, 2 for the second.")
	default:
		f.PartitionKeyPosition = int32(value.Int64())
	}
}
