package export

import (
	"cmp"
	"io"

	"github.com/invaract/invaract-lint/internal/catalog"
	"github.com/invaract/invaract-lint/internal/mermaid"
	"github.com/invaract/invaract-lint/internal/role"
)

// LineageMermaid draws the trails as one flowchart. An arrow is dotted unless it is from a direct source.
func LineageMermaid(out io.Writer, trails []*catalog.Trail) error {
	var chart mermaid.Flowchart
	node := func(column *catalog.Column) string {
		return chart.Node(string(column.Place.Location), cmp.Or(column.Field, "(rows)"), column.Tags)
	}
	for _, trail := range trails {
		for _, column := range trail.Columns {
			id := node(column)
			for _, link := range trail.Links(column) {
				chart.Edge(node(link.From), node(link.To()), edgeLabel(link), !link.Role.IsDirect())
			}
			for _, gap := range trail.Gaps(column) {
				unknown := chart.Node("not known", gap.WhyUnknown(trail.Direction), nil)
				if trail.Direction == catalog.Upstream {
					chart.Edge(unknown, id, "", true)
				} else {
					chart.Edge(id, unknown, "", true)
				}
			}
		}
	}
	_, err := io.WriteString(out, chart.String())
	return err
}

func edgeLabel(link *catalog.Link) string {
	switch {
	case link.Role == role.Identity || link.Role == role.Rows:
		return ""
	case link.Role.IsDirect():
		return link.Step.SQL
	}
	return link.Describe()
}
