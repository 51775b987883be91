package catalog

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/invaract/invaract-lint/internal/repo/repotest"
	"github.com/invaract/invaract-lint/internal/repo/source"
)

// dated is a commit on a day of March 2027, which may be out of the month's range. An empty text deletes its file.
type dated struct {
	day   int
	edits repotest.Tree
}

func march(day int) time.Time { return time.Date(2027, time.March, day, 0, 0, 0, 0, time.UTC) }

// violationsOf commits to a real repository, and words the violations from March 1 to 31. Commits are named #0, #1 and so on.
func violationsOf(t *testing.T, commits []dated) string {
	t.Helper()
	var stream strings.Builder
	for i, commit := range commits {
		fmt.Fprintf(&stream, "commit refs/heads/main\ncommitter T <t@example.com> %d +0000\ndata <<.\n#%d\n.\n", march(commit.day).Unix(), i)
		for name, text := range commit.edits {
			if text == "" {
				fmt.Fprintf(&stream, "D %s\n", name)
			} else {
				fmt.Fprintf(&stream, "M 100644 inline %s\ndata %d\n%s\n", name, len(text), text)
			}
		}
	}
	dir := t.TempDir()
	git := exec.Command("sh", "-ec", "git init -q -b main; git fast-import --quiet")
	git.Dir = dir
	git.Env = append(os.Environ(), "GIT_CONFIG_GLOBAL="+os.DevNull)
	git.Stdin = strings.NewReader(stream.String())
	if out, err := git.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	root, err := source.Open(dir, nil)
	if err != nil {
		t.Fatal(err)
	}
	defer root.Close()
	log, err := Violations(root, ViolationsQuestion{Since: march(1), Today: march(31)})
	if err != nil {
		t.Fatal(err)
	}
	return wordViolations(log)
}

func wordViolations(log *ViolationLog) string {
	event := func(e *Event) string {
		words := fmt.Sprint(e.Cause, " ", e.Day.Format("1/2"))
		if e.Commit != nil {
			words += " " + e.Commit.Subject
		}
		return words + strings.Repeat("?", e.AfterUnjudged)
	}
	var lines []string
	for _, v := range log.Violations {
		line := strings.Join(strings.Fields(fmt.Sprint(v.Contract, " ", v.Owner, " ", v.Rule, " ", v.Field)), " ") + ": " + event(&v.Began)
		if v.OpenAtStart {
			line += " (at start)"
		}
		if v.Warns {
			line += " (warn)"
		}
		if v.Ended == nil {
			lines = append(lines, line+", "+v.Status())
		} else {
			lines = append(lines, line+", "+event(v.Ended))
		}
	}
	for _, run := range log.Unjudged {
		lines = append(lines, fmt.Sprintf("%d unjudged from %s", len(run.Commits), run.Commits[0].Subject))
	}
	return strings.Join(lines, "\n")
}

func TestViolations(t *testing.T) {
	const (
		configFile = ".invaract-lint.yaml"
		file       = "contracts/tugs.yaml"
		config     = "policy: org.yaml\npaths: [contracts]\n"
		rule       = "version: \"1.0\"\npolicies:\n  - {id: lower, type: field_naming_convention, pattern: \"[a-z]+\"}\n"
		exemption  = "exemptions: [{contractId: tugs, policyIds: [lower], reason: r, reviewBy: \"2027-03-10\"}]\n"
		waiver     = "ignore: [{contract: docks, code: ROLE_CONFLICT, reason: r, until: \"2027-03-10\"}]\n"
	)
	type edits = repotest.Tree
	good := repotest.Contract("tugs", "gold.tugs") + "extensions: {owner: ann}\n"
	bad := strings.Replace(good, "name: id", "name: ID", 1)
	relaxed := strings.Replace(rule, "a-z", "a-zA-Z", 1)
	start := edits{configFile: config, "org.yaml": rule, file: good, "contracts/other.yaml": repotest.Contract("other", "gold.other")}
	broken := dated{2, start.With(edits{file: bad})}
	conflict := dated{2, start.With(edits{
		file:                   strings.Replace(good, "    schema", "    type: DATA_ASSET\n    schema", 1),
		"contracts/docks.yaml": repotest.Contract("docks", "gold.docks", "gold.tugs") + "    type: SOURCE\n",
	})}
	ruleOnTag := strings.Replace(rule, "}", ", when: {sensitivityTag: pii}}", 1)
	tagged := start.With(edits{"org.yaml": ruleOnTag, file: strings.Replace(bad, "name: ID", "name: ID, sensitivityTags: [pii]", 1)})
	const began = "tugs ann lower ID: committed 3/2 #0"

	for name, c := range map[string]struct {
		commits []dated
		want    string
	}{
		"none": {[]dated{{2, start}}, ""},
		"back again": {
			[]dated{broken, {3, edits{file: good}}, {4, edits{file: bad}}},
			began + ", mended 3/3 #1\ntugs ann lower ID: committed 3/4 #2, open",
		},
		"moved, shifted and handed over": {
			[]dated{broken, {3, edits{file: "", "contracts/a/b.yml": "# Moved.\n" + strings.Replace(bad, "ann", "bob", 1)}}},
			"tugs bob lower ID: committed 3/2 #0, open",
		},
		"a new id": {
			[]dated{broken, {3, edits{file: strings.Replace(bad, "id: tugs", "id: boats", 1)}}},
			"boats ann lower ID: committed 3/2 #0, open",
		},
		"a new name for its dataset": {
			[]dated{broken, {3, edits{file: strings.Replace(bad, "- name: ", "- name: all_", 1)}}},
			began + ", open",
		},
		"its tag removed":          {[]dated{{2, tagged}, {3, edits{file: bad}}}, began + ", tag-removed 3/3 #1"},
		"its tagged field removed": {[]dated{{2, tagged}, {3, edits{file: good}}}, began + ", mended 3/3 #1"},
		"two files with one id": {
			[]dated{broken, {3, edits{"contracts/copy.yaml": bad}}, {4, edits{file: good}}},
			began + ", mended 3/4 #2\ntugs ann lower ID: committed 3/3 #1, open",
		},
		"open at the start": {
			[]dated{{-9, broken.edits}, {-5, nil}, {3, edits{file: good}}},
			"tugs ann lower ID: earlier 2/23 #1 (at start), mended 3/3 #2",
		},
		"over before the start": {[]dated{{-9, broken.edits}, {0, edits{file: good}}}, ""},
		"warn mode": {
			[]dated{broken, {3, edits{"org.yaml": strings.Replace(rule, "}", ", mode: warn}", 1)}}},
			began + " (warn), open",
		},
		"exempted, and lapsed after the last commit": {
			[]dated{broken, {3, edits{"org.yaml": rule + exemption}}},
			began + ", exempted 3/3 #1\ntugs ann lower ID: lapsed 3/11, open",
		},
		"lapsed between two commits": {
			[]dated{{2, broken.edits.With(edits{"org.yaml": rule + exemption})}, {20, edits{file: good}}},
			"tugs ann lower ID: lapsed 3/11, mended 3/20 #1",
		},
		"lapsed before the start": {
			[]dated{{-20, broken.edits.With(edits{"org.yaml": rule + strings.Replace(exemption, "03-10", "02-20", 1)})}},
			"tugs ann lower ID: lapsed 2/21 (at start), open",
		},
		"waived, and lapsed": {
			[]dated{conflict, {3, edits{configFile: config + waiver}}},
			"docks ROLE_CONFLICT: committed 3/2 #0, waived 3/3 #1\ndocks ROLE_CONFLICT: lapsed 3/11, open",
		},
		"severity lowered": {
			[]dated{conflict, {3, edits{configFile: config + "severity: {ROLE_CONFLICT: warning}\n"}}},
			"docks ROLE_CONFLICT: committed 3/2 #0, rule-changed 3/3 #1",
		},
		"mended and exempted": {[]dated{broken, {3, edits{file: good, "org.yaml": rule + exemption}}}, began + ", mended 3/3 #1"},
		"rule removed":        {[]dated{broken, {3, edits{"org.yaml": "version: \"1.0\"\n"}}}, began + ", rule-removed 3/3 #1"},
		"rule relaxed":        {[]dated{broken, {3, edits{"org.yaml": relaxed}}}, began + ", rule-changed 3/3 #1"},
		"mended and relaxed":  {[]dated{broken, {3, edits{"org.yaml": relaxed, file: good}}}, began + ", mended 3/3 #1"},
		"contract removed":    {[]dated{broken, {3, edits{file: ""}}}, began + ", contract-removed 3/3 #1"},
		"contract excluded": {
			[]dated{broken, {3, edits{configFile: config + "exclude: [" + file + "]\n"}}},
			began + ", contract-skipped 3/3 #1",
		},
		"invalid for a while": {
			[]dated{broken, {3, edits{file: "[\n"}}, {4, edits{file: "", "contracts/a/tugs.yaml": "{\n"}}, {5, edits{"contracts/a/tugs.yaml": bad}}},
			began + ", open\ntugs ann INVALID_CONTRACT: committed 3/3 #1, mended 3/5 #3",
		},
		"invalid at the head": {
			[]dated{broken, {3, edits{file: "[\n"}}},
			began + ", unknown\ntugs ann INVALID_CONTRACT: committed 3/3 #1, open",
		},
		"an invalid neighbour": {
			[]dated{conflict, {3, edits{file: "[\n"}}, {4, nil}, {5, edits{file: good}}},
			"docks ROLE_CONFLICT: committed 3/2 #0, mended 3/5 #3\ntugs ann INVALID_CONTRACT: committed 3/3 #1, mended 3/5 #3",
		},
		"mended under an invalid policy": {
			[]dated{broken, {3, edits{"org.yaml": "[\n"}}, {4, edits{file: good}}, {5, edits{"org.yaml": rule}}},
			began + ", mended 3/5 #3??\n2 unjudged from #1",
		},
		"no config at first, no policy at last": {
			[]dated{{1, edits{file: bad}}, broken, {3, edits{"org.yaml": ""}}},
			"tugs ann lower ID: committed 3/2 #1?, unknown\n1 unjudged from #0\n1 unjudged from #2",
		},
		"a date that goes back": {
			[]dated{{2, start}, {5, edits{file: bad}}, {-400, edits{file: good}}, {7, nil}},
			"tugs ann lower ID: committed 3/5 #1, mended 3/5 #2",
		},
		"a date far ahead": {
			[]dated{{2, broken.edits.With(edits{"org.yaml": rule + exemption})}, {4000, nil}, {7, edits{file: good}}},
			"",
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			if got := violationsOf(t, c.commits); got != c.want {
				t.Errorf("got:\n%s\nwant:\n%s", got, c.want)
			}
		})
	}
}

func TestViolationsOfPlansEndOnlyWhereTheyWereLookedFor(t *testing.T) {
	const (
		file   = "contracts/sales/customers.yaml"
		values = "contracts/sales/order_values.yaml"
		job    = "contracts/sales/customers.py"
		plan   = "contracts/sales/customers.plan.json"
	)
	shop := repotest.Shop(t)
	leaking := shop.Replace(t, file, ", allowThrough: [sha2]", "")
	withoutRule := shop.Replace(t, file, "rules:\n  - {type: forbid_tag_flow, tags: [pii], allowThrough: [sha2]}\n", "")
	stale := shop.With(repotest.Tree{job: shop[job] + "edited = 1\n"})
	broken := shop.Replace(t, values, "gte: 0", "lte: -1")
	for _, c := range []struct {
		first, then repotest.Tree
		want        string
	}{
		{stale, repotest.Tree{job: shop[job]}, ", mended 3/3 #1"},
		{leaking, repotest.Tree{file: shop[file]}, ", rule-removed 3/3 #1"},
		{leaking, repotest.Tree{file: withoutRule[file]}, ", rule-removed 3/3 #1"},
		{leaking, repotest.Tree{file: strings.ReplaceAll(leaking[file], "sensitivityTags: [pii]", "sensitivityTags: []")}, ", tag-removed 3/3 #1"},
		{broken, repotest.Tree{values: shop[values]}, ", rule-removed 3/3 #1"},
		{leaking, repotest.Tree{plan: "{"}, ", unknown\n"},
		{leaking, repotest.Tree{plan: ""}, ", unknown\n"},
	} {
		if got := violationsOf(t, []dated{{2, c.first}, {3, c.then}}); !strings.Contains(got, "committed 3/2 #0"+c.want) {
			t.Errorf("got:\n%s\nwant one that ends in %q", got, c.want)
		}
	}
}
