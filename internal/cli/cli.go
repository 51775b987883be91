// Package cli is the command line, with a file for each command. It is the only importer of kong.
package cli

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime/debug"
	"slices"
	"strings"
	"syscall"

	"github.com/alecthomas/kong"
	"golang.org/x/term"

	"github.com/invaract/invaract-lint/internal/formats/importers"
	"github.com/invaract/invaract-lint/internal/repo/project"
	"github.com/invaract/invaract-lint/report"
	"github.com/invaract/invaract-lint/report/render"
)

// The exit codes.
const (
	exitOK = iota
	exitFailed
	exitUsage
)

// version is set by a release build.
var version string

// errReported ends a command that has already said why it failed.
var errReported = errors.New("failed")

type usageError struct{ error }

func usage(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

type commands struct {
	Config  string           `help:"Config file. Default: the nearest .invaract-lint.yaml." placeholder:"FILE"`
	Color   colorFlag        `help:"Use colour: auto, always or never. Alone, it means always." default:"auto" placeholder:"WHEN"`
	Quiet   bool             `help:"Show only errors, warnings and the summary." short:"q"`
	Verbose bool             `help:"Also show every constraint's verdict." short:"v"`
	Version kong.VersionFlag `help:"Show the version."`

	Check       checkCommand       `cmd:"" default:"withargs" help:"Check contracts. This is the default command."`
	Record      recordCommand      `cmd:"" help:"Dry-run the contracts' Spark jobs, and write their plans and fingerprints."`
	Draft       draftCommand       `cmd:"" help:"Write and record a contract for each job, or for each model of a dbt project."`
	Fingerprint fingerprintCommand `cmd:"" help:"Print, write or compare the fingerprints of recorded plans."`
	Show        showCommand        `cmd:"" help:"Show a contract's recorded plan, lineage and proofs."`
	Lineage     lineageCommand     `cmd:"" help:"Show where a column comes from and goes, across contracts."`
	Log         logCommand         `cmd:"" help:"List the commits that changed a contract or a column, in schema or in meaning."`
	Violations  violationsCommand  `cmd:"" help:"List the violations in the history and in dead letters, for tickets and audits."`
	Site        siteCommand        `cmd:"" help:"Write the catalog as static pages: search, health, lineage and history."`
	Init        initCommand        `cmd:"" help:"Find the contracts and policies here, and write a config."`
	Import      importCommand      `cmd:"" help:"Make contracts of Avro, JSON or Spark schemas, SQL DDL, ODCS, Parquet or a list of columns."`
	Exemptions  exemptionsCommand  `cmd:"" help:"List every exemption and waiver by the days that it has left."`
	Data        dataCommand        `cmd:"" help:"Check the rows of CSV, JSON Lines or Parquet files against a contract."`
	Explain     explainCommand     `cmd:"" help:"List the finding codes, or explain one."`
	Schema      schemaCommand      `cmd:"" help:"Print a JSON Schema for editors."`
	Hook        hookCommand        `cmd:"" help:"Install or remove the pre-commit hook."`
}

const description = `Guards a Git repository of data contracts: policy, recorded Spark plans, and what changed against the base.

Examples:

  invaract-lint --overlays bu.yaml org.yaml contracts/
  invaract-lint                    with the paths and policy in .invaract-lint.yaml
  invaract-lint draft jobs/ --schemas tables.sql
  invaract-lint record             after editing a job
  invaract-lint --base main --fix  write the version bumps that the changes need

Exit codes: 0 no error, 1 an error finding or unusable input, 2 wrong usage.`

// app is what every command shares.
type app struct {
	*commands
	stdout, stderr io.Writer
	// jobArgs holds what follows "--" after record or draft. It is nil if there is no "--".
	jobArgs []string
}

// Main runs a command line and returns its exit code.
func Main(args []string, stdout, stderr io.Writer) int {
	// A closed pipe is then an error like any other, which leaves no file half written.
	signal.Ignore(syscall.SIGPIPE)
	heedMemoryLimit()
	a := &app{commands: &commands{}, stdout: stdout, stderr: stderr}
	if dashes := slices.Index(args, "--"); dashes > 0 && slices.ContainsFunc(args[:dashes], runsJobs) {
		a.jobArgs = append([]string{}, args[dashes+1:]...)
		args = args[:dashes]
	}
	if len(args) > 0 && args[0] == "help" && !exists("help") {
		args = append(slices.Clone(args[1:]), "--help")
	}
	// kong would not tell if printing the help or the version failed.
	var printed bytes.Buffer
	exited := false
	parser := kong.Must(a.commands,
		kong.Name("invaract-lint"),
		kong.Description(description),
		kong.Writers(&printed, stderr),
		kong.Exit(func(int) { exited = true }),
		kong.Help(help),
		kong.ConfigureHelp(kong.HelpOptions{Compact: true, WrapUpperBound: 120}),
		kong.Vars{
			"version":  "invaract-lint " + buildVersion(),
			"formats":  strings.Join(render.Formats(), ", "),
			"dialects": strings.Join(importers.Dialects, ", "),
		})
	parsed, err := parser.Parse(flagsLast(parser.Model.Node, args))
	switch {
	case exited:
		_, err = printed.WriteTo(stdout)
	case err != nil:
		if failure, ok := errors.AsType[*kong.ParseError](err); ok {
			parsed = failure.Context
		}
		err = usageError{err}
	default:
		err = parsed.Run(a)
	}
	return a.exitCode(err, parsed)
}

func runsJobs(command string) bool { return command == "record" || command == "draft" }

func (a *app) exitCode(err error, parsed *kong.Context) int {
	if err == nil {
		return exitOK
	}
	if failure, ok := errors.AsType[*project.Error](err); ok {
		err = a.complain(failure.Findings...)
	}
	if !errors.Is(err, errReported) && !errors.Is(err, syscall.EPIPE) {
		a.say("invaract-lint: %s", indented(err.Error()))
	}
	if _, wrongUsage := errors.AsType[usageError](err); wrongUsage {
		a.say("%s", usageLine(parsed))
		return exitUsage
	}
	return exitFailed
}

// usageLine is that of the command that was named.
func usageLine(parsed *kong.Context) string {
	if parsed == nil || parsed.Selected() == nil || parsed.Selected() == parsed.Model.DefaultCmd {
		return "Usage: invaract-lint [flags] POLICY PATH...   See 'invaract-lint --help'."
	}
	return fmt.Sprintf("Usage: invaract-lint %s   See '%s --help'.", parsed.Selected().Summary(), parsed.Selected().FullPath())
}

// help adds the default command's flags, which kong leaves out.
func help(options kong.HelpOptions, parsed *kong.Context) error {
	if parsed.Selected() == nil || !slices.Contains(parsed.Args, parsed.Selected().Name) {
		root := parsed.Model.Node
		root.Flags = append(root.Flags, root.DefaultCmd.Flags...)
		parsed.Path = parsed.Path[:1]
	}
	return kong.DefaultHelpPrinter(options, parsed)
}

func buildVersion() string {
	if info, ok := debug.ReadBuildInfo(); version == "" && ok {
		return info.Main.Version
	}
	return version
}

// say writes a line to stderr, where nothing more can be done about a failure.
func (a *app) say(format string, args ...any) { _, _ = fmt.Fprintf(a.stderr, format+"\n", args...) }

// indented makes text of several lines safe to print, with its later lines set off.
func indented(text string) string {
	lines := strings.Split(strings.ReplaceAll(text, "\t", "  "), "\n")
	for i, line := range lines {
		lines[i] = render.Plain(line)
	}
	return strings.Join(lines, "\n       | ")
}

func isTerminal(w io.Writer) bool {
	file, ok := w.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

func (a *app) optionsFor(w io.Writer) render.Options {
	auto := a.Color == "auto" && isTerminal(w) && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"
	return render.Options{Color: auto || a.Color == "always", Excerpts: isTerminal(w), Quiet: a.Quiet, Verbose: a.Verbose, Version: buildVersion()}
}

// complain prints findings that stop a command, or one of its files.
func (a *app) complain(findings ...report.Finding) error {
	if err := render.Findings(a.stderr, findings, a.optionsFor(a.stderr)); err != nil {
		return err
	}
	return errReported
}
