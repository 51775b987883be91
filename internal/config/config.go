// Package config reads .invaract-lint.yaml.
package config

import (
	"fmt"
	"strings"
	"time"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/invaract/invaract-lint/internal/celrule"
	"github.com/invaract/invaract-lint/internal/rulespec"
	"github.com/invaract/invaract-lint/internal/suggest"
	"github.com/invaract/invaract-lint/internal/yamldoc"
	"github.com/invaract/invaract-lint/report"
)

// FileName is the name of the config file.
const FileName = ".invaract-lint.yaml"

// Off is the severity that drops a finding.
const Off report.Severity = "off"

// Config is a config file's content. Paths are as written: relative to the file. The zero Config is the defaults.
type Config struct {
	Policy    string
	Overlays  []Overlay
	Paths     []string
	Exclude   []string
	Base      string
	Locations map[string]string
	// Options names the verification options that are on.
	Options []string
	Spark   string
	// AllowAdditive and AllowLogic free such changes from a version bump.
	AllowAdditive, AllowLogic bool
	Severity                  map[report.Code]report.Severity
	Ignore                    []*Waiver
	CustomTypes               map[string]Twin
	// Positions places each top-level key.
	Positions map[string]report.Position
}

// Overlay is a policy layer, for the contracts under Paths or else for all.
type Overlay struct {
	File  string
	Paths []string
}

// Waiver drops the findings of one code for one contract.
type Waiver struct {
	Contract string
	Code     report.Code
	Reason   string
	// Until is the last day in force. The zero time never lapses.
	Until    time.Time
	Position report.Position
}

// Twin stands in for a custom type's JVM class.
type Twin struct {
	Skip          bool
	Expr, Message string
	Position      report.Position
}

type reader struct{ *yamldoc.Reader }

// Parse reads a config file. The config is nil if any finding is an error.
func Parse(file string, data []byte) (*Config, []report.Finding) {
	c := &Config{Positions: map[string]report.Position{}}
	if onlyComments(data) {
		return c, nil
	}
	doc, root := yamldoc.Read(file, data, report.InvalidConfig)
	if root == nil {
		return nil, doc.Findings
	}
	r := reader{doc}
	r.RefuseUnknownKeys(root, "policy", "overlays", "paths", "exclude", "base", "locations", "options", "spark",
		"additive", "logic", "severity", "ignore", "customTypes")
	for n := range root.All {
		c.Positions[n.Key] = r.At(n)
	}
	c.Policy, c.Base, c.Spark = r.text(root.Get("policy")), r.text(root.Get("base")), r.text(root.Get("spark"))
	c.Paths, c.Exclude = r.texts(root.Get("paths")), r.globs(root.Get("exclude"))
	c.Options = rulespec.ReadOptions(doc, root.Get("options"))
	c.AllowAdditive = r.Choice(root.Get("additive"), "bump", "bump", "allow") == "allow"
	c.AllowLogic = r.Choice(root.Get("logic"), "bump", "bump", "allow") == "allow"
	for _, n := range items(root.Get("overlays")) {
		c.Overlays = append(c.Overlays, r.overlay(n))
	}
	c.Locations = map[string]string{}
	for n := range r.Entries(root.Get("locations")) {
		c.Locations[strings.TrimPrefix(n.Key, "ref://")] = r.text(n)
	}
	r.severity(c, root.Get("severity"))
	for n := range r.Maps(root.Get("ignore")) {
		c.Ignore = append(c.Ignore, r.waiver(n))
	}
	c.CustomTypes = map[string]Twin{}
	for n := range r.Entries(root.Get("customTypes")) {
		c.CustomTypes[n.Key] = r.twin(n)
	}
	if report.HasError(r.Findings) {
		return nil, r.Findings
	}
	return c, r.Findings
}

func onlyComments(data []byte) bool {
	for line := range strings.Lines(yamldoc.Text(data)) {
		if line = strings.TrimSpace(line); line != "" && line != "---" && line[0] != '#' {
			return false
		}
	}
	return true
}

// text reads a scalar as typed. Invaract never reads this file, so nothing needs quotes.
func (r reader) text(n *yamldoc.Node) string {
	if r.Is(n, yamldoc.Scalar) && strings.TrimSpace(n.Text) == "" {
		r.Fail(n, "the value is blank", "Give it a value, or remove it.")
	}
	return n.String()
}

// items returns a list's items, or the lone value that stands for a list of one.
func items(n *yamldoc.Node) (all []*yamldoc.Node) {
	if n != nil && n.Kind != yamldoc.List {
		return []*yamldoc.Node{n}
	}
	for item := range n.All {
		all = append(all, item)
	}
	return all
}

func (r reader) texts(n *yamldoc.Node) (all []string) {
	for _, item := range items(n) {
		all = append(all, r.text(item))
	}
	return all
}

func (r reader) globs(n *yamldoc.Node) []string {
	globs := r.texts(n)
	for _, glob := range globs {
		if !doublestar.ValidatePattern(glob) {
			r.Fail(n, fmt.Sprintf("'%s' is not a valid glob", glob), "Write a glob such as contracts/legacy/**.")
		}
	}
	return globs
}

func (r reader) overlay(n *yamldoc.Node) Overlay {
	if n.Kind != yamldoc.Map {
		return Overlay{File: r.text(n)}
	}
	r.RefuseUnknownKeys(n, "file", "paths")
	return Overlay{File: r.text(r.Need(n, "file")), Paths: r.globs(n.Get("paths"))}
}

// tunable checks that a code exists and, if it is being lowered, that it may be.
func (r reader) tunable(n *yamldoc.Node, name string, lowered bool) report.Code {
	switch check := report.Code(name).Check(); {
	case check.Code == "":
		fix := "Run 'invaract-lint explain' for the list."
		if nearest := suggest.Nearest(name, report.Names()); nearest != "" {
			fix = suggest.Fix(name, []string{nearest})
		}
		r.Fail(n, fmt.Sprintf("'%s' is not a finding code", name), fix)
	case check.Fixed && lowered:
		r.Add(report.IneffectiveSetting, n, fmt.Sprintf("the config cannot lower or waive %s", name), "Remove it. Only a policy's own exemptions free a contract from its rules.")
	}
	return report.Code(name)
}

func (r reader) severity(c *Config, severities *yamldoc.Node) {
	c.Severity = map[report.Code]report.Severity{}
	for n := range r.Entries(severities) {
		severity := report.Severity(r.Choice(n, "", string(report.Error), string(report.Warning), string(Off)))
		lowered := severity != report.Error && severity != report.Code(n.Key).Check().Severity
		c.Severity[r.tunable(n, n.Key, lowered)] = severity
	}
}

func (r reader) waiver(n *yamldoc.Node) *Waiver {
	r.RefuseUnknownKeys(n, "contract", "code", "reason", "until")
	w := &Waiver{Contract: r.text(r.Need(n, "contract")), Reason: r.text(r.Need(n, "reason")), Until: r.Date(n.Get("until")), Position: r.At(n)}
	if code := r.Need(n, "code"); r.Is(code, yamldoc.Scalar) {
		w.Code = r.tunable(code, code.Text, true)
	}
	return w
}

func (r reader) twin(n *yamldoc.Node) Twin {
	twin := Twin{Skip: n.String() == "skip", Position: r.At(n)}
	switch {
	case twin.Skip:
	case n.Kind != yamldoc.Map:
		r.Fail(n, "expected 'skip' or a CEL twin, found "+yamldoc.Describe(n), "Write {expr: ..., message: ...}, or skip.")
	default:
		r.RefuseUnknownKeys(n, "expr", "message")
		twin.Expr, twin.Message = r.text(r.Need(n, "expr")), r.text(n.Get("message"))
		if _, err := celrule.Compile(twin.Expr, "contract", "dataset", "mutation", "rule"); err != nil && twin.Expr != "" {
			r.Fail(n.Get("expr"), "the CEL expression is invalid: "+err.Error(), "Mend it. A twin sees 'contract', 'rule', and 'dataset' or 'mutation'.")
		}
	}
	return twin
}
