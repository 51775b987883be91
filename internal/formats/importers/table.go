package importers

import (
	"cmp"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/invaract/invaract-lint/contract"
	"github.com/invaract/invaract-lint/internal/formats/yamldoc"
)

var notInID = regexp.MustCompile(`[^A-Za-z0-9_.-]+`)

// IDOf returns the id of a contract that is named after a table or a job.
func IDOf(name string) string {
	id := strings.Trim(notInID.ReplaceAllString(name, "_"), "_")
	if id == "" || id[0] < 'A' {
		return strings.TrimSuffix("contract_"+id, "_")
	}
	return id
}

// table and field are what every format is read into.
type table struct {
	name, location, format, description string
	fields                              []*field
	partitions                          []string
	// path holds the parts of the name as the file gives them. There is at least one.
	path    []string
	aliases []string
	folder  string
	csv     *node
	// fromODCS is the finished dataset, which stands in place of the fields.
	fromODCS *node
	// err and counted are the importer's error and count of fields, where tables stand apart.
	err     error
	counted int
}

type field struct {
	name, dataType, description string
	required, notNull           bool
	primaryKey, unique          bool
	constraints                 []*node
	members                     []*field
	// ofType holds the constraints that a column's type gave it, before any CHECK added to them.
	ofType []*node
	// ownType is the script's own type that the column has, or nil.
	ownType *field
}

// hasChecks reports whether a CHECK has added to the constraints of a column's type.
func (f *field) hasChecks() bool {
	hasSameBounds := func(a, b *node) bool { return len(a.Children) == len(b.Children) }
	return !slices.EqualFunc(f.constraints, f.ofType, hasSameBounds)
}

func (f *field) constrain(kind, key string, value *node) {
	for _, c := range f.constraints {
		if c.Get("type").Text == kind && (kind == "range" || kind == "length") && c.Get(key) == nil && c.Get(key[:2]) == nil && c.Get(key[:2]+"e") == nil {
			c.Set(key, value)
			return
		}
	}
	f.constraints = append(f.constraints, yamldoc.NewMap().Set("type", yamldoc.NewText(kind)).Set(key, value))
}

func (f *field) limitLength(most int) {
	f.constrain("length", "max", yamldoc.NewPlain(strconv.Itoa(most)))
}

// field returns nil if there is none. It is safe on nil.
func (t *table) field(name string) *field {
	if t == nil {
		return nil
	}
	if at := t.indexOf(name); at >= 0 {
		return t.fields[at]
	}
	return nil
}

func (t *table) indexOf(name string) int {
	return slices.IndexFunc(t.fields, func(f *field) bool { return strings.EqualFold(f.name, name) })
}

// wholeType spells out the field's type with its members, for places where they cannot stand as properties.
func (f *field) wholeType() string { return f.asContractField().ResolvedType().String() }

func (f *field) asContractField() *contract.Field {
	converted := &contract.Field{Name: f.name, Type: f.dataType}
	for _, member := range f.members {
		converted.Properties = append(converted.Properties, member.asContractField())
	}
	return converted
}

// contain makes f an array or map of the element. Members stay members, however deep the containers go.
func (im *importer) contain(f *field, where, opening string, element *field) {
	f.dataType, f.members = opening+element.dataType+">", element.members
	// A contract takes properties to belong to the outermost container's elements, unless the type says where they are.
	if element.members != nil && element.dataType != "struct" {
		f.dataType = opening + element.wholeType() + ">"
	}
	if f.dataType == "array<struct>" {
		f.dataType = "array"
	}
	if element.constraints != nil {
		im.warn(where, "dropped the constraints on its elements")
	}
}

// stem is the file's name up to its first dot.
func (im *importer) stem() string {
	stem, _, _ := strings.Cut(filepath.Base(im.file), ".")
	return stem
}

// onlyTable completes the table of a file that can hold just one. The file's name stands in for the table's.
func (im *importer) onlyTable(t *table) []*table {
	t.name = cmp.Or(t.name, im.stem())
	t.path = []string{t.name}
	t.alias(im.stem())
	t.alias(strings.TrimSuffix(filepath.Base(im.file), filepath.Ext(im.file)))
	return []*table{t}
}

func (t *table) alias(name string) {
	if name != "" && name != t.ownName() && !slices.Contains(t.aliases, name) {
		t.aliases = append(t.aliases, name)
	}
}

// ownName is the table's name without its schema.
func (t *table) ownName() string { return t.path[len(t.path)-1] }

func (t *table) fullName() string { return strings.Join(t.path, ".") }

func (im *importer) contractOf(tables []*table) *node {
	var outputs *node
	for _, t := range tables {
		outputs = outputs.Append(im.dataset(t, cmp.Or(t.name, im.stem())))
	}
	name := im.stem()
	if len(tables) == 1 {
		name = cmp.Or(tables[0].name, name)
	}
	return newContract(IDOf(name)).Set("outputs", outputs)
}

func newContract(id string) *node {
	return yamldoc.NewMap().Set("id", yamldoc.NewText(id)).Set("version", yamldoc.NewText("1.0.0"))
}

func (im *importer) dataset(t *table, name string) *node {
	if len(t.fields) == 0 {
		im.fail("'%s' has no fields", name)
	}
	if t.location == "" {
		im.warnOfLocation(name, "the schema names no location, so write the real one in place of ref://%s", IDOf(name))
	}
	return yamldoc.NewMap().
		Set("name", yamldoc.NewText(name)).
		Set("description", yamldoc.NewText(t.description)).
		Set("location", yamldoc.NewText(cmp.Or(t.location, "ref://"+IDOf(name)))).
		Set("format", yamldoc.NewText(t.format)).
		Set("csv", t.csv).
		Set("schema", yamldoc.NewMap().Set("fields", fieldNodes(t.fields, t.partitions)))
}

func fieldNodes(fields []*field, partitions []string) (list *node) {
	for _, f := range fields {
		n := yamldoc.NewMap().Set("name", yamldoc.NewText(f.name)).Set("type", yamldoc.NewText(f.dataType))
		set := func(key string, applies bool, value any) {
			if applies {
				n.Set(key, yamldoc.NewPlain(fmt.Sprint(value)))
			}
		}
		// A field that is required and nullable earns a warning, so only one that is never NULL is required.
		set("required", f.required && f.notNull, true)
		set("nullable", f.required && f.notNull, false)
		set("primaryKey", f.primaryKey, true)
		set("unique", f.unique, true)
		position := slices.IndexFunc(partitions, func(key string) bool { return strings.EqualFold(key, f.name) })
		set("partitioned", position >= 0, true)
		set("partitionKeyPosition", position >= 0 && len(partitions) > 1, position+1)
		n.Set("description", yamldoc.NewText(strings.TrimSpace(f.description))).Set("constraints", yamldoc.NewList(f.constraints...)).Set("properties", fieldNodes(f.members, nil))
		list = list.Append(n)
	}
	return list
}

func textList(texts []string) (list *node) {
	for _, text := range texts {
		list = list.Append(yamldoc.NewText(text))
	}
	return list
}
