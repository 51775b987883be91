package cli

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/invaract/invaract-lint/internal/atomicfile"
	"github.com/invaract/invaract-lint/internal/overwrite"
	"github.com/invaract/invaract-lint/report"
	"github.com/invaract/invaract-lint/report/render"
)

// outputFlags says where a report goes.
type outputFlags struct {
	Format string   `help:"The format for stdout: ${formats}. Default: text." enum:"${formats}" default:"text" placeholder:"FORMAT"`
	Output []string `help:"Also write the report to a file. Repeatable." placeholder:"FORMAT=FILE" sep:"none"`
}

func (o *outputFlags) check() error {
	for _, output := range o.Output {
		if format, file, _ := strings.Cut(output, "="); file == "" || !slices.Contains(render.Formats(), format) {
			return usage("--output: '%s' is not FORMAT=FILE, with a format among %s", output, strings.Join(render.Formats(), ", "))
		}
	}
	return nil
}

// mostReadersInText is more readers than the text names for one change, even if each id is one letter.
const mostReadersInText = 700

func (o *outputFlags) isOnlyText() bool { return o.Format == "text" && o.Output == nil }

// reportFiles returns the files of --output.
func (o *outputFlags) reportFiles() (files []overwrite.Output) {
	for _, output := range o.Output {
		_, file, _ := strings.Cut(output, "=")
		files = append(files, overwrite.Output{What: "--output", Path: file})
	}
	return files
}

// write writes every report that it can, whichever fails.
func (o *outputFlags) write(a *app, r *report.Report) error {
	links, done := linksFor(r)
	defer done()
	var errs []error
	for _, output := range o.Output {
		format, file, _ := strings.Cut(output, "=")
		var content bytes.Buffer
		options := render.Options{Verbose: a.Verbose, Version: buildVersion(), Links: links}
		errs = append(errs, render.Write(&content, format, r, options), a.writeReport(file, content.Bytes()))
	}
	out := a.stdout
	if r.Stopped && o.Format == "text" {
		out = a.stderr
	}
	options := a.optionsFor(out)
	options.Links = links
	if err := render.Write(out, o.Format, r, options); err != nil {
		errs = append(errs, fmt.Errorf("cannot write the report: %w", err))
	}
	return errors.Join(errs...)
}

// writeReport writes straight to a device or a pipe, which cannot be replaced.
// Nor is a file that the shell has opened for stdout or stderr, or the rest of those would be lost.
func (a *app) writeReport(file string, content []byte) error {
	for _, stream := range []io.Writer{a.stdout, a.stderr} {
		if leadsTo(stream, file) {
			_, err := stream.Write(content)
			return err
		}
	}
	if info, err := os.Stat(file); err == nil && !info.Mode().IsRegular() {
		return os.WriteFile(file, content, 0o644)
	}
	if err := os.MkdirAll(filepath.Dir(file), 0o755); err != nil {
		return fmt.Errorf("cannot write %s: %w", file, err)
	}
	return atomicfile.Write(file, content, 0o644)
}

func leadsTo(stream io.Writer, path string) bool {
	file, isFile := stream.(*os.File)
	if !isFile {
		return false
	}
	opened, errOpened := file.Stat()
	named, errNamed := os.Stat(path)
	return errOpened == nil && errNamed == nil && os.SameFile(opened, named)
}
