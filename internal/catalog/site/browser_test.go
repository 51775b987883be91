//go:build browser

package site

import (
	"errors"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/go-rod/rod"
	"github.com/go-rod/rod/lib/cdp"
	"github.com/go-rod/rod/lib/input"
	"github.com/go-rod/rod/lib/launcher"
	"github.com/go-rod/rod/lib/proto"

	"github.com/invaract/invaract-lint/internal/repo/repotest"
)

func startChromium(t *testing.T) *rod.Browser {
	t.Helper()
	program, err := exec.LookPath("chromium")
	must(t, err)
	chromium := launcher.New().Bin(program).Leakless(false).UserDataDir(t.TempDir()).NoSandbox(os.Geteuid() == 0)
	chromium.Set("disable-gpu").Set("disable-quic").Set("no-first-run")
	chromium.Set("disable-background-networking").Set("disable-component-update").Set("disable-sync")
	address, err := chromium.Launch()
	must(t, err)
	browser := rod.New().ControlURL(address)
	must(t, browser.Connect())
	t.Cleanup(func() {
		if browser.Close() != nil {
			chromium.Kill()
		}
		chromium.Cleanup()
	})
	return browser
}

// tab is a page that fails its test on a complaint of the browser, or a request beyond the site.
type tab struct {
	*rod.Page
	t *testing.T
}

func openTab(t *testing.T, browser *rod.Browser, base, name string) tab {
	t.Helper()
	const patience = 40 * time.Second
	page := browser.MustPage().Timeout(patience).WithPanic(func(failure any) { t.Fatal(failure) })
	listening, stop := page.WithCancel()
	requests := 0
	listen := listening.EachEvent(
		func(e *proto.RuntimeExceptionThrown) {
			t.Errorf("exception: %s", e.ExceptionDetails.Exception.Description)
		},
		func(e *proto.RuntimeConsoleAPICalled) { t.Errorf("console.%s was called", e.Type) },
		func(e *proto.LogEntryAdded) { t.Errorf("the console says: %s", e.Entry.Text) },
		func(e *proto.NetworkRequestWillBeSent) {
			requests++
			if !strings.HasPrefix(e.Request.URL, base) {
				t.Errorf("a request leaves the site: %s", e.Request.URL)
			}
		})
	var listener sync.WaitGroup
	listener.Go(listen)
	t.Cleanup(func() {
		stop()
		listener.Wait()
		if requests == 0 {
			t.Error("no request was seen, so none was checked")
		}
	})
	page.MustNavigate(base + name).MustWaitLoad()
	return tab{page, t}
}

func (b tab) press(keys ...input.Key) {
	b.t.Helper()
	must(b.t, b.Keyboard.Type(keys...))
}

// waitUntil asks again if the browser refuses, as it does while it leaves a page.
func (b tab) waitUntil(condition string, args ...any) {
	b.t.Helper()
	for {
		err := b.Wait(rod.Eval(condition, args...))
		if refusal := new(cdp.Error); !errors.As(err, &refusal) {
			must(b.t, err)
			return
		}
	}
}

// waitForPick waits until a page has loaded and lit up a column.
func (b tab) waitForPick(name string) {
	b.waitUntil(`name => document.querySelector(".picked title")?.textContent === name`, name)
}

// wantLit compares the names of the drawing's columns that have some classes.
func (b tab) wantLit(classes string, want ...string) {
	b.t.Helper()
	var got []string
	for _, title := range b.MustElements(".column" + classes + " title") {
		got = append(got, title.MustProperty("textContent").Str())
	}
	slices.Sort(got)
	if !slices.Equal(got, want) {
		b.t.Errorf("%s: got %q, want %q", classes, got, want)
	}
}

func (b tab) wantText(selector, want string) {
	b.t.Helper()
	if got := b.MustElement(selector).MustText(); !strings.Contains(got, want) {
		b.t.Errorf("%s: got %q, want %q in it", selector, got, want)
	}
}

func (b tab) wantWayOfAmount() {
	b.t.Helper()
	b.waitForPick("silver.orders.amount")
	b.wantLit(".upstream.strong", "raw.checkouts.amount")
	b.wantLit(".upstream.weak", "raw.checkouts.currency", "raw.checkouts.customer_id", "raw.checkouts.order_id",
		"the rows of raw.checkouts", "the rows of silver.orders")
	b.wantLit(".downstream.strong", "gold.country_totals.total", "gold.daily_revenue.revenue", "s3://shop-lake/gold/order_values.value")
	b.wantText(".trail .downstream", "amount * 1.2")
}

func followByMouse(b tab) {
	b.MustElement("#search").MustClick().MustInput("amount")
	b.MustElementR("#results a", "silver.orders").MustClick()
	b.wantWayOfAmount()
	b.MustElement(`.column[href$="gold.daily_revenue.country"]`).MustClick()
	b.waitForPick("gold.daily_revenue.country")
	b.MustElement(".trail .upstream .cut a").MustClick()
	b.waitUntil(`() => document.querySelector("h1")?.textContent === "daily_revenue"`)
	b.waitForPick("gold.daily_revenue.country")
	b.wantLit(".upstream.strong", "s3://shop-landing/crm/customers.country", "silver.customers.country")
}

func followByKeyboard(b tab) {
	b.press(input.Slash)
	b.press([]input.Key("amount")...)
	b.MustElement("#results a")
	b.press(input.ArrowDown, input.Enter)
	b.wantWayOfAmount()
	b.press(input.ArrowRight, input.ArrowRight, input.Enter)
	b.waitForPick("gold.daily_revenue.revenue")
	b.wantLit(".downstream.strong", "gold.country_totals.total")
	b.press(input.Tab, input.Enter)
	b.waitUntil(`() => document.querySelector("h1")?.textContent === "daily_revenue"`)
	b.waitForPick("gold.daily_revenue.revenue")
	b.press(input.Escape)
	b.wantLit(".strong")
}

func TestInChromium(t *testing.T) {
	browser := startChromium(t)
	siteOf := func(tree repotest.Tree) (dir, address string) {
		dir = filepath.Join(t.TempDir(), "a site")
		must(t, write(t, dir, contentOf(t, tree)))
		return dir, (&url.URL{Scheme: "file", Path: filepath.ToSlash(dir) + "/"}).String()
	}
	dir, shop := siteOf(repotest.Shop(t))
	server := httptest.NewServer(http.StripPrefix("/team/catalog/", http.FileServer(http.Dir(dir))))
	t.Cleanup(server.Close)

	for from, base := range map[string]string{"a disk": shop, "a host": server.URL + "/team/catalog/"} {
		t.Run("by mouse from "+from, func(t *testing.T) { followByMouse(openTab(t, browser, base, "index.html")) })
		t.Run("by keyboard from "+from, func(t *testing.T) { followByKeyboard(openTab(t, browser, base, "index.html")) })
	}
	t.Run("a circle and a missing plan", func(t *testing.T) {
		_, base := siteOf(portTree(t))
		b := openTab(t, browser, base, "contract-calls.html#c-port.calls.ship")
		b.waitForPick("port.calls.ship")
		b.wantText(".trail .downstream", "port.rebates.ship")
		b.MustElement(`.column[href$="port.calls.master.name"]`).MustClick()
		b.wantText(".trail .downstream", "contract 'letters' reads it, but it has no recorded plan")
	})
	t.Run("text stays text", func(t *testing.T) {
		_, base := siteOf(oddTree())
		b := openTab(t, browser, base, "index.html")
		b.MustElement("#search").MustInput("gold.a.</title>")
		b.wantText("#results a", "<img src=x onerror=boom()>")
		b.press(input.Enter)
		b.wantText(".trail header", "<img src=x onerror=boom()>")
	})
	t.Run("a dark phone", func(t *testing.T) {
		const width = 360
		b := openTab(t, browser, shop, "index.html")
		b.MustSetViewport(width, 740, 1, false)
		background := func() string { return b.MustEval(`() => getComputedStyle(document.body).backgroundColor`).Str() }
		before := background()
		b.MustElement("#theme").MustClick()
		for _, name := range []string{"index.html", "contracts.html", "lineage.html", "contract-customers.html", "tag-pii.html"} {
			b.MustNavigate(shop + name).MustWaitLoad()
			if got := b.MustEval(`() => document.documentElement.scrollWidth`).Int(); got > width || background() == before {
				t.Errorf("%s is %d pixels wide, on %s", name, got, background())
			}
		}
	})
}
