package cli

import (
	"errors"
	"fmt"

	"github.com/invaract/invaract-lint/internal/catalog"
	"github.com/invaract/invaract-lint/internal/repo/project"
	"github.com/invaract/invaract-lint/report/render"
)

// loadCatalog returns the catalog of the working tree, and says what it leaves out. The caller closes the Files of its view.
// Without a config, it holds the contracts below the working folder.
func (a *app) loadCatalog(request project.Request) (*catalog.Catalog, error) {
	request.SearchWorkDir = true
	view, err := a.load(request)
	if err != nil {
		return nil, err
	}
	c := catalog.New(view)
	for _, gap := range c.LeftOut() {
		a.warn("%s: %s", gap.File, gap.Message)
	}
	if c.Contracts == nil {
		view.Files.Close()
		return nil, errors.New("there is no valid contract here. Run this where the contracts are, pass --config, or write them with 'invaract-lint draft'")
	}
	return c, nil
}

// warn writes a line to stderr, in which users' text stays text.
func (a *app) warn(format string, args ...any) {
	a.say("[WARN] %s", render.Plain(fmt.Sprintf(format, args...)))
}
