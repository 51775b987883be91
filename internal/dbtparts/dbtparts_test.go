package dbtparts

import (
	"io/fs"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/bmatcuk/doublestar/v4"
)

type files map[string]string

func (f files) ReadFile(path string) ([]byte, error) {
	text, exists := f[path]
	if !exists {
		return nil, fs.ErrNotExist
	}
	return []byte(text), nil
}

func (f files) Glob(pattern string) []string {
	return slices.DeleteFunc(slices.Collect(maps.Keys(f)), func(name string) bool { return !doublestar.MatchUnvalidated(pattern, name) })
}

const (
	macros = `{% macro euros(cents) %}{{ cents }} / 100 {{ '{% endmacro %}' }} + 0{% endmacro %}
{%- macro spark__shout(text) -%} upper({{ text }}) {%- endmacro -%}
{# {% macro is_incremental() %}{% endmacro %} #}
{% materialization table, adapter='spark' %}drop{% endmaterialization %}
`
	properties = `models:
  - name: fees
    description: What ships pay.
    config: {materialized: table}
    columns:
      - {name: fee, data_type: double, data_tests: [not_null]}
  - name: calls
sources:
  - name: office
    schema: raw
    tables: [{name: calls, columns: [{name: id}]}, {name: ships, identifier: vessels}]
`
)

func project() files {
	return files{ProjectFile: "name: harbour\n", "macros/all.sql": macros, "models/properties.yml": properties}
}

var parts = []string{
	"macro:euros", "macro:shout", "macro:materialization_table", "macro:is_incremental,run_hooks",
	"model:fees", "model:calls", "source:office.calls", "source:office.ships",
}

func load(t *testing.T, f files) *Project {
	t.Helper()
	p, err := Load(f)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func TestWhichPartsAnEditChanges(t *testing.T) {
	replace := func(before, after string) func(files) {
		return func(f files) {
			for name, text := range f {
				f[name] = strings.ReplaceAll(text, before, after)
			}
		}
	}
	add := func(name, text string) func(files) { return func(f files) { f[name] = text } }
	tests := map[string]struct {
		edit func(files)
		want string
	}{
		"a macro":                     {replace("/ 100", "/ 10"), "macro:euros"},
		"after a quoted end":          {replace("+ 0", "+ 1"), "macro:euros"},
		"an adapter's macro":          {replace("upper", "lower"), "macro:shout"},
		"a materialization":           {replace("drop", "keep"), "macro:materialization_table"},
		"an override comes into use":  {replace("{# ", ""), "macro:is_incremental,run_hooks"},
		"an override in a new file":   {add("macros/more/hooks.sql", "{% macro default__run_hooks() %}{% endmacro %}"), "macro:is_incremental,run_hooks"},
		"a new macro":                 {add("macros/new.sql", "{% macro new() %}{% endmacro %}"), ""},
		"macros outside their folder": {add(ProjectFile, "macro-paths: [lib]\n"), "macro:euros macro:shout macro:materialization_table"},
		"line ends":                   {replace("\n", "\r\n"), ""},
		"a description":               {replace("What ships pay.", "Dues."), ""},
		"a test":                      {replace("not_null", "unique"), ""},
		"a described column":          {replace("  - name: calls\n", "  - {name: calls, columns: [{name: id, description: Its number.}]}\n"), ""},
		"a column's type":             {replace("double", "float"), "model:fees"},
		"a model's config":            {replace("materialized: table", "materialized: view"), "model:fees"},
		"config in a new file":        {add("models/more.yaml", "models: [{name: calls, config: {alias: visits}}]"), "model:calls"},
		"a source's schema":           {replace("raw", "old"), "source:office.calls source:office.ships"},
		"a table's identifier":        {replace("vessels", "boats"), "source:office.ships"},
		"a freshness under config":    {replace("{name: calls, columns", "{name: calls, config: {freshness: {}, loaded_at_field: at}, columns"), ""},
		"YAML that cannot be read":    {add("models/more.yml", "models: ["), "model:fees model:calls source:office.calls source:office.ships"},
		"files that move": {func(f files) {
			f["macros/moved.sql"], f["snapshots/moved.yml"] = f["macros/all.sql"], f["models/properties.yml"]
			delete(f, "macros/all.sql")
			delete(f, "models/properties.yml")
		}, ""},
	}
	before := load(t, project())
	for name, test := range tests {
		edited := project()
		test.edit(edited)
		after := load(t, edited)
		changed := slices.DeleteFunc(slices.Clone(parts), func(part string) bool { return slices.Equal(before.Part(part), after.Part(part)) })
		if got := strings.Join(changed, " "); got != test.want {
			t.Errorf("%s changes %q, want %q", name, got, test.want)
		}
	}
}

func TestPartsThatOnlySomeModelsWatch(t *testing.T) {
	part := func(name, properties string) string {
		return string(load(t, files{ProjectFile: "", "models/all.yml": properties}).Part(name))
	}
	const first = "models: [{name: ships, latest_version: 1, versions: [{v: 1}, {v: 2}]}]"
	if part("versions:ships", first) == part("versions:ships", strings.Replace(first, "latest_version: 1", "latest_version: 2", 1)) {
		t.Error("another latest version is no change")
	}
	if part("versions:ships", first) != part("versions:ships", strings.Replace(first, "{v: 2}", "{v: 2}, {v: 3}", 1)) {
		t.Error("a version that is not the latest is a change")
	}
	if part("versions:ships", "models: [{name: ships, versions: [{v: 1}]}]") == part("versions:ships", "models: [{name: ships, versions: [{v: 1}, {v: 2}]}]") {
		t.Error("a higher version is no change")
	}
	if part("properties:all", properties) == part("properties:all", strings.Replace(properties, "What ships pay.", "Dues.", 1)) {
		t.Error("a description is no change for a model that can read it")
	}
}

func TestTidy(t *testing.T) {
	used := []string{"macro:spark__shout", "macro:shout", "macro:default__run_hooks", "macro:cast", "macro:materialization_table_spark", "model:fees"}
	want := []string{"macro:cast,run_hooks", "macro:materialization_table", "macro:shout", "model:fees"}
	if got := load(t, project()).Tidy(used); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func FuzzProjects(f *testing.F) {
	f.Add(macros, properties)
	f.Fuzz(func(t *testing.T, macros, properties string) {
		edited := project()
		edited["macros/more.sql"] = macros
		edited["models/more.yml"] = properties
		// No other file can take a definition away.
		if after := load(t, edited); !strings.Contains(string(after.Part("macro:euros")), "/ 100") {
			t.Errorf("the macro is lost: %s", after.Part("macro:euros"))
		}
	})
}
