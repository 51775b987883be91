package graph

import (
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/invaract/invaract-lint/contract"
)

// name is one of the names of a place: a table's, or a path. Names that are spelled alike are equal.
type name struct {
	isTable bool
	// root is the table, or the path up to its first folder that is a partition or a pattern. below is the rest.
	root, below string
}

// namesOf returns a dataset's location, and then what its catalog calls it.
func namesOf(d *contract.Dataset, locations map[string]string) []name {
	names := []name{nameOf(d.Location.Resolve(locations))}
	if folder := contract.Location(d.Catalog.Location); folder.IsAbsolute() && names[0].isTable {
		names = append(names, nameOf(folder))
	}
	// A table's name without its namespace could be any.
	if d.Catalog.Table != "" && d.Catalog.Namespace != nil {
		parts := slices.Concat([]string{d.Catalog.Name}, d.Catalog.Namespace, []string{d.Catalog.Table})
		names = append(names, nameOf(contract.Location(strings.TrimPrefix(strings.Join(parts, "."), "."))))
	}
	return names
}

// keyOf is the same for two lists only if they hold the same names in the same order.
func keyOf(names []name) string {
	var key []byte
	for _, n := range names {
		key = strconv.AppendBool(key, n.isTable)
		key = strconv.AppendQuote(key, n.root)
		key = strconv.AppendQuote(key, n.below)
	}
	return string(key)
}

func nameOf(location contract.Location) name {
	text := location.Identity()
	if location.IsTable() {
		text = strings.ReplaceAll(text, "`", "")
		return name{isTable: true, root: strings.TrimPrefix(text, "spark_catalog.")}
	}
	special := strings.IndexAny(text, "=*?[{")
	if special < 0 {
		return name{root: text}
	}
	slash := strings.LastIndexByte(text[:special], '/')
	// A bucket is no partition, whatever its name.
	if slash <= 0 || text[slash-1] == '/' {
		return name{root: text}
	}
	return name{root: text[:slash], below: text[slash+1:]}
}

// clue returns what the text of every name holds, if it meets this one or lies inside it.
func (n name) clue() clue {
	if n.isTable {
		return clue{word: n.root[strings.LastIndexByte(n.root, '.')+1:]}
	}
	found := clue{word: path.Base(n.root)}
	// Many places end alike, as in orders/v1. The first folder is no clue, since a param there leaves no sign of a pattern.
	if folders := strings.Split(n.root, "/"); len(folders) > 2 && !strings.ContainsAny(n.root, "*?[{") {
		found.also = folders[len(folders)-2]
	}
	return found
}

// meets reports whether two names can lead to the same rows, even if one has more parts than the other.
func (n name) meets(other name) bool {
	switch {
	case n.isTable != other.isTable:
		return false
	case n.isTable:
		return mayBeSameTable(n.root, other.root)
	}
	ours := n.folders()
	theirs := other.folders()
	shared := min(len(ours), len(theirs))
	return slices.EqualFunc(ours[:shared], theirs[:shared], mayBeSameFolder)
}

// mayBeSameTable takes a name of two parts to be in whichever catalog production defaults to, and a param for any catalog.
func mayBeSameTable(a, b string) bool {
	if a == b || strings.HasSuffix(a, "."+b) || strings.HasSuffix(b, "."+a) {
		return true
	}
	catalogA, tableA := cutCatalog(a)
	catalogB, tableB := cutCatalog(b)
	return tableA == tableB && mayBeSameFolder(catalogA, catalogB)
}

// cutCatalog splits a table's name before its schema. It counts from the end, since a param may have a dot, as in ${var.catalog}.
func cutCatalog(name string) (catalog, table string) {
	parts := strings.Split(name, ".")
	schema := max(len(parts)-2, 0)
	return strings.Join(parts[:schema], "."), strings.Join(parts[schema:], ".")
}

// goesDownTo reports whether another name, which meets this one, is a place of its own inside it, and not a partition.
func (n name) goesDownTo(other name) bool {
	return !n.isTable && strings.Count(other.root, "/") >= len(n.folders())
}

func (n name) folders() []string {
	return strings.Split(strings.TrimSuffix(n.root+"/"+n.below, "/"), "/")
}

// alternatives matches a param such as ${day}, and a choice such as {eu,us}.
var alternatives = regexp.MustCompile(`\$?\{+[^}]*\}+`)

func mayBeSameFolder(a, b string) bool {
	matches := func(pattern, folder string) bool {
		if !strings.ContainsAny(pattern, "*?[{") {
			return false
		}
		ok, _ := path.Match(alternatives.ReplaceAllString(pattern, "*"), folder) // a bad pattern is just a name
		return ok
	}
	return a == b || matches(a, b) || matches(b, a)
}
