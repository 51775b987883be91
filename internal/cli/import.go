package cli

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/invaract/invaract-lint/internal/formats/importers"
	"github.com/invaract/invaract-lint/internal/repo/source"
	"github.com/invaract/invaract-lint/report/render"
)

type importCommand struct {
	File    string `arg:"" help:"An Avro, JSON or Spark schema, CREATE TABLE statements, an ODCS contract, a Parquet file or folder, or a CSV of information_schema.columns."`
	From    string `help:"The file's kind: avro, jsonschema, sql, odcs, parquet, spark or columns. Default: by its name and content." enum:",avro,jsonschema,sql,odcs,parquet,spark,columns" default:"" placeholder:"KIND"`
	Dialect string `help:"The database, for types such as FLOAT that differ: ${dialects}. Default: a guess." placeholder:"NAME"`
	Out     string `help:"Write a contract for each table into this folder. Nothing is overwritten." placeholder:"DIR"`

	AllWarnings bool `help:"Give each warning a line. Default: many that are alike share one."`
}

func (c *importCommand) Run(a *app) error {
	if err := checkDialect(c.Dialect); err != nil {
		return err
	}
	options := importers.Options{From: c.From, Dialect: c.Dialect, AllWarnings: c.AllWarnings}
	if c.Out != "" {
		return c.writeEach(a, options)
	}
	text, warnings, err := importers.ImportFile(c.File, options)
	if err != nil {
		return c.failure(err)
	}
	c.warn(a, warnings)
	_, err = io.WriteString(a.stdout, text)
	return err
}

func (c *importCommand) failure(err error) error {
	if unreadable, ok := errors.AsType[*fs.PathError](err); ok {
		return fmt.Errorf("cannot read %s: %w", unreadable.Path, unreadable.Err)
	}
	return fmt.Errorf("cannot import %s: %w", c.File, err)
}

func (c *importCommand) warn(a *app, warnings []string) {
	for _, warning := range warnings {
		a.say("[WARN] %s", render.Plain(c.File+": "+warning))
	}
}

// writeEach goes on after a table that fails, so that one run does all that can be done.
func (c *importCommand) writeEach(a *app, options importers.Options) error {
	contracts, warnings, err := importers.Split(c.File, options)
	if err != nil {
		return c.failure(err)
	}
	c.warn(a, warnings)
	if err := os.MkdirAll(c.Out, 0o755); err != nil {
		return fmt.Errorf("cannot create the folder %s: %w", c.Out, source.Cause(err))
	}
	var outcome error
	for _, each := range contracts {
		file := filepath.Join(c.Out, each.ID+".yaml")
		if err := c.write(file, each); err != nil {
			a.say("invaract-lint: %s", indented(err.Error()))
			outcome = errReported
		} else if _, err := fmt.Fprintf(a.stdout, "Wrote %s\n", render.Plain(filepath.ToSlash(file))); err != nil {
			outcome = err
		}
	}
	return outcome
}

func (c *importCommand) write(file string, imported importers.Contract) error {
	if imported.Err != nil {
		return c.failure(imported.Err)
	}
	switch err := create(file, imported.Text); {
	case errors.Is(err, fs.ErrExist):
		return fmt.Errorf("%s exists already, and was left as it is. Remove it to import its table again", filepath.ToSlash(file))
	case err != nil:
		return fmt.Errorf("cannot write %s: %w", filepath.ToSlash(file), source.Cause(err))
	}
	return nil
}

func checkDialect(dialect string) error {
	if dialect != "" && !slices.Contains(importers.Dialects, dialect) {
		return usage("--dialect: '%s' is not one of %s", dialect, strings.Join(importers.Dialects, ", "))
	}
	return nil
}
