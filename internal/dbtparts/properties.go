package dbtparts

import (
	"slices"
	"strconv"
	"strings"

	"github.com/invaract/invaract-lint/internal/formats/yamldoc"
	"github.com/invaract/invaract-lint/report"
)

// forPeople holds the keys of a model, a source or a column that change no SQL. Any other may.
var forPeople = []string{"description", "docs", "tests", "data_tests", "freshness", "loaded_at_field", "loader"}

// unreadable is the part that holds each file of properties that cannot be parsed, and so may define any model or source.
const unreadable = "unreadable"

func (p *Project) addProperties(file string, content []byte) {
	reader, root := yamldoc.Read(file, content, report.InvalidConfig)
	if report.HasError(reader.Findings) {
		p.add(unreadable, strings.ReplaceAll(yamldoc.Text(content), "\r\n", "\n"))
		return
	}
	if root != nil {
		p.add("properties:all", spelled(root))
	}
	for _, kind := range []string{"models", "snapshots"} {
		for model := range root.Get(kind).All {
			if text := settingsOf(model, "name"); text != "" {
				p.add("model:"+model.Get("name").String(), text)
			}
			p.addVersions(model)
		}
	}
	for source := range root.Get("sources").All {
		shared := settingsOf(source, "tables")
		for table := range source.Get("tables").All {
			p.add("source:"+source.Get("name").String()+"."+table.Get("name").String(), shared+settingsOf(table, "columns"))
		}
	}
}

func (p *Project) addVersions(model *yamldoc.Node) {
	part := "versions:" + model.Get("name").String()
	if latest := model.Get("latest_version"); latest != nil {
		p.add(part, "latest "+latest.Text)
		return
	}
	// Without that key, the highest is the latest.
	for version := range model.Get("versions").All {
		p.add(part, version.Get("v").String())
	}
}

// settingsOf returns the entries of a map that may change SQL, in one spelling. It leaves out one more key.
func settingsOf(n *yamldoc.Node, without string) string {
	var entries []string
	for entry := range n.All {
		if entry.Key == without || slices.Contains(forPeople, entry.Key) {
			continue
		}
		var text string
		switch entry.Key {
		case "columns":
			text = columnsOf(entry)
		case "config":
			text = configOf(entry)
		default:
			text = spelled(entry)
		}
		if text != "" {
			entries = append(entries, entry.Key+": "+text+"\n")
		}
	}
	slices.Sort(entries)
	return strings.Join(entries, "")
}

// configOf leaves out the keys for people, which dbt also takes under config.
func configOf(n *yamldoc.Node) string {
	settings := *n
	settings.Children = slices.DeleteFunc(slices.Clone(n.Children), func(entry yamldoc.Node) bool {
		return slices.Contains(forPeople, entry.Key)
	})
	if n.Kind == yamldoc.Map && len(settings.Children) == 0 {
		return ""
	}
	return spelled(&settings)
}

// columnsOf leaves out a column that is only described or tested.
func columnsOf(list *yamldoc.Node) string {
	var all strings.Builder
	for column := range list.All {
		if text := settingsOf(column, "name"); text != "" {
			all.WriteString(column.Get("name").String() + ": " + text)
		}
	}
	return all.String()
}

func spelled(n *yamldoc.Node) string {
	if n.Kind == yamldoc.Scalar && n.IsString() {
		return strconv.Quote(n.Text)
	}
	parts := []string{n.Text}
	for child := range n.All {
		parts = append(parts, child.Key+"="+spelled(child))
	}
	return "(" + strings.Join(parts, " ") + ")"
}
