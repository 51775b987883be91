package site

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/invaract/invaract-lint/internal/repo/repotest"
)

func cardsOn(page string) int { return strings.Count(page, `<g class="card`) }

func TestAHubShowsAFewReadersAndListsThemAll(t *testing.T) {
	tree := repotest.Tree{configFile: "paths: [.]\n", "hub.yaml": repotest.Contract("hub", "gold.hub")}
	for i := range 50 {
		id := fmt.Sprint("reader", i)
		tree[id+".yaml"] = repotest.Contract(id, "gold."+id, "gold.hub")
	}
	pages := pagesOf(t, tree)
	if got := cardsOn(pages["contract-hub.html"]); got != 1+placesPerStep || pages["lineage.html"] != "" {
		t.Errorf("got %d cards, want %d, and no drawing of the whole", got, 1+placesPerStep)
	}
	says(t, pages, "contract-hub.html", "44 more datasets after gold.hub", "reader49 gold.hub")
	says(t, pages, "contract-reader7.html", "49 more datasets after gold.hub")
}

func TestAChainIsCutAtBothEnds(t *testing.T) {
	tree := repotest.Tree{configFile: "paths: [.]\n"}
	for i := range 40 {
		tree[fmt.Sprint(i, ".yaml")] = repotest.Contract(fmt.Sprint("c", i), fmt.Sprint("gold.t", i), fmt.Sprint("gold.t", (i+39)%40))
	}
	pages := pagesOf(t, tree)
	if got := cardsOn(pages["contract-c20.html"]); got != 1+2*mostSteps {
		t.Errorf("got %d cards, want %d", got, 1+2*mostSteps)
	}
	says(t, pages, "contract-c20.html", "1 more dataset before gold.t16", "1 more dataset after gold.t24")
}

func TestEachColumnOfAWideTableIsDrawnOnOneSheet(t *testing.T) {
	text := "id: wide\nversion: '1.0.0'\ninputs: [{name: raw, location: raw.wide}]\n" +
		"outputs:\n  - name: wide\n    location: gold.wide\n    schema:\n      fields:\n"
	for i := range 130 {
		text += fmt.Sprintf("        - {name: c%d, type: long}\n", i)
	}
	pages := pagesOf(t, repotest.Tree{configFile: "paths: [.]\n", "wide.yaml": text})
	for name, want := range map[string]int{"contract-wide.html": 60, "contract-wide~p2.html": 60, "contract-wide~p3.html": 10} {
		if got := strings.Count(pages[name], `<a class="column"`); got != want {
			t.Errorf("%s draws %d columns, want %d", name, got, want)
		}
		says(t, pages, name, fmt.Sprint(130-want, " other columns"), "Its columns take 3 pages")
	}
	if want := "contract-wide~p3.html#c-gold.wide.c129"; !strings.Contains(pages["search-index.js"], want) {
		t.Errorf("the search does not lead to %s", want)
	}
}

func TestLinksThatLeaveADrawingAreCounted(t *testing.T) {
	page := pagesOf(t, repotest.Shop(t))["contract-orders.html"]
	if got := strings.Count(page, `class="stub upstream"`); got != 2 {
		t.Errorf("got %d marks, want those of the country and the rows, which gold.daily_revenue takes from the customers", got)
	}
}

// Random graphs have circles, loops and loose cards.
func TestBoxesNeverOverlapAndRoutesSkipNoLayer(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 300 {
		var cards []*box
		for range 1 + random.IntN(12) {
			cards = append(cards, &box{height: 50 + random.IntN(400)})
		}
		var routes []*route
		for range random.IntN(20) {
			routes = append(routes, &route{from: cards[random.IntN(len(cards))], to: cards[random.IntN(len(cards))]})
		}
		width, height := arrange(cards, routes)
		boxes := slices.Clone(cards)
		for _, r := range routes {
			boxes = append(boxes, r.lanes...)
			if !r.turnsBack() && len(r.lanes) != r.to.layer-r.from.layer-1 {
				t.Fatalf("a route from layer %d to %d has %d lanes", r.from.layer, r.to.layer, len(r.lanes))
			}
		}
		for i, a := range boxes {
			if a.y < 0 || a.y+a.height > height || a.left() < 0 || a.right() > width {
				t.Fatalf("%+v is outside %d by %d", a, width, height)
			}
			for _, b := range boxes[:i] {
				if a.layer == b.layer && a.y <= b.y+b.height && b.y <= a.y+a.height {
					t.Fatalf("%+v overlaps %+v", a, b)
				}
			}
		}
	}
}

func TestLabelsAreCutByTheirWidth(t *testing.T) {
	for got, want := range map[string]string{
		cutEnd("amount", 6): "amount", cutEnd("amounts", 6): "amoun…", cutEnd("販売金額", 6): "販売…", cutStart("gold/orders", 7): "…orders",
	} {
		if got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
