package importers

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/invaract/invaract-lint/contract"
	"github.com/invaract/invaract-lint/internal/formats/odcs"
	"github.com/invaract/invaract-lint/internal/formats/yamldoc"
	"github.com/invaract/invaract-lint/report"
)

func (im *importer) odcs(reader *yamldoc.Reader, root *node) []*table {
	converted, omissions := odcs.Convert(reader, root)
	im.fromODCS = converted
	// faults holds the first error of each object, under a path such as schema[2].
	faults := map[string]error{}
	for i, f := range reader.Findings {
		if f.Severity != report.Error {
			im.warn("", "line %d: %s", f.Line, f.Message)
			continue
		}
		fault := fmt.Errorf("line %d: %s", f.Line, f.Message)
		object, _, _ := strings.Cut(reader.CauseOf(i).Path, ".")
		if im.apart && strings.HasPrefix(object, "schema[") && object != reader.CauseOf(i).Path {
			faults[object] = cmp.Or(faults[object], fault)
		} else {
			im.fail("%w", fault)
		}
	}
	if converted.Get("outputs") == nil {
		im.fail("the ODCS contract has no schema, and a contract in Invaract's format needs a dataset. It can be linted as it is")
	}
	if im.err != nil {
		return nil
	}
	for _, what := range omissions.Phrases() {
		im.warn("", "dropped %s", what)
	}
	if id := converted.Get("id").String(); id != IDOf(id) && !im.apart {
		im.warn("", "the id '%s' became '%s', since Invaract's ids start with a letter", id, IDOf(id))
		converted.Set("id", yamldoc.NewText(IDOf(id)))
	}
	servers := odcs.Servers(root)
	onFiles := len(servers) > 0 && servers[0]["location"]+servers[0]["path"] != ""
	var tables []*table
	objects := root.Get("schema").Children
	for i := range objects {
		t := odcsTable(&objects[i], &converted.Get("outputs").Children[i], onFiles)
		t.err = faults[fmt.Sprintf("schema[%d]", i)]
		tables = append(tables, t)
	}
	return tables
}

// odcsTable takes the name and the folder out of the location that an object's dataset was given.
func odcsTable(object, dataset *node, onFiles bool) *table {
	t := &table{name: object.Get("name").String(), fromODCS: dataset}
	physicalName := cmp.Or(object.Get("physicalName").String(), t.name)
	location := dataset.Get("location").String()
	t.path = strings.Split(physicalName, ".")
	_, isRef := contract.Location(location).Ref()
	if !onFiles && contract.Location(location).IsTable() {
		t.path = strings.Split(location, ".")
	} else if !isRef && (onFiles || location != physicalName) {
		t.folder = location
	}
	t.alias(t.name)
	return t
}

// odcsContract gives one table what the whole ODCS contract says of all.
// A job with its inputs and rules is about the outputs together, so it is left out.
func (im *importer) odcsContract(t *table, id string) *node {
	extensions := im.fromODCS.Get("extensions")
	if extensions.Get("invaractLint") != nil {
		im.warn("", "dropped the custom property invaractLint, which is about all the tables together")
	}
	return newContract(id).
		Set("version", im.fromODCS.Get("version")).
		Set("status", im.fromODCS.Get("status")).
		Set("extensions", without(extensions, "invaractLint")).
		Set("outputs", yamldoc.NewList(without(t.fromODCS, "derivedFrom")))
}

// without copies a map, less one key. It returns nil if nothing is left.
func without(entries *node, key string) *node {
	if entries == nil {
		return nil
	}
	rest := *entries
	rest.Children = slices.DeleteFunc(slices.Clone(rest.Children), func(child node) bool { return child.Key == key })
	if len(rest.Children) == 0 {
		return nil
	}
	return &rest
}
