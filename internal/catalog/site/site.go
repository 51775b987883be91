// Package site shows the catalog as static pages. They stand side by side in one folder and link to each other
// by name alone, so they work from a disk and under any path of a host.
package site

import (
	"bytes"
	"cmp"
	"context"
	"embed"
	"html/template"
	"io/fs"
	"path"
	"sync"

	"github.com/invaract/invaract-lint/internal/catalog"
	"github.com/invaract/invaract-lint/internal/parallel"
	"github.com/invaract/invaract-lint/report"
)

//go:embed templates assets
var embedded embed.FS

// Content is what a site shows.
type Content struct {
	// Catalog is complete.
	Catalog *catalog.Catalog
	Health  *catalog.Health
	// Histories is empty without Git.
	Histories map[*catalog.Contract]*catalog.History
	// Violations is nil if their history was not asked for.
	Violations *catalog.ViolationLog
}

// site is the content, with a name for all that can be linked to. Pages are made in parallel, and only read it.
type site struct {
	Content
	Head *catalog.Commit
	// HasMap is set if the repository is small enough for one drawing.
	HasMap bool
	Tags   []*tag

	templates *template.Template
	names     names
	subjects  []*subject
	contracts map[*catalog.Contract]*subject
	// byID holds the first contract with each id.
	byID     map[string]*subject
	places   []*place
	placeOf  map[*catalog.Place]*place
	columnOf map[*catalog.Column]*column
	tagOf    map[string]*tag
	owners   []*owner
	ownerOf  map[string]*owner
	// exemptions goes by the ids of contracts.
	exemptions map[string][]report.Exemption
}

// file is one of the site's, yet to be made.
type file struct {
	name string
	make func(to *bytes.Buffer) error
}

// Write puts the site in a folder, in place of the one that is there. If it fails, the folder is as it was.
func Write(ctx context.Context, to *Folder, content Content) error {
	s, err := newSite(content)
	if err != nil {
		return err
	}
	files := s.files()
	next, err := to.stage()
	if err != nil {
		return err
	}
	defer next.discard()
	buffers := sync.Pool{New: func() any { return new(bytes.Buffer) }}
	failures := make([]error, len(files))
	parallel.For(len(files), func(i int) {
		buffer := buffers.Get().(*bytes.Buffer)
		defer buffers.Put(buffer)
		buffer.Reset()
		failures[i] = next.add(ctx, files[i], buffer)
	})
	if err := cmp.Or(failures...); err != nil {
		return err
	}
	return next.commit()
}

func newSite(content Content) (*site, error) {
	s := &site{Content: content, Head: content.Catalog.Head(), names: names{}}
	s.exemptions = map[string][]report.Exemption{}
	for _, e := range s.Health.Exemptions {
		s.exemptions[e.Contract] = append(s.exemptions[e.Contract], e)
	}
	s.addPlaces()
	s.addSubjects()
	s.addOwners()
	s.addTags()
	s.HasMap = s.fitsOneDrawing()
	var err error
	s.templates, err = template.New("").Funcs(s.functions()).ParseFS(embedded, "templates/*.html")
	return s, err
}

func (s *site) files() []file {
	files := []file{
		s.page("index.html", "front", "Overview", s.frontPage),
		s.page(contractsFile, "contracts", "Contracts", func() any { return s.owners }),
		s.page(violationsFile, "violations", "Open violations", s.violationsPage),
		{"search-index.js", s.writeSearchIndex},
	}
	if s.HasMap {
		files = append(files, s.page("lineage.html", "map", "Lineage", func() any { return s.draw(s.wholeMap()) }))
	}
	if s.Violations != nil {
		files = append(files, s.page("timeline.html", "timeline", "Violations over time", s.timelinePage))
	}
	for _, each := range s.subjects {
		for _, sheet := range each.Sheets {
			files = append(files, s.page(sheet.Href, "subject", each.Name, func() any { return s.subjectPage(each, sheet) }))
		}
	}
	for _, each := range s.Tags {
		files = append(files, s.page(each.Href, "tag", each.Name, func() any { return s.tagPage(each) }))
	}
	assets, _ := fs.Glob(embedded, "assets/*") // the pattern is valid
	for _, asset := range assets {
		files = append(files, file{path.Base(asset), func(to *bytes.Buffer) error {
			data, err := embedded.ReadFile(asset)
			to.Write(data)
			return err
		}})
	}
	return files
}

// page returns a file that a template makes of a body.
func (s *site) page(name, templateName, title string, body func() any) file {
	return file{name, func(to *bytes.Buffer) error {
		return s.templates.ExecuteTemplate(to, templateName, struct {
			Site        *site
			File, Title string
			Body        any
		}{s, name, title, body()})
	}}
}
