package record

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/invaract/invaract-lint/internal/yamldoc"
	"github.com/invaract/invaract-lint/plans/internal/ir"
)

const (
	sqlJob    = "sql"
	pythonJob = "py"
	jarJob    = "jar"

	catalogKey = "spark.sql.catalog."
)

// launch is a job as the recorder's Python runs it.
type launch struct {
	Kind       string            `json:"kind"`
	Path       string            `json:"path"`
	Args       []string          `json:"args"`
	MainClass  string            `json:"mainClass"`
	Conf       map[string]string `json:"conf"`
	Params     map[string]string `json:"params"`
	Statements []sqlStatement    `json:"statements"`
}

var (
	envVariable  = regexp.MustCompile(`\$\{env:(\w+)\}`)
	notebookMark = regexp.MustCompile(`^(#|--) Databricks notebook source`)
	notebookCell = regexp.MustCompile(`(?m)^# MAGIC %(sql|run|scala)\b`)
	cellBreak    = regexp.MustCompile(`(?m)^-- COMMAND -{3,}`)
)

// prepare reads the job's file, and works out how to run it.
func (r *dryRun) prepare(folder string) error {
	path := filepath.FromSlash(r.job.Path)
	if !filepath.IsAbs(path) {
		path = filepath.Join(folder, path)
	}
	r.launch = launch{
		Kind: strings.ToLower(strings.TrimPrefix(filepath.Ext(path), ".")), Path: path, MainClass: r.job.MainClass,
		Args: append([]string{}, r.args...), Conf: map[string]string{}, Params: r.params,
	}
	if r.launch.Kind != sqlJob && r.launch.Kind != pythonJob && r.launch.Kind != jarJob {
		return fmt.Errorf("the job '%s' is not a .sql, .py or .jar file", r.job.Path)
	}
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return fmt.Errorf("the job '%s' is not a file; its path starts at the contract's folder", r.job.Path)
	}
	content, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	r.digest = ir.FileDigest(content)
	if r.launch.Kind != jarJob {
		err = r.prepareSource(yamldoc.Text(content))
	}
	for _, d := range r.contract.Datasets() {
		location := d.Location.Resolve(r.options.Locations)
		if parts := strings.Split(strings.ReplaceAll(string(location), "`", ""), "."); location.IsTable() && len(parts) > 2 {
			r.launch.Conf[catalogKey+parts[0]] = ""
		}
		if d.Catalog.Name != "" {
			r.launch.Conf[catalogKey+d.Catalog.Name] = ""
		}
	}
	maps.Copy(r.launch.Conf, r.job.Conf)
	return err
}

func (r *dryRun) prepareSource(source string) error {
	if notebookMark.MatchString(source) {
		r.launch.Conf["spark.sql.sources.default"] = "delta"
	}
	if r.launch.Kind == pythonJob {
		if magic := notebookCell.FindStringSubmatch(source); magic != nil {
			return fmt.Errorf("the notebook has a %%%s cell, which would not be recorded; use spark.sql() or an import instead", magic[1])
		}
		return nil
	}
	// SQL jobs share a process, and so cannot have its environment. Spark itself fills ${NAME} from the settings.
	source = envVariable.ReplaceAllStringFunc(source, func(variable string) string {
		return cmp.Or(r.job.Env[envVariable.FindStringSubmatch(variable)[1]], variable)
	})
	maps.Copy(r.launch.Conf, r.params)
	r.launch.Statements = splitSQL(cellBreak.ReplaceAllString(source, ";"))
	return nil
}
