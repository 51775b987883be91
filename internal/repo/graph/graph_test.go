package graph_test

import (
	"slices"
	"strconv"
	"testing"

	"github.com/invaract/invaract-lint/contract"
	"github.com/invaract/invaract-lint/internal/repo/graph"
	"github.com/invaract/invaract-lint/internal/repo/project"
	"github.com/invaract/invaract-lint/internal/repo/repotest"
	"github.com/invaract/invaract-lint/internal/repo/source"
)

func graphOf(view *project.View) *graph.Graph {
	return graph.New(view.Settings.Locations, view.Units())
}

func idsOf(units []*project.Unit) (ids []string) {
	for _, u := range units {
		ids = append(ids, u.ID())
	}
	return ids
}

func declarersOf(declarations []graph.Declaration) (ids []string) {
	for _, declaration := range declarations {
		ids = append(ids, declaration.Unit.ID())
	}
	return ids
}

func expect(t *testing.T, what string, got []string, want ...string) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("%s: got %q, want %q", what, got, want)
	}
}

// at stands for a dataset of a contract that is not in the graph.
func at(location contract.Location) graph.Declaration {
	return graph.Declaration{Unit: project.LoneUnit(source.NewFS(&source.Root{}, nil), source.File{}), Dataset: &contract.Dataset{Location: location}}
}

// column returns a field of a contract's first output.
func column(t *testing.T, view *project.View, id, field string) graph.Column {
	t.Helper()
	u := repotest.Find(t, view, id)
	return graph.Column{Declaration: graph.Declaration{Unit: u, Dataset: u.Contract().Outputs[0]}, Field: field}
}

func TestALocationIsFoundInEverySpelling(t *testing.T) {
	g := graphOf(repotest.Tree{
		".invaract-lint.yaml": "locations: {landing: s3://lake/orders}\n",
		"a.yaml":              repotest.Contract("writer", "s3://lake/orders"),
		"b.yaml":              repotest.Contract("by-ref", "gold.b", "ref://landing"),
		"c.yaml":              repotest.Contract("with-slash", "gold.c", "s3a://lake/orders/"),
		"d.yaml":              repotest.Contract("escaped", "gold.d", `"s3://lake/\x6frders"`),
		"e.yaml":              repotest.Contract("unrelated", "gold.e", "s3://pond/orders"),
		"f.yaml":              "id: invalid\ninputs: [{name: o, location: s3://lake/orders}]\n",
	}.Load(t, nil))
	expect(t, "readers", declarersOf(g.Readers(at("s3://lake/orders"))), "by-ref", "with-slash", "escaped")
	expect(t, "producers", declarersOf(g.Producers(at("ref://landing"))), "writer")
	expect(t, "by id", idsOf(g.ByID("unrelated")), "unrelated")
	expect(t, "an invalid contract", idsOf(g.ByID("invalid")))
}

func TestASearchOfTheTextFindsWhatParsingAllDoes(t *testing.T) {
	locations := []contract.Location{
		"lake/orders/v1", "lake/parcels/v1", "lake/v1", "${root}/orders/v1", "${root}/v1", "lake/${table}/v1", "lake/*/v1",
		`lake\orders\v1`, "lake/./orders//v1/day=1", "lake/orders/v1/eu", "s3://lake/v1", "s3a://lake/v1", "s3://${bucket}/v1",
		"lake/eu,us/v1", "lake/eu,*/v1", "lake/eu,us", "lake/eu,*",
	}
	tree := repotest.Tree{}
	for i, location := range locations {
		id := "reader" + strconv.Itoa(i)
		tree[id+".yaml"] = repotest.Contract(id, "gold."+id, "'"+string(location)+"'")
	}
	parsed := graphOf(tree.Load(t, nil))
	parsed.Contracts()
	for _, location := range locations {
		searched := graphOf(tree.Load(t, nil))
		expect(t, string(location), declarersOf(searched.Readers(at(location))), declarersOf(parsed.Readers(at(location)))...)
	}
}

func TestAGraphSpansSeveralViews(t *testing.T) {
	theirs := repotest.Tree{"a.yaml": repotest.Contract("theirs", "silver.orders")}.Load(t, nil)
	ours := repotest.Tree{"a.yaml": repotest.Contract("ours", "gold.totals", "silver.orders")}.Load(t, nil)
	g := graph.New(nil, slices.Concat(theirs.Units(), ours.Units()))
	expect(t, "producers", declarersOf(g.Producers(at("silver.orders"))), "theirs")
	expect(t, "readers", declarersOf(g.Readers(at("silver.orders"))), "ours")
}

func TestAroundLeavesOutWhatCannotBeANeighbour(t *testing.T) {
	view := repotest.Tree{
		"1.yaml": repotest.Contract("centre", "gold.totals", "silver.orders"),
		"2.yaml": repotest.Contract("producer", "silver.orders"),
		"3.yaml": repotest.Contract("reader", "mart.sums", "gold.totals"),
		"4.yaml": repotest.Contract("former", "mart.old", "gold.before"),
		"5.yaml": repotest.Contract("stranger", "gold.parcels", "silver.scans"),
	}.Load(t, nil)
	earlier := func() []*contract.Contract {
		return []*contract.Contract{project.Classify("1.yaml", []byte(repotest.Contract("centre", "gold.before"))).Contract}
	}
	around := graphOf(view).Around(view.Units()[:1], earlier)
	expect(t, "neighbours", idsOf(around.Contracts()), "centre", "producer", "reader", "former")
}

func downstream(view *project.View, changes ...graph.Change) [][]graph.Reader {
	all := make([][]graph.Reader, len(changes))
	graphOf(view).Downstream(changes, func(i int, readers []graph.Reader) { all[i] = slices.Clone(readers) })
	return all
}

func TestDownstreamFollowsOnlyTheColumnsThatDerive(t *testing.T) {
	view := repotest.Shop(t).Load(t, nil)
	for field, want := range map[string][]string{
		"amount":    {"order_values via orders", "daily_revenue via order_values", "country_totals via daily_revenue"},
		"order_day": {"order_values via orders", "daily_revenue via order_values"},
		"currency":  nil,
	} {
		change := graph.Change{Columns: []graph.Column{column(t, view, "orders", field)}}
		var got []string
		for _, reader := range downstream(view, change)[0] {
			got = append(got, reader.Unit.ID()+" via "+reader.Via.ID())
		}
		expect(t, field, got, want...)
	}
}

func TestASearchEndsInACircle(t *testing.T) {
	// The first job now reads what the second derives from its output.
	tree := repotest.Shop(t).
		Replace(t, "contracts/sales/order_values.yaml", "location: s3://shop-lake/gold/order_values", "location: raw.checkouts").
		Replace(t, "contracts/sales/order_values.yaml", "name: value,", "name: amount,").
		Replace(t, "contracts/sales/order_values.plan.json", `"path": "s3a://shop-lake/gold/order_values"`, `"table": "raw.checkouts"`).
		Replace(t, "contracts/sales/order_values.plan.json", `"name": "value"`, `"name": "amount"`)
	view := tree.Load(t, nil)
	start := column(t, view, "orders", "amount")
	readers := downstream(view, graph.Change{Columns: []graph.Column{start}})[0]
	if len(readers) != 1 {
		t.Errorf("got %d readers, want one", len(readers))
	}
}

func TestWatches(t *testing.T) {
	u := repotest.Find(t, repotest.Shop(t).Load(t, nil), "orders")
	for name, want := range map[string]bool{
		"contracts/sales/orders.sql":               true,
		"contracts/sales/orders.plan.json":         true,
		"contracts/sales/orders.fingerprints.json": true,
		"contracts/sales/order_values.py":          false,
		"README.md":                                false,
	} {
		if got := graph.Watches(u, []string{name}); got != want {
			t.Errorf("%s: got %v", name, got)
		}
	}
}

func TestChangesThatShareAPathGetTheReadersOfEachAlone(t *testing.T) {
	view := repotest.Shop(t).Load(t, nil)
	amount := []graph.Column{column(t, view, "orders", "amount")}
	changes := []graph.Change{
		{Columns: amount},
		{Columns: []graph.Column{column(t, view, "order_values", "value")}},
		{Columns: amount, IsNew: true},
		{Columns: amount},
	}
	together := downstream(view, changes...)
	if len(together[0]) == 0 {
		t.Fatal("nothing reads the amount")
	}
	for i, change := range changes {
		if alone := downstream(view, change)[0]; !slices.Equal(together[i], alone) {
			t.Errorf("change %d: got %v, want %v", i, together[i], alone)
		}
	}
}
