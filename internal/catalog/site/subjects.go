package site

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/invaract/invaract-lint/contract"
	"github.com/invaract/invaract-lint/internal/catalog"
)

const (
	contractsFile  = "contracts.html"
	violationsFile = "violations.html"
	// fieldsPerSheet keeps a page quick and its drawing legible. Further fields go on further sheets.
	fieldsPerSheet = 60
	tablesPerSheet = 12
)

// subject has a page: it is a contract, or a place that no contract writes.
type subject struct {
	Name, Href string
	// The next four are empty for a place.
	Title    string
	Contract *catalog.Contract
	Owner    *owner
	Status   []badge

	Sheets []*sheet

	stem string
}

// sheet is a page of a subject, with some of its fields.
type sheet struct {
	Number int
	Href   string

	tables []*table
	size   int
}

// table is the fields of one dataset that stand on one sheet.
type table struct {
	Place    *place
	Declared *contract.Dataset
	// output is nil for a place that no contract writes.
	output *catalog.Dataset
	fields []field
}

// field is a line of a table. A struct has no column, and a column that the dataset does not list has no declaration.
type field struct {
	path     string
	declared *contract.Field
	column   *column
}

// owner is a team and its contracts. The name is empty for those that nobody owns.
type owner struct {
	Name, Anchor string
	Contracts    []*subject
}

// Href leads to the owner's contracts.
func (o *owner) Href() string { return contractsFile + "#" + o.Anchor }

func (s *site) addSubjects() {
	s.contracts = map[*catalog.Contract]*subject{}
	s.byID = map[string]*subject{}
	hasPolicy := map[*catalog.Contract]bool{}
	for _, each := range s.Health.Judged {
		hasPolicy[each] = true
	}
	for _, each := range s.Health.WithoutPolicy {
		hasPolicy[each] = false
	}
	for _, each := range s.Catalog.Contracts {
		added := s.addSubject("contract-", each.ID)
		added.Title = titleOf(each)
		added.Contract = each
		added.Status = s.statusOf(each, hasPolicy[each])
		s.contracts[each] = added
		s.byID[each.ID] = cmp.Or(s.byID[each.ID], added)
		for _, output := range each.Writes {
			added.addTable(table{Place: s.placeOf[output.Places[0]], Declared: output.Dataset, output: output}, s.columnOf)
		}
	}
	for _, p := range s.places {
		if p.Writers == nil {
			s.addSubject("dataset-", p.Name).addTable(table{Place: p, Declared: p.Declared()}, s.columnOf)
		}
	}
}

func (s *site) addSubject(prefix, name string) *subject {
	added := &subject{Name: name, stem: s.names.take(prefix, name)}
	added.Href = added.stem + ".html"
	added.Sheets = []*sheet{{Number: 1, Href: added.Href}}
	s.subjects = append(s.subjects, added)
	return added
}

// addTable spreads a dataset's fields over the sheets. A place or a column is at home where it first stands.
func (u *subject) addTable(whole table, columnOf map[*catalog.Column]*column) {
	for fields := range slices.Chunk(fieldsOf(whole, columnOf), fieldsPerSheet) {
		last := u.sheetWithRoomFor(len(fields))
		part := whole
		part.fields = fields
		last.tables = append(last.tables, &part)
		last.size += len(fields)
		if whole.Place.Href == "" {
			whole.Place.Href = last.Href + "#" + whole.Place.Anchor
			whole.Place.ReadersHref = u.Href + "#readers"
		}
		for _, f := range fields {
			if f.column != nil && f.column.Href == "" {
				f.column.Href = last.Href + "#" + f.column.Anchor
			}
		}
	}
}

func (u *subject) sheetWithRoomFor(fields int) *sheet {
	if last := u.Sheets[len(u.Sheets)-1]; last.size+fields <= fieldsPerSheet && len(last.tables) < tablesPerSheet {
		return last
	}
	number := len(u.Sheets) + 1
	added := &sheet{Number: number, Href: fmt.Sprintf("%s~p%d.html", u.stem, number)}
	u.Sheets = append(u.Sheets, added)
	return added
}

// fieldsOf returns the declared fields, then the columns that only others name, and last the rows.
func fieldsOf(t table, columnOf map[*catalog.Column]*column) (fields []field) {
	isListed := map[*column]bool{}
	for path, declared := range t.Declared.AllFields() {
		f := field{path: path, declared: declared}
		if at := t.Place.ColumnsAt(path); len(declared.Properties) == 0 && len(at) == 1 && !isListed[columnOf[at[0]]] {
			f.column = columnOf[at[0]]
			isListed[f.column] = true
		}
		fields = append(fields, f)
	}
	for _, c := range t.Place.columns {
		if !isListed[c] {
			fields = append(fields, field{path: c.Field, column: c})
		}
	}
	return append(fields, field{column: t.Place.rows})
}

func (s *site) addOwners() {
	s.ownerOf = map[string]*owner{}
	for _, each := range s.Catalog.Contracts {
		name := each.Owner()
		if s.ownerOf[name] == nil {
			s.ownerOf[name] = &owner{Name: name, Anchor: s.names.take("owner-", name)}
		}
		s.ownerOf[name].Contracts = append(s.ownerOf[name].Contracts, s.contracts[each])
		s.contracts[each].Owner = s.ownerOf[name]
	}
	s.owners = slices.SortedFunc(maps.Values(s.ownerOf), func(a, b *owner) int { return cmp.Compare(a.Name, b.Name) })
}
