package rows

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/invaract/invaract-lint/contract"
	"github.com/invaract/invaract-lint/internal/formats/datafolder"
	"github.com/invaract/invaract-lint/internal/repo/graph"
	"github.com/invaract/invaract-lint/internal/repo/project"
)

const redacted = "[redacted]"

// Tagged returns the paths of a dataset's fields that have a sensitivity tag: one that any contract declares
// for the place, or one that a recorded plan carries there. If a plan on the way cannot be read, any field may have one,
// and so may a field that an invalid contract names.
func Tagged(u *project.Unit, dataset *contract.Dataset) (paths [][]string) {
	g := graph.Of(u.View(), u)
	tags := g.Tags(u, nil)
	isLost := len(g.UnreadPlans([]*project.Unit{u})) > 0
	if dataset.Output && u.HasPlan() && len(tags) > 0 {
		plan, _ := u.Recording().Plan()
		isLost = isLost || plan == nil
		tags = append(tags, g.Carried(u)...)
	}
	for _, tag := range tags {
		if tag.Dataset.Name == dataset.Name && tag.Dataset.Output == dataset.Output {
			paths = append(paths, tag.Path)
		}
	}
	invalid := invalidTextsWithTags(u.View())
	for _, f := range dataset.Fields {
		namesIt := func(text string) bool { return strings.Contains(text, strings.ToLower(f.Name)) }
		if isLost || slices.ContainsFunc(invalid, namesIt) {
			paths = append(paths, []string{f.Name})
		}
	}
	return paths
}

// invalidTextsWithTags returns, in lower case, the contracts that seem to declare tags, but are too broken to say where.
func invalidTextsWithTags(view *project.View) (texts []string) {
	for _, u := range view.Units() {
		var text string
		_ = u.WithText(func(content []byte) { text = strings.ToLower(string(content)) }) // a check reports a file that cannot be read
		hasTags := strings.Contains(text, "tags") || strings.Contains(text, "classification")
		if hasTags && u.CountsAsContract() && u.Contract() == nil {
			texts = append(texts, text)
		}
	}
	return texts
}

// hide keeps a tagged field's values out of the report.
func (r *rules) hide(path []string) {
	r.taggedColumns = append(r.taggedColumns, path[0])
	hideAmong(r.fields, path)
}

func hideAmong(fields []*field, path []string) {
	at := indexOfField(fields, path[0])
	switch {
	case at < 0:
	case len(path) > 1 && indexOfField(fields[at].members, path[1]) >= 0:
		hideAmong(fields[at].members, path[1:])
	default:
		fields[at].hide()
	}
}

func (f *field) hide() {
	f.sensitive = true
	for _, member := range f.members {
		member.hide()
	}
}

func (r *rules) isTagged(column string) bool {
	at := indexOfField(r.fields, column)
	return at >= 0 && r.fields[at].sensitive ||
		slices.ContainsFunc(r.taggedColumns, func(name string) bool { return strings.EqualFold(name, column) })
}

// shownPath hides the values of tagged fields in the names of folders.
func (r *rules) shownPath(path string) string {
	names := strings.Split(filepath.ToSlash(path), "/")
	for i, name := range names {
		if p, isPartition := datafolder.PartitionOf(name); isPartition && r.isTagged(p.Key) && !p.IsNull() {
			names[i] = strings.TrimSuffix(name, p.Spelled) + redacted
		}
	}
	return strings.Join(names, "/")
}

// shown returns a value as a report may hold it.
func shown(value string, sensitive bool) string {
	const longest = 100
	if sensitive {
		return redacted
	}
	if runes := []rune(value); len(runes) > longest {
		return string(runes[:longest]) + "…"
	}
	return value
}
