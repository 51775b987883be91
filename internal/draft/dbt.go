package draft

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/invaract/invaract-lint/contract"
	"github.com/invaract/invaract-lint/internal/dbtparts"
	"github.com/invaract/invaract-lint/internal/fieldlist"
	"github.com/invaract/invaract-lint/internal/formats/importers"
	"github.com/invaract/invaract-lint/internal/formats/sqltypes"
	"github.com/invaract/invaract-lint/internal/formats/yamldoc"
	"github.com/invaract/invaract-lint/internal/repo/source"
)

// model is what a dbt project says of one of its models.
type model struct {
	*dbtNode
	// project is the name of the project's folder.
	project string
	owner   string
	// inlined holds the ephemeral models that are a part of it.
	inlined []*dbtNode
}

// addModels takes those of a project's models that stand at or below a path. The whole project also has those of its packages.
func (d *drafter) addModels(project string, within source.File) error {
	given := d.Settings
	settings := contract.Job{Dbt: d.fromOut(project), Args: given.Args, Env: given.Env, Conf: given.Conf, Params: given.Params}
	settings.Schema = cmp.Or(given.Schema, d.usualSchema(project))
	shown := d.view.Files.Named(project).Shown
	d.listener.Step("Parsing the dbt project " + shown)
	text, result, err := d.spark.Manifest(d.task(nil, settings))
	if err != nil {
		return err
	}
	if len(text) == 0 {
		j := &job{file: project, shown: shown}
		d.jobs = append(d.jobs, j)
		d.end(j, *failureOf(result))
		return nil
	}
	m, err := parseManifest(text)
	if err != nil {
		return err
	}
	d.addSourcesOf(m, shown)
	d.addBuilt(m, project, within, settings)
	return nil
}

func (d *drafter) addBuilt(m *manifest, project string, within source.File, settings contract.Job) {
	shown := d.view.Files.Named(project).Shown
	built := m.built()
	namesakes := map[string]int{}
	for _, n := range built {
		namesakes[n.versionedName()]++
	}
	isWhole := within.Name == project || path.Base(within.Name) == dbtparts.ProjectFile
	for _, n := range built {
		j := &job{file: path.Join(project, n.File), isNamed: true, settings: settings, model: &model{n, project, m.ownerOf(n), m.ephemeralParents(n)}}
		j.shown = path.Join(shown, n.File)
		if n.Package != m.Metadata.ProjectName {
			j.file = path.Join(project, n.Package, n.File)
			j.shown = n.Package + "." + n.versionedName()
		}
		j.settings.Model = n.versionedName()
		if namesakes[j.settings.Model] > 1 {
			j.settings.Model = n.Package + "." + j.settings.Model
		}
		j.stem = strings.ReplaceAll(j.settings.Model, ".", "_")
		if isWhole || source.IsWithin(j.file, within.Name) {
			d.jobs = append(d.jobs, j)
		}
	}
}

func parseManifest(text []byte) (*manifest, error) {
	var m manifest
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	if err := decoder.Decode(&m); err != nil {
		return nil, fmt.Errorf("dbt's manifest cannot be read: %w", err)
	}
	m.attachTests()
	return &m, nil
}

// usualSchema takes that of production in the project's own profiles.yml, if it is plain text, or else the project's name.
func (d *drafter) usualSchema(project string) string {
	read := func(name string) *yamldoc.Node {
		text, _ := d.view.Files.Read(path.Join(project, name), yamldoc.MaxBytes) // dbt says what is wrong with its own files
		root, _ := yamldoc.Parse(text)
		return root
	}
	settings := read(dbtparts.ProjectFile)
	profile := read("profiles.yml").Get(settings.Get("profile").String())
	for _, target := range []string{"prod", profile.Get("target").String()} {
		if schema := profile.Get("outputs").Get(target).Get("schema").String(); schema != "" && !strings.Contains(schema, "{") {
			return schema
		}
	}
	return cmp.Or(settings.Get("name").String(), "default")
}

// addSourcesOf makes the project's seeds and sources known, with what it says of their columns.
// The columns themselves come from the user's schemas, or else from a seed, or else from the source's own list.
func (d *drafter) addSourcesOf(m *manifest, origin string) {
	seeds := map[string]*dbtNode{}
	for _, key := range slices.Sorted(maps.Keys(m.SeedColumns)) {
		seed := m.Nodes[key]
		if d.addTable(seed, typedFields(m.SeedColumns[key]), origin) {
			seeds[strings.ToLower(seed.Alias)] = seed
		}
	}
	for _, key := range slices.Sorted(maps.Keys(m.Sources)) {
		n := m.Sources[key]
		fields := typedFields(n.Columns)
		if seed := seeds[strings.ToLower(n.Identifier)]; seed != nil && fields == nil {
			loaded, _ := d.schemas.at(locationOf(seed))
			fields = fieldlist.Clone(loaded.Dataset.Fields)
		}
		d.addTable(n, fields, origin)
	}
}

func locationOf(n *dbtNode) contract.Location { return contract.Location(strings.Join(n.table(), ".")) }

// addTable reports whether the table's columns are known.
func (d *drafter) addTable(n *dbtNode, fields []*contract.Field, origin string) bool {
	t, _ := d.schemas.at(locationOf(n))
	if namesakes := d.schemas.namesakes(locationOf(n)); t == nil && len(namesakes) == 1 {
		fields = fieldlist.Clone(namesakes[0].Dataset.Fields)
	}
	if t == nil && fields == nil {
		return false
	}
	if t == nil {
		t = &table{Table: importers.Table{Name: n.table(), Dataset: &contract.Dataset{Fields: fields}}, origin: origin}
		d.schemas.add(t)
	}
	n.addTo(t.Dataset)
	t.freshnessRemark = n.addFreshnessTo(t.Dataset)
	return true
}

// typedFields returns nil unless each column has a type of Spark's.
func typedFields(columns []dbtColumn) (fields []*contract.Field) {
	for _, c := range columns {
		t := sparkType(c.Type)
		if t == "" {
			return nil
		}
		fields = append(fields, &contract.Field{Name: c.Name, Type: t, Nullable: true})
	}
	return fields
}

// sparkType returns "" for a type that is unknown.
func sparkType(text string) string {
	if t, err := contract.ParseType(text); err == nil && t.IsContainer() {
		return t.String()
	}
	t, _ := sqltypes.Map(text, "spark")
	return t.Name
}
