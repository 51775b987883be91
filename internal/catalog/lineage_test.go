package catalog

import (
	"slices"
	"strings"
	"testing"

	"github.com/invaract/invaract-lint/internal/repo/project"
	"github.com/invaract/invaract-lint/internal/repo/repotest"
)

// port has a circle, a CSV that is read by position, a struct, a UDF and a reader without a plan.
func port(t *testing.T) repotest.Tree {
	t.Helper()
	return repotest.Read(t, "testdata/port")
}

func trailOf(t *testing.T, c *Catalog, target string, q Question) *Trail {
	t.Helper()
	var err error
	if target != "" {
		q.Target, err = c.Find(target)
	}
	if err != nil {
		t.Fatal(err)
	}
	trails, err := c.Lineage(q)
	if err != nil {
		t.Fatal(err)
	}
	return trails[0]
}

// short leaves out all of a column's location but its last part.
func short(column *Column) string {
	location := string(column.Place.Location)
	return strings.TrimSuffix(location[strings.LastIndexAny(location, "./")+1:]+"."+column.Field, ".")
}

func shortNames(columns []*Column) string {
	var names []string
	for _, column := range columns {
		names = append(names, short(column))
	}
	return strings.Join(names, " ")
}

func TestEachSourceHasItsRole(t *testing.T) {
	c := New(port(t).Load(t, nil))
	for target, want := range map[string]string{
		"calls.ship":         "arrivals.ship identity",
		"calls.fee":          "arrivals.flag conditional, arrivals.tons transformation",
		"calls.earlier_tons": "arrivals.at window, arrivals.ship window, arrivals.tons transformation",
		"calls.token":        "arrivals.master.name transformation masked",
		"calls.master.rank":  "arrivals.master.rank identity",
		"ledger.due":         "calls.fee aggregation, rebates.rebate aggregation",
		"ledger.masters":     "calls.master.name aggregation masked",
		"rebates.rebate":     "ledger.due transformation",
	} {
		trail := trailOf(t, c, target, Question{Direction: Upstream})
		if got := roles(trail, trail.Starts[0]); got != want {
			t.Errorf("%s: got %q, want %q", target, got, want)
		}
	}
	trail := trailOf(t, c, "ledger.due", Question{Direction: Upstream})
	const want = "calls.ship groupBy, calls.ship join, rebates.ship join, calls rows, rebates rows"
	if got := roles(trail, trail.Starts[1]); got != want {
		t.Errorf("the rows: got %q, want %q", got, want)
	}
}

func roles(trail *Trail, column *Column) string {
	var all []string
	for _, link := range trail.Links(column) {
		text := short(link.From) + " " + string(link.Role)
		if link.Masked {
			text += " masked"
		}
		all = append(all, text)
	}
	return strings.Join(all, ", ")
}

func TestTrailsCrossContractsAndEndOnACircle(t *testing.T) {
	for _, c := range []struct {
		target string
		Question
		want string
	}{
		{"s3://lake/raw/arrivals.tons", Question{Direction: Downstream}, "arrivals.tons calls.fee calls.earlier_tons ledger.due rebates.rebate"},
		{"calls.at", Question{Direction: Downstream}, "arrivals.at calls.earlier_tons calls ledger rebates"},
		{"calls.master", Question{Direction: Downstream}, "calls.master.name calls.master.rank ledger.masters"},
		{"calls.token", Question{Direction: Upstream, Tag: "pii"}, "calls.token arrivals.master.name"},
		{"", Question{Tag: "PII"}, "ledger.masters calls.token calls.master.name arrivals.master.name"},
	} {
		if got := shortNames(trailOf(t, New(port(t).Load(t, nil)), c.target, c.Question).Columns); got != c.want {
			t.Errorf("%s %+v: got %q, want %q", c.target, c.Question, got, c.want)
		}
	}
}

func TestTheWholeRepositoryReachesEveryColumnFromItsStarts(t *testing.T) {
	for _, tree := range []repotest.Tree{port(t), repotest.Shop(t)} {
		for _, direction := range []Direction{Upstream, Downstream} {
			trail := trailOf(t, New(tree.Load(t, nil)), "", Question{Direction: direction})
			reached := slices.Clone(trail.Starts)
			for i := 0; i < len(reached); i++ {
				for _, link := range trail.Links(reached[i]) {
					if beyond := trail.Beyond(link); trail.GoesOnAfter(link) && !slices.Contains(reached, beyond) {
						reached = append(reached, beyond)
					}
				}
			}
			if len(reached) != len(trail.Columns) || len(trail.Starts) == len(reached) {
				t.Errorf("%s: %d starts reach %d of %d columns", direction, len(trail.Starts), len(reached), len(trail.Columns))
			}
		}
	}
}

func TestATrailSaysWhereAPlanIsWanting(t *testing.T) {
	for _, c := range []struct {
		tree      repotest.Tree
		target    string
		direction Direction
		want      string
	}{
		{port(t), "calls.master.name", Downstream, "letters missing"},
		{port(t), "calls.master.rank", Downstream, ""},
		{port(t).Without("ledger.plan.json"), "calls.master.rank", Downstream, "ledger missing"},
		{port(t).Without("calls.plan.json"), "calls.fee", Upstream, "calls missing"},
		{port(t).With(repotest.Tree{"calls.plan.json": "{"}), "calls.fee", Upstream, "calls unreadable"},
		{port(t).Replace(t, "calls.sql", "* 2", "* 3"), "calls.fee", Upstream, "calls stale"},
	} {
		trail := trailOf(t, New(c.tree.Load(t, nil)), c.target, Question{Direction: c.direction})
		var got []string
		for _, gap := range trail.Gaps(trail.Starts[0]) {
			got = append(got, gap.ID+" "+string(gap.Plan()))
		}
		if strings.Join(got, ", ") != c.want {
			t.Errorf("%s %s: got %q, want %q", c.target, c.direction, got, c.want)
		}
	}
}

func TestATargetHasSeveralSpellings(t *testing.T) {
	c := New(port(t).Load(t, nil))
	for _, target := range []string{"calls.fee", "calls.yaml.fee", "./calls.yaml.FEE", "port.calls.fee", "spark_catalog.Port.Calls.fee"} {
		if got := short(trailOf(t, c, target, Question{}).Starts[0]); got != "calls.fee" {
			t.Errorf("%s: got %s", target, got)
		}
	}
}

func TestWhatDoesNotExistGetsTheNearestNames(t *testing.T) {
	c := New(port(t).With(repotest.Tree{"broken.yaml": "id: broken\nversion: one\noutputs: []"}).Load(t, nil))
	for target, want := range map[string]string{
		"ledgr":         "Did you mean 'ledger'?",
		"port.cals.fee": "Did you mean 'port.calls.fee'?",
		"earlier_tons":  "Did you mean 'calls.earlier_tons', 'port.calls.earlier_tons'?",
		"calls.fees":    "'calls' has no column 'fees'. Did you mean 'fee'?",
		"letters.text":  "No contract declares its columns",
		"broken.id":     "broken.yaml is not a valid contract",
		".":             "is no contract, location or column",
	} {
		found, err := c.Find(target)
		if err == nil {
			_, err = c.Lineage(Question{Target: found})
		}
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", target, err, want)
		}
	}
	if _, err := c.Lineage(Question{Tag: "pi"}); err == nil || !strings.Contains(err.Error(), "Did you mean 'pii'?") {
		t.Error(err)
	}
	if gaps := c.LeftOut(); len(gaps) != 1 || gaps[0].File != "broken.yaml" {
		t.Errorf("%+v", gaps)
	}
}

func TestAQuestionReadsOnlyThePlansOnItsWay(t *testing.T) {
	files := repotest.Shop(t).Files(t)
	trailOf(t, New(files.Load(t, nil)), "order_values.value", Question{Direction: Upstream})
	read := slices.DeleteFunc(files.TakeRead(), func(name string) bool { return !strings.HasSuffix(name, ".plan.json") })
	if want := []string{"contracts/sales/order_values.plan.json", "contracts/sales/orders.plan.json"}; !slices.Equal(slices.Compact(read), want) {
		t.Errorf("read %q", read)
	}
}

func TestAStubIsLeftOutAloud(t *testing.T) {
	const config = ".invaract-lint.yaml"
	tree := port(t).With(repotest.Tree{"stub.yaml": "id: broken\n", "other.yaml": "services: {}\n"})
	for want, tree := range map[string]repotest.Tree{
		"other.yaml stub.yaml": tree,
		"stub.yaml":            tree.Without(config),
		config:                 port(t).With(repotest.Tree{config: "paths: [.]\nupstreams: [gone]\n"}),
	} {
		view, _ := project.Load(tree.Files(t).FS(), project.Request{SearchWorkDir: true}, nil)
		var files []string
		for _, gap := range New(view).LeftOut() {
			files = append(files, gap.File)
		}
		if got := strings.Join(files, " "); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestATagReachesAJobThatDoesNotDeclareItsInput(t *testing.T) {
	tree := port(t).Replace(t, "ledger.yaml", "  - {name: calls, location: port.calls}\n", "")
	reached := shortNames(trailOf(t, New(tree.Load(t, nil)), "", Question{Tag: "pii"}).Columns)
	if !strings.Contains(reached, "ledger.masters") {
		t.Errorf("it reaches only %s", reached)
	}
}
