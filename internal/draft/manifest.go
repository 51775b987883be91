package draft

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// manifest is what is needed of dbt's manifest.json, version 12, as the recorder sends it: with columns as lists, and with those of the seeds.
type manifest struct {
	Metadata struct {
		ProjectName string `json:"project_name"`
	} `json:"metadata"`
	Nodes       map[string]*dbtNode    `json:"nodes"`
	Sources     map[string]*dbtNode    `json:"sources"`
	Groups      map[string]dbtGroup    `json:"groups"`
	SeedColumns map[string][]dbtColumn `json:"seedColumns"`
}

type dbtGroup struct {
	Name  string `json:"name"`
	Owner any    `json:"owner"`
}

// dbtNode is a model, a snapshot, a seed, a test or a source.
type dbtNode struct {
	Kind        string          `json:"resource_type"`
	Name        string          `json:"name"`
	Package     string          `json:"package_name"`
	File        string          `json:"original_file_path"`
	Schema      string          `json:"schema"`
	Alias       string          `json:"alias"`
	Identifier  string          `json:"identifier"`
	Version     any             `json:"version"`
	Description string          `json:"description"`
	Tags        []string        `json:"tags"`
	Meta        map[string]any  `json:"meta"`
	Group       string          `json:"group"`
	Columns     []dbtColumn     `json:"columns"`
	Constraints []dbtConstraint `json:"constraints"`
	Config      dbtConfig       `json:"config"`
	DependsOn   struct {
		Nodes []string `json:"nodes"`
	} `json:"depends_on"`

	// These belong to a source.
	LoadedAtField string       `json:"loaded_at_field"`
	Freshness     dbtFreshness `json:"freshness"`

	// These belong to a test.
	AttachedNode string `json:"attached_node"`
	ColumnName   string `json:"column_name"`
	Test         struct {
		Name      string `json:"name"`
		Namespace string `json:"namespace"`
		Arguments struct {
			Values any `json:"values"`
		} `json:"kwargs"`
	} `json:"test_metadata"`

	// tests holds those that are attached to the node.
	tests []*dbtNode
}

type dbtConfig struct {
	Materialized string         `json:"materialized"`
	Meta         map[string]any `json:"meta"`
	Tags         []string       `json:"tags"`
	Where        string         `json:"where"`
	Severity     string         `json:"severity"`
	ErrorIf      string         `json:"error_if"`
}

type dbtColumn struct {
	Name        string          `json:"name"`
	Type        string          `json:"data_type"`
	Description string          `json:"description"`
	Tags        []string        `json:"tags"`
	Meta        map[string]any  `json:"meta"`
	Config      dbtConfig       `json:"config"`
	Constraints []dbtConstraint `json:"constraints"`
}

type dbtConstraint struct {
	Type    string   `json:"type"`
	Columns []string `json:"columns"`
}

func (n *dbtNode) table() []string { return []string{n.Schema, cmp.Or(n.Identifier, n.Alias)} }

// attachTests gives each node its tests. That of a source names no node, and depends on the source alone.
func (m *manifest) attachTests() {
	for _, key := range slices.Sorted(maps.Keys(m.Nodes)) {
		test := m.Nodes[key]
		tested := m.Nodes[test.AttachedNode]
		if parents := test.DependsOn.Nodes; tested == nil && len(parents) == 1 {
			tested = m.Sources[parents[0]]
		}
		if test.Kind == "test" && tested != nil {
			tested.tests = append(tested.tests, test)
		}
	}
}

// built returns the models and snapshots that have a table or a view, each after its parents.
func (m *manifest) built() (ordered []*dbtNode) {
	isMet := map[string]bool{}
	var visit func(key string)
	visit = func(key string) {
		n := m.Nodes[key]
		if n == nil || isMet[key] {
			return
		}
		isMet[key] = true
		for _, parent := range n.DependsOn.Nodes {
			visit(parent)
		}
		if (n.Kind == "model" || n.Kind == "snapshot") && n.Config.Materialized != "ephemeral" {
			ordered = append(ordered, n)
		}
	}
	for _, key := range slices.Sorted(maps.Keys(m.Nodes)) {
		visit(key)
	}
	return ordered
}

// ephemeralParents returns the models that dbt writes into a node's SQL.
func (m *manifest) ephemeralParents(n *dbtNode) []*dbtNode {
	found := []*dbtNode{n}
	for i := 0; i < len(found); i++ {
		for _, key := range found[i].DependsOn.Nodes {
			if parent := m.Nodes[key]; parent != nil && parent.Config.Materialized == "ephemeral" && !slices.Contains(found, parent) {
				found = append(found, parent)
			}
		}
	}
	return found[1:]
}

func (n *dbtNode) versionedName() string {
	if n.Version == nil {
		return n.Name
	}
	return fmt.Sprint(n.Name, ".v", n.Version)
}

// ownerOf takes the owner in a node's meta, or else that of its group.
func (m *manifest) ownerOf(n *dbtNode) string {
	owner := cmp.Or(nameOf(n.Config.Meta["owner"]), nameOf(n.Meta["owner"]))
	for _, group := range m.Groups {
		if group.Name == n.Group {
			owner = cmp.Or(owner, nameOf(group.Owner))
		}
	}
	return owner
}

// nameOf words an owner that is a text, a list of them, or a map with a name or an address.
func nameOf(owner any) string {
	switch given := owner.(type) {
	case string:
		return strings.TrimSpace(given)
	case map[string]any:
		return cmp.Or(nameOf(given["name"]), nameOf(given["email"]))
	case []any:
		var names []string
		for _, each := range given {
			names = append(names, nameOf(each))
		}
		return strings.Join(names, ", ")
	}
	return ""
}
