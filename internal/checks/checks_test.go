package checks

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/invaract/invaract-lint/internal/repo/baseline"
	"github.com/invaract/invaract-lint/internal/repo/project"
	"github.com/invaract/invaract-lint/internal/repo/repotest"
	"github.com/invaract/invaract-lint/report"
)

type tree = repotest.Tree

const (
	configFile  = ".invaract-lint.yaml"
	orderValues = "contracts/sales/order_values"
)

// inputFor judges all of a tree. base may be nil.
func inputFor(t *testing.T, base, head tree) Input {
	t.Helper()
	view := head.Load(t, nil)
	today := time.Date(2026, time.June, 1, 0, 0, 0, 0, time.UTC)
	input := Input{View: view, Settings: view.Settings, Today: today, Units: view.Units(), Selected: view.Units()}
	if base != nil {
		earlier := base.Load(t, nil)
		input.Base = &Base{Pairs: baseline.Pair(earlier, view, view.Units()), Settings: earlier.Settings}
	}
	return input
}

func findingsOn(input Input) []report.Finding {
	return slices.Concat(OnSettings(input), OnContracts(input).Findings, OnSettingsChange(input))
}

// placed leaves out the notes on what Invaract itself would reject, which the example's config switches off.
func placed(findings []report.Finding) (lines []string) {
	for _, f := range findings {
		if f.Code != report.RuntimeWouldReject {
			lines = append(lines, fmt.Sprint(f.Position, " ", f.Code))
		}
	}
	return lines
}

type example struct {
	check      *Check
	base, head tree
	want       []string
}

func examples(t *testing.T) []example {
	t.Helper()
	shop := repotest.Shop(t)
	one := tree{"a.yaml": repotest.Contract("a", "gold.a")}
	two := one.With(tree{"b.yaml": repotest.Contract("b", "gold.b", "gold.a")})
	withConfig := func(files tree, text string) tree { return files.With(tree{configFile: text}) }
	withPolicy := func(files tree, text string) tree {
		return withConfig(files, "policy: org.yaml\n").With(tree{"org.yaml": "version: '1.0'\n" + text})
	}
	const needsFormat = "policies: [{id: delta, type: require_format, formats: [delta]}]\n"
	overlaid := tree{configFile: "overlays: [{file: bu.yaml, paths: [bu]}]\n", "bu.yaml": "version: '1.0'\n"}
	return []example{
		{
			check: duplicateRules,
			head: withPolicy(one, needsFormat).With(tree{
				configFile: "policy: org.yaml\noverlays: [bu.yaml]\n",
				"bu.yaml":  "version: '1.0'\n" + needsFormat,
			}),
			want: []string{"bu.yaml:2:12 DUPLICATE_POLICY_ID"},
		},
		{
			check: controlTables,
			head:  withPolicy(one, "controlTables: [{location: ops.log, owner: ops, reviewBy: 2026-05-31}]\n"),
			want:  []string{"org.yaml:2:17 CONTROL_TABLE_EXPIRED"},
		},
		{
			check: injectedRules,
			head:  withPolicy(one, "inject: {rules: [{type: unheard_of}]}\n"),
			want:  []string{"org.yaml:2:18 UNKNOWN_RULE_TYPE"},
		},
		{
			check: overlayPaths,
			head:  withConfig(one, "overlays: [{file: bu.yaml, paths: [nowhere]}]\n").With(tree{"bu.yaml": "version: '1.0'\n"}),
			want:  []string{".invaract-lint.yaml:1:1 INEFFECTIVE_SETTING"},
		},
		{
			check: upstreams,
			head:  withConfig(one, "upstreams: [nowhere]\n"),
			want:  []string{".invaract-lint.yaml:1:1 PATH_NOT_FOUND"},
		},
		{
			check: unreadNeighbours,
			head: withConfig(one, "upstreams: [theirs]\n").With(tree{
				"theirs/near.yaml": "id: near\noutputs: [{name: a, location: GOLD.a}]\n",
				"theirs/far.yaml":  "id: far\noutputs: [{name: a, location: gold.a2}]\n",
			}),
			want: []string{"theirs/near.yaml PATH_UNCHECKED"},
		},
		{
			check: unreadPlans,
			head: withConfig(two.Without("a.yaml"), "upstreams: [theirs]\n").With(tree{
				"b.plan.json":        "{",
				"theirs/a.yaml":      one.Replace(t, "a.yaml", "long", "long, sensitivityTags: [pii]")["a.yaml"],
				"theirs/a.plan.json": "{",
			}),
			want: []string{"theirs/a.plan.json PATH_UNCHECKED"},
		},
		{
			check: pins,
			head:  one.Replace(t, "a.yaml", "outputs:", "extensions: {invaractLint: {pins: {b: '1.0'}}}\noutputs:"),
			want:  []string{"a.yaml:3:36 PIN_UNKNOWN"},
		},
		{
			check: skippedTypes,
			head:  withConfig(one, "customTypes: {ours: skip}\n"),
			want:  []string{".invaract-lint.yaml:1:15 CUSTOM_TYPE_SKIPPED"},
		},
		{
			check: document,
			head:  tree{"bu.yaml": "policies: []\n", "lfs.yaml": "version https://git-lfs.github.com/spec/v1\n"},
			want:  []string{"bu.yaml POLICY_NOT_USED", "lfs.yaml PATH_UNCHECKED"},
		},
		{
			check: orgPolicy,
			head:  withPolicy(one, needsFormat),
			want:  []string{"a.yaml:4:5 ORG_POLICY_VIOLATION"},
		},
		{
			check: ruleTypes,
			head:  one.Replace(t, "a.yaml", "outputs:", "rules: [{type: unheard_of}]\noutputs:"),
			want:  []string{"a.yaml:3:9 UNKNOWN_RULE_TYPE"},
		},
		{
			check: recording,
			head:  one.With(tree{"a.sql": "SELECT 1"}),
			want:  []string{"a.yaml:1:1 PLAN_MISSING"},
		},
		{
			check: recording,
			head:  one.With(tree{"a.plan.json": "{"}),
			want:  []string{"a.plan.json INVALID_PLAN"},
		},
		{
			check: recording,
			head:  shop.Replace(t, orderValues+".py", "1.2", "1.3"),
			want:  []string{orderValues + ".yaml:1:1 PLAN_STALE"},
		},
		{
			check: recording,
			head:  one.With(tree{"a.plan.json": "", "a.fingerprints.json": ""}),
			want:  []string{"a.plan.json INVALID_PLAN", "a.fingerprints.json INVALID_PLAN"},
		},
		{
			check: fingerprints,
			head:  shop.Without(orderValues + ".fingerprints.json"),
			want:  []string{orderValues + ".fingerprints.json FINGERPRINT_STALE"},
		},
		{
			check: verification,
			head:  shop.Replace(t, orderValues+".yaml", "saveMode: overwrite", "saveMode: append"),
			want:  []string{orderValues + ".yaml:11:5 OUTPUT_SAVE_MODE_MISMATCH"},
		},
		{
			check: uncheckedRules,
			head: withPolicy(one, "inject: {rules: [{type: forbid_cross_join}]}\n").
				Replace(t, "a.yaml", "outputs:", "rules: [{type: compatibility}, {type: forbid_cross_join}]\noutputs:"),
			want: []string{"a.yaml:3:32 RULES_UNCHECKED", "a.yaml:1:1 RULES_UNCHECKED"},
		},
		{
			check: leftOverlays,
			base:  overlaid.With(tree{"bu/a.yaml": one["a.yaml"]}),
			head:  overlaid.With(one),
			want:  []string{"a.yaml:1:1 POLICY_WEAKENED"},
		},
		{
			check: comparison,
			base:  shop,
			head:  shop.Without(orderValues+".py", orderValues+".plan.json", orderValues+".fingerprints.json"),
			want:  []string{orderValues + ".yaml:1:1 PLAN_MISSING"},
		},
		{
			check: comparison,
			base:  tree{"a.yaml": "id: a\n"},
			head:  one,
			want:  []string{"a.yaml:1:1 NOT_COMPARED"},
		},
		{
			check: version,
			base:  one,
			head:  one.Replace(t, "a.yaml", "long", "string"),
			want:  []string{"a.yaml:2:1 VERSION_BUMP_REQUIRED"},
		},
		{
			check: version,
			base:  one,
			head:  one.Replace(t, "a.yaml", "1.0.0", "0.9.0"),
			want:  []string{"a.yaml:2:1 VERSION_DOWNGRADE"},
		},
		{
			check: duplicates,
			head:  one.With(tree{"b.yaml": repotest.Contract("a", "gold.b")}),
			want:  []string{"a.yaml:1:1 DUPLICATE_CONTRACT_ID", "b.yaml:1:1 DUPLICATE_CONTRACT_ID"},
		},
		{
			check: duplicates,
			head:  one.With(tree{"b.yaml": repotest.Contract("b", "gold.a")}),
			want:  []string{"a.yaml:5:5 DUPLICATE_PRODUCER", "b.yaml:5:5 DUPLICATE_PRODUCER"},
		},
		{
			check: reliance,
			head:  two.Replace(t, "a.yaml", "long", "string"),
			want:  []string{"b.yaml:10:23 INPUT_NOT_PROMISED"},
		},
		{
			check: pins,
			head:  two.Replace(t, "b.yaml", "outputs:", "extensions: {invaractLint: {pins: {a: '0.1'}}}\noutputs:"),
			want:  []string{"b.yaml:3:36 PIN_OUTDATED"},
		},
		{
			check: typeGuarantees,
			head: withPolicy(two, "typeGuarantees: {enabled: [data_asset_schema_consistency]}\n").
				Replace(t, "a.yaml", "long", "integer").
				Replace(t, "a.yaml", "location: gold.a", "location: gold.a\n    type: DATA_ASSET").
				Replace(t, "b.yaml", "location: gold.a", "location: gold.a\n    type: DATA_ASSET"),
			want: []string{"a.yaml:7:23 TYPE_GUARANTEE_VIOLATION", "b.yaml:11:23 TYPE_GUARANTEE_VIOLATION"},
		},
		{
			check: removals,
			base:  two,
			head:  one,
			want:  []string{"b.yaml CONTRACT_REMOVED"},
		},
		{
			check: weakenedLayers,
			base:  withPolicy(one, needsFormat),
			head:  withPolicy(one, ""),
			want:  []string{"org.yaml POLICY_WEAKENED"},
		},
		{
			check: weakenedConfig,
			base:  withConfig(one, "{}"),
			head:  withConfig(one, "severity: {PIN_OUTDATED: 'off'}\n"),
			want:  []string{".invaract-lint.yaml:1:1 POLICY_WEAKENED"},
		},
	}
}

// runOnly switches the other checks off for the length of a test.
func runOnly(t *testing.T, check *Check) {
	t.Helper()
	listed := all
	t.Cleanup(func() { all = listed })
	all = slices.DeleteFunc(slices.Clone(listed), func(other *Check) bool { return other != check })
}

func TestEachCheckFindsItsFault(t *testing.T) {
	for _, e := range examples(t) {
		t.Run(e.check.Name, func(t *testing.T) {
			runOnly(t, e.check)
			findings := findingsOn(inputFor(t, e.base, e.head))
			if got := placed(findings); !slices.Equal(got, e.want) {
				t.Errorf("got %q, want %q", got, e.want)
			}
			for _, f := range findings {
				// The verifier's codes are its own.
				if e.check != verification && !slices.Contains(e.check.Codes, f.Code) {
					t.Errorf("the check does not list %s", f.Code)
				}
			}
		})
	}
}

func TestEachCheckHasAnExample(t *testing.T) {
	known := examples(t)
	for _, check := range all {
		if !slices.ContainsFunc(known, func(e example) bool { return e.check == check }) {
			t.Errorf("%s has no example", check.Name)
		}
	}
}

func TestTheExampleRepositoryIsClean(t *testing.T) {
	shop := repotest.Shop(t)
	input := inputFor(t, shop, shop)
	result := OnContracts(input)
	if got := placed(findingsOn(input)); got != nil || len(result.Changes) > 0 || len(result.Proofs) == 0 {
		t.Errorf("got the findings %q, %d changes and %d proofs", got, len(result.Changes), len(result.Proofs))
	}
}

func TestAnUnselectedContractIsJudgedOnlyOnWhatItNeedsFromASelectedOne(t *testing.T) {
	head := tree{
		"a.yaml": repotest.Contract("a", "gold.a"),
		"b.yaml": repotest.Contract("b", "gold.b", "gold.a"),
		"b.sql":  "SELECT 'this job has no plan'",
	}.Replace(t, "a.yaml", "long", "string")
	input := inputFor(t, nil, head)
	input.Selected = []*project.Unit{repotest.Find(t, input.View, "a")}
	want := []string{"b.yaml:10:23 INPUT_NOT_PROMISED"}
	if got := placed(findingsOn(input)); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAVersionFindingCarriesItsEdit(t *testing.T) {
	base := tree{"a.yaml": repotest.Contract("a", "gold.a")}
	findings := findingsOn(inputFor(t, base, base.Replace(t, "a.yaml", "long", "string")))
	want := []report.Edit{{
		Start: report.Position{File: "a.yaml", Line: 2, Column: 10},
		End:   report.Position{File: "a.yaml", Line: 2, Column: 15},
		Text:  "2.0.0",
	}}
	if len(findings) != 1 || !slices.Equal(findings[0].Edits, want) {
		t.Errorf("got %+v, want the edits %+v", findings, want)
	}
}

func TestAChangedContractIsNotHiddenByItsNamesakesOrFellowProducers(t *testing.T) {
	reader := repotest.Contract("reader", "gold.b", "gold.a") + "extensions: {invaractLint: {pins: {changed: '1.0'}}}\n"
	head := tree{
		"a-namesake.yaml": repotest.Contract("changed", "gold.other"),
		"changed.yaml":    repotest.Contract("changed", "gold.a"),
		"reader.yaml":     reader,
	}.Replace(t, "changed.yaml", "long", "string").Replace(t, "changed.yaml", "1.0.0", "2.0.0")
	for i := range maxProducers {
		id := fmt.Sprint("a", i)
		head[id+".yaml"] = repotest.Contract(id, "gold.a")
	}
	input := inputFor(t, nil, head)
	input.Selected = []*project.Unit{repotest.Find(t, input.View, "changed.yaml")}
	got := placed(findingsOn(input))
	for _, want := range []string{"reader.yaml:10:23 INPUT_NOT_PROMISED", "reader.yaml:11:36 PIN_OUTDATED"} {
		if !slices.Contains(got, want) {
			t.Errorf("got %q, which lacks %q", got, want)
		}
	}
}
