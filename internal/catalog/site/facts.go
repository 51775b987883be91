package site

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/invaract/invaract-lint/contract"
	"github.com/invaract/invaract-lint/internal/catalog"
)

// longestFact is the length in bytes up to which an extension stands under a contract's title. Longer ones are folded away.
const longestFact = 80

type fact struct{ Name, Value string }

// about is what a contract says of itself.
type about struct {
	Description []string
	Facts, More []fact
}

// datasetView is what a contract says of a dataset as a whole.
type datasetView struct {
	*contract.Dataset
	Facts []fact
}

// titleOf returns the name that a contract has for people, or "". In ODCS, the id is often a UUID.
func titleOf(c *catalog.Contract) string {
	title, _ := c.Extensions["name"].Value.(string)
	if title == c.ID {
		return ""
	}
	return title
}

// descriptionOf returns a contract's description, which in ODCS has several parts.
func descriptionOf(c *catalog.Contract) (paragraphs []string) {
	description, has := c.Extensions["description"]
	parts, hasParts := description.Value.(map[string]any)
	if has && !hasParts {
		return []string{description.Text}
	}
	for _, key := range slices.Sorted(maps.Keys(parts)) {
		if text, isText := parts[key].(string); isText {
			paragraphs = append(paragraphs, fmt.Sprintf("%s: %s", key, text))
		}
	}
	return paragraphs
}

func aboutOf(c *catalog.Contract) about {
	var rules []string
	for _, rule := range c.Rules {
		rules = append(rules, rule.Type)
	}
	a := about{Description: descriptionOf(c)}
	a.Facts = withValues([]fact{
		{"version", c.Version.String()}, {"status", c.Status}, {"file", c.Unit.Name}, {"rules", strings.Join(rules, ", ")},
	})
	for _, key := range slices.Sorted(maps.Keys(c.Extensions)) {
		extension := fact{key, c.Extensions[key].Text}
		switch {
		case key == "owner" || key == "name" || key == "description":
			// These have places of their own.
		case key == "invaractLint":
			// This says how to record the job, and may hold its environment.
		case len(extension.Value) <= longestFact:
			a.Facts = append(a.Facts, extension)
		default:
			a.More = append(a.More, extension)
		}
	}
	return a
}

func viewOf(d *contract.Dataset) datasetView {
	return datasetView{d, withValues([]fact{
		{"type", string(d.Type)},
		{"format", d.Format},
		{"save mode", d.SaveMode},
		{"partitioned by", strings.Join(d.PartitionKeys(), ", ")},
		{"catalog", d.Catalog.String()},
		{"schema from", d.FieldsFrom},
	})}
}

func withValues(facts []fact) []fact {
	return slices.DeleteFunc(facts, func(f fact) bool { return f.Value == "" })
}
