package draft

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/invaract/invaract-lint/contract"
	"github.com/invaract/invaract-lint/internal/formats/importers"
	"github.com/invaract/invaract-lint/internal/suggest"
)

// schemas holds the tables that the user's files describe.
type schemas struct {
	// files holds the paths of those files.
	files []string
	// byName goes by each name's last part, in lower case. The first table to match is taken.
	byName    map[string][]*table
	inFolders []*table
	// warnings says what reading the files had to guess or leave out.
	warnings []string
}

// table is one of them, with the words for where it was found.
type table struct {
	importers.Table
	origin string
	// freshnessRemark says how a dbt source's freshness differs from the table's.
	freshnessRemark string
}

func (t *table) String() string { return strings.Join(t.Name, ".") + " in " + t.origin }

var schemaSuffixes = []string{".sql", ".ddl", ".hql", ".avsc", ".json", ".yaml", ".yml", ".csv", ".tsv", ".parquet"}

func readSchemas(paths []string, dialect string) (*schemas, error) {
	s := &schemas{byName: map[string][]*table{}}
	for _, named := range paths {
		if err := s.read(named, importers.Options{Dialect: dialect}); err != nil {
			return nil, err
		}
	}
	return s, nil
}

// read takes a folder as one table if Spark wrote it, and otherwise reads each file in it.
func (s *schemas) read(named string, options importers.Options) error {
	entries, _ := os.ReadDir(named) // a file has none
	if entries == nil || slices.ContainsFunc(entries, isSparks) {
		tables, warnings, err := importers.Tables(named, options)
		if err != nil {
			return fmt.Errorf("cannot take schemas from %s: %w", named, err)
		}
		s.files = append(s.files, named)
		for _, warning := range warnings {
			s.warnings = append(s.warnings, filepath.ToSlash(named)+": "+warning)
		}
		for _, t := range tables {
			s.add(&table{Table: t, origin: filepath.ToSlash(named)})
		}
		return nil
	}
	for _, entry := range entries {
		isReadable := entry.IsDir() || slices.Contains(schemaSuffixes, strings.ToLower(path.Ext(entry.Name())))
		if !isReadable || strings.HasPrefix(entry.Name(), ".") {
			continue
		}
		if err := s.read(filepath.Join(named, entry.Name()), options); err != nil && !errors.Is(err, importers.ErrNoTables) {
			return err
		}
	}
	return nil
}

func isSparks(entry fs.DirEntry) bool {
	name := entry.Name()
	return strings.HasPrefix(name, "part-") || name == "_SUCCESS" || entry.IsDir() && strings.Contains(name, "=")
}

func (s *schemas) add(t *table) {
	names := append([]string{t.Name[len(t.Name)-1]}, t.Aliases...)
	for i := range names {
		names[i] = strings.ToLower(names[i])
	}
	for _, name := range slices.Compact(slices.Sorted(slices.Values(names))) {
		s.byName[name] = append(s.byName[name], t)
	}
	if t.Folder != "" {
		s.inFolders = append(s.inFolders, t)
	}
}

// at returns the table that is known to stand at a location or above it, and its own location.
func (s *schemas) at(location contract.Location) (*table, contract.Location) {
	if location.IsTable() {
		parts := partsOf(location)
		for _, t := range s.byName[parts[len(parts)-1]] {
			if isSameTable(t.Name, parts) {
				return t, location
			}
		}
	}
	var nearest *table
	for _, t := range s.inFolders {
		if _, isInside := contract.Location(t.Folder).Contains(location); isInside && (nearest == nil || len(t.Folder) > len(nearest.Folder)) {
			nearest = t
		}
	}
	if nearest == nil {
		return nil, ""
	}
	return nearest, contract.Location(strings.TrimRight(nearest.Folder, "/"))
}

func partsOf(table contract.Location) []string {
	return strings.Split(strings.ReplaceAll(table.Identity(), "`", ""), ".")
}

// isSameTable lets either name leave out the catalog. One without a schema is in the default schema.
func isSameTable(name, parts []string) bool {
	if len(name) == 1 {
		name = []string{"default", name[0]}
	}
	shared := min(len(name), len(parts))
	return slices.EqualFunc(name[len(name)-shared:], parts[len(parts)-shared:], strings.EqualFold)
}

// namesakes returns the tables that have the name of a location, and that are not known to stand elsewhere.
func (s *schemas) namesakes(location contract.Location) []*table {
	if location.IsTable() {
		parts := partsOf(location)
		isElsewhere := func(t *table) bool { return len(t.Name) > 1 && parts[0] != "default" }
		return slices.DeleteFunc(slices.Clone(s.byName[parts[len(parts)-1]]), isElsewhere)
	}
	folder, base := path.Split(strings.ToLower(location.Canonical()))
	stem, _, isFile := strings.Cut(base, ".")
	if isFile && s.byName[stem] == nil {
		folder, stem = path.Split(strings.TrimSuffix(folder, "/"))
	}
	found := s.byName[stem]
	isInSchema := func(t *table) bool {
		return len(t.Name) > 1 && strings.EqualFold(t.Name[len(t.Name)-2], path.Base(folder))
	}
	if at := slices.IndexFunc(found, isInSchema); at >= 0 {
		return found[at : at+1]
	}
	return found
}

// hint says which tables a location may have meant, or returns "".
func (s *schemas) hint(location contract.Location) string {
	near := s.namesakes(location)
	if len(near) == 0 {
		var names []string
		for name := range s.byName {
			names = append(names, name)
		}
		slices.Sort(names)
		name := lastWordOf(location)
		if s.byName[name] == nil {
			name = suggest.Nearest(name, names)
		}
		near = s.byName[name]
	}
	var names []string
	for _, t := range near[:min(len(near), 3)] {
		names = append(names, t.String())
	}
	return strings.Join(names, ", and ")
}
