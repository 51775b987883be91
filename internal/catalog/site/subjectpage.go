package site

import (
	"html/template"
	"slices"
	"strings"

	"github.com/invaract/invaract-lint/internal/catalog"
	"github.com/invaract/invaract-lint/report"
)

// subjectPage is a sheet of a contract, or of a place that no contract writes.
type subjectPage struct {
	*subject
	Sheet *sheet
	// Drawing is nil if nothing leads to or from its places.
	Drawing *drawing
	Tables  []tableView

	// The rest stands only on the first sheet.
	About      about
	Open       []catalog.OpenViolation
	Exemptions []report.Exemption
	Inputs     []inputView
	Readers    []reader
}

type tableView struct {
	datasetView
	Place *place
	// Anchor is empty if the place already stands on the sheet.
	Anchor       string
	OtherWriters []*subject
	Fields       []fieldView
}

type inputView struct {
	datasetView
	Places []*place
	Fields []inputField
}

type inputField struct {
	Name              template.HTML
	Type, Description string
	// Needs lists the constraints that are assumed.
	Needs string
	Tags  []chip
}

// reader is a contract that reads one of the subject's places.
type reader struct {
	Subject *subject
	Place   *place
}

func (s *site) subjectPage(of *subject, sheet *sheet) *subjectPage {
	page := &subjectPage{subject: of, Sheet: sheet}
	if around := s.neighbourhood(of, sheet); slices.ContainsFunc(around.places, (*place).hasNeighbours) {
		page.Drawing = s.draw(around)
	}
	isAnchored := map[*place]bool{}
	for _, t := range sheet.tables {
		page.Tables = append(page.Tables, s.tableView(of, t, !isAnchored[t.Place]))
		isAnchored[t.Place] = true
	}
	if sheet.Number > 1 {
		return page
	}
	page.Readers = s.readersOf(of)
	if of.Contract == nil {
		return page
	}
	page.About = aboutOf(of.Contract)
	page.Open = s.Health.OpenOf(of.Contract)
	page.Exemptions = s.exemptions[of.Contract.ID]
	for _, input := range of.Contract.Reads {
		page.Inputs = append(page.Inputs, s.inputView(input))
	}
	return page
}

func (s *site) tableView(of *subject, t *table, isFirst bool) tableView {
	view := tableView{datasetView: viewOf(t.Declared), Place: t.Place}
	if isFirst {
		view.Anchor = t.Place.Anchor
	}
	for _, writer := range t.Place.Writers {
		if writer.Contract != of.Contract {
			view.OtherWriters = append(view.OtherWriters, s.contracts[writer.Contract])
		}
	}
	view.OtherWriters = slices.Compact(view.OtherWriters)
	for _, f := range t.fields {
		view.Fields = append(view.Fields, s.fieldView(t, f))
	}
	return view
}

// inputView lists no field that the input only inherits, since its producer's page has them all.
func (s *site) inputView(input *catalog.Dataset) inputView {
	view := inputView{datasetView: viewOf(input.Dataset)}
	for _, p := range input.Places {
		view.Places = append(view.Places, s.placeOf[p])
	}
	if input.FieldsFrom != "" {
		return view
	}
	for path, f := range input.AllFields() {
		line := inputField{Type: f.Type, Description: f.Details().Description, Needs: strings.Join(catalog.Constraints(f), ", ")}
		var first *column
		var name markup
		if columns := input.ColumnsAt(path); columns != nil {
			first = s.columnOf[columns[0]]
			name.add(`<a class="name" href="{}">{}</a>`, first.Href, path)
		} else {
			name.add(`<span class="name">{}</span>`, path)
		}
		line.Name = name.html()
		if len(f.Properties) > 0 {
			first = nil
		}
		line.Tags = s.chipsOf(f, first)
		view.Fields = append(view.Fields, line)
	}
	return view
}

func (s *site) readersOf(of *subject) (readers []reader) {
	isListed := map[*place]bool{}
	for _, sheet := range of.Sheets {
		for _, t := range sheet.tables {
			if isListed[t.Place] {
				continue
			}
			isListed[t.Place] = true
			for _, input := range t.Place.Readers {
				readers = append(readers, reader{s.contracts[input.Contract], t.Place})
			}
		}
	}
	return slices.Compact(readers)
}
