package cli

import (
	"errors"
	"os"
	"reflect"
	"strings"
	"sync"

	"github.com/invaract/invaract-lint/internal/formats/yamldoc"
	"github.com/invaract/invaract-lint/internal/repo/project"
	"github.com/invaract/invaract-lint/internal/repo/source"
	"github.com/invaract/invaract-lint/internal/suggest"
	"github.com/invaract/invaract-lint/lint"
	"github.com/invaract/invaract-lint/report"
)

// scopeFlags says which contracts are judged, and by what.
type scopeFlags struct {
	Args []string `arg:"" optional:"" name:"policy-and-paths" help:"The policy, then the contracts' files or folders. Default: from the config."`

	Overlays               []string `help:"Further layers of policy, separated by commas. Repeatable." placeholder:"FILE"`
	Policy                 string   `help:"The policy, so that every argument is a path. Also $$INVARACT_POLICY." placeholder:"FILE" xor:"policy"`
	NoPolicy               bool     `help:"Use no policy, so that every argument is a path." xor:"policy"`
	WarnExpiringWithinDays int32    `help:"Warn of exemptions that lapse within N days. Default: 30." default:"30" placeholder:"N"`
	Today                  string   `help:"The date to judge by. Default: the local date." placeholder:"YYYY-MM-DD"`
	Base                   string   `help:"Compare with the merge base of REF. Default: from CI, the config, or the main branch." placeholder:"REF" xor:"base"`
	NoBase                 bool     `help:"Compare with nothing." xor:"base"`
}

type checkCommand struct {
	scopeFlags
	Staged     bool   `help:"Judge the Git index: the contracts that the commit touches."`
	NewOnly    bool   `help:"Turn an error into a warning if the base has it too."`
	PolicyFrom string `help:"With 'base', also judge the touched contracts by the base's policy and config. Default: head." enum:"head,base" default:"head" placeholder:"head|base"`
	Fix        bool   `help:"Write the version bumps that are needed, and refresh fingerprints."`
	FailOn     string `help:"The severity that gives exit code 1. Default: error." enum:"error,warning" default:"error" placeholder:"error|warning"`
	outputFlags
}

func (c *checkCommand) Run(a *app) error {
	options, err := c.options(a, c.Staged)
	err = errors.Join(err, c.check())
	if err != nil {
		return err
	}
	if err := spareFromReports(options, c.reportFiles()); err != nil {
		return err
	}
	options.Staged = c.Staged
	options.NewOnly = c.NewOnly
	options.PolicyFromBase = c.PolicyFrom == "base"
	if c.isOnlyText() {
		options.MostReaders = mostReadersInText
	}
	collectForCheck()
	result, err := lint.Run(options)
	if err == nil && c.Staged && outsideCommit() && len(result.Contracts) == 0 && result.Count(report.Error) == 0 {
		options.Staged = false
		result, err = lint.Run(options)
	}
	if err == nil && c.Fix {
		result, err = a.fix(result, options)
	}
	if errors.Is(err, lint.ErrNoRepository) {
		return usageError{err}
	}
	if err != nil {
		return err
	}
	result.FailOnWarning = c.FailOn == "warning"
	if err := c.write(a, result); err != nil || !result.Failed() {
		return err
	}
	return errReported
}

// outsideCommit reports whether pre-commit runs the hook by itself, as in "pre-commit run --all-files".
// Nothing need be staged then, and to check nothing would be a false pass.
func outsideCommit() bool { return os.Getenv("PRE_COMMIT") != "" && os.Getenv("GIT_INDEX_FILE") == "" }

func (f *scopeFlags) options(a *app, staged bool) (lint.Options, error) {
	today, err := parseDay("--today", f.Today)
	if err != nil {
		return lint.Options{}, err
	}
	options := lint.Options{
		Config: a.Config, Paths: f.Args,
		Policy: chosenPolicy(f.Policy, f.NoPolicy), NoPolicy: f.NoPolicy, Overlays: namedOverlays(f.Overlays),
		Today: today, WarnExpiringWithinDays: int(f.WarnExpiringWithinDays),
		Base: f.Base, NoBase: f.NoBase, Getenv: os.Getenv,
	}
	err = splitArguments(&options, staged)
	return options, err
}

// splitArguments takes the policy from the front of the paths, unless it is named elsewhere.
func splitArguments(options *lint.Options, staged bool) error {
	args := options.Paths
	if len(args) > 0 && !exists(args[0]) && (len(args) == 1 || !strings.ContainsAny(args[0], "./")) {
		if command := suggest.Nearest(args[0], commandNames()); command != "" {
			return usage("'%s' is neither a command nor a file. Did you mean '%s'?", args[0], command)
		}
	}
	// This is asked last, since it may have to read the whole index.
	isConfigured := sync.OnceValue(func() bool { return options.Config != "" || hasConfig(args, staged) })
	if len(args) > 0 && options.Policy == "" && !options.NoPolicy && (!holdsContracts(args[0]) || !isConfigured()) {
		options.Policy = args[0]
		options.Paths = args[1:]
	}
	switch {
	case len(options.Paths) > 0 || isConfigured():
		return nil
	case len(args) == 0:
		return usage("name a policy and the contracts, or run 'invaract-lint init' to write a config that does")
	}
	return usage("name the contracts after the policy '%s', or pass --no-policy if it is a path to check", args[0])
}

func commandNames() (names []string) {
	for field := range reflect.TypeFor[commands]().Fields() {
		if _, isCommand := field.Tag.Lookup("cmd"); isCommand {
			names = append(names, strings.ToLower(field.Name))
		}
	}
	return names
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

func hasConfig(args []string, staged bool) bool {
	// The first argument may be a policy from another repository, and the last one never is.
	root, err := source.Open("", args[max(len(args)-1, 0):])
	if err != nil {
		return false
	}
	defer root.Close()
	if project.FindConfig(root.Disk()).Name != "" {
		return true
	}
	if !staged || root.Repo == nil {
		return false
	}
	index, err := root.Repo.Index()
	return err == nil && project.FindConfig(root.Git(index)).Name != ""
}

// holdsContracts reports whether an argument cannot be meant as the policy.
func holdsContracts(path string) bool {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return err == nil && info.IsDir()
	}
	data, _ := source.ReadFile(path, yamldoc.MaxBytes) // the run reports what cannot be read
	return project.Classify(path, data).ID() != ""
}
