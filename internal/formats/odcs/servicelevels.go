package odcs

import (
	"cmp"
	"fmt"
	"math"
	"math/big"
	"regexp"
	"slices"
	"strings"

	"github.com/invaract/invaract-lint/internal/formats/yamldoc"
)

// freshness bounds the age of a field's newest value.
type freshness struct {
	field   *field
	seconds int64
	at      *node
}

const (
	minute = 60
	hour   = 60 * minute
	day    = 24 * hour
)

var (
	freshnessNames = []string{"latency", "ly", "freshness"}
	secondsByUnit  = map[string]int64{
		"s": 1, "sec": 1, "second": 1,
		"m": minute, "min": minute, "minute": minute,
		"h": hour, "hr": hour, "hour": hour,
		"d": day, "day": day,
		"w": 7 * day, "week": 7 * day,
		"y": 365 * day, "yr": 365 * day, "year": 365 * day,
	}
	amountWithUnit = regexp.MustCompile(`^(\d{1,12}(?:\.\d{1,12})?) *([a-z]+)$`)
	// isoDuration leaves out P1M, which is a month.
	isoDuration = regexp.MustCompile(`^p(\d+[dwy])$|^pt(\d+[hms])$`)
	// pathByID matches schema/ID/properties/ID.
	pathByID = regexp.MustCompile(`^/?schema/([^/]+)/properties/([^/]+)$`)
)

// serviceLevels gives each dataset its freshness. No other of the slaProperties can be seen in the rows.
func (c *converter) serviceLevels(datasets []*dataset) {
	levels := c.ofKind(c.root.Get("slaProperties"), yamldoc.List)
	if levels == nil {
		return
	}
	elements := newElementIndex(datasets)
	for level := range levels.All {
		if c.ofKind(level, yamldoc.Map) == nil {
			continue
		}
		name := level.Get("property").String()
		isFreshness := slices.Contains(freshnessNames, strings.ToLower(name))
		paths := cmp.Or(level.Get("element"), c.root.Get("slaDefaultElement")).String()
		for path := range strings.SplitSeq(paths, ",") {
			d, f := elements.find(strings.TrimSpace(path))
			at := allDatasets
			if f != nil {
				at = f.place
			} else if d != nil {
				at = d.place
			}
			if !isFreshness {
				c.omitPromise(at, promiseOf(level), "the service level "+cmp.Or(name, "without a property"))
			} else if obstacle := d.limitAge(f, level); obstacle != "" {
				c.omitPromise(at, promiseOf(level), "the service level "+name+", "+obstacle)
			}
		}
	}
}

// lifeDates lists the service levels that are announcements, as a deprecation is.
var lifeDates = []string{"generalavailability", "ga", "endofsupport", "es", "endoflife", "el"}

func promiseOf(level *node) string {
	if slices.Contains(lifeDates, strings.ToLower(level.Get("property").String())) {
		return ""
	}
	return strings.ToLower(valuesOf(level, "property", "value", "valueExt", "unit"))
}

// limitAge returns what keeps a service level from being the dataset's freshness, or "". The field may be nil.
func (d *dataset) limitAge(f *field, level *node) (obstacle string) {
	seconds, ok := secondsOf(level)
	switch {
	case f == nil || !f.isTemporal():
		return "whose element is no top-level date or timestamp"
	case !ok:
		return "whose value and unit are no length of time"
	case d.freshness != nil && d.freshness.field != f:
		return "on a second property"
	case d.freshness == nil || seconds < d.freshness.seconds:
		d.freshness = &freshness{field: f, seconds: seconds, at: level}
	}
	return ""
}

// secondsOf reads a value and a unit, or a value such as 6h or PT6H.
func secondsOf(level *node) (seconds int64, ok bool) {
	text := strings.ToLower(strings.TrimSpace(level.Get("value").String() + level.Get("unit").String()))
	match := amountWithUnit.FindStringSubmatch(isoDuration.ReplaceAllString(text, "$1$2"))
	if match == nil || level.Get("valueExt") != nil {
		return 0, false
	}
	unit := match[2]
	if len(unit) > len("ms") {
		unit = strings.TrimSuffix(unit, "s")
	}
	amount, _ := new(big.Rat).SetString(match[1])
	amount.Mul(amount, big.NewRat(secondsByUnit[unit], 1))
	seconds = clamped(amount.Num())
	return seconds, amount.IsInt() && 0 < seconds && seconds <= math.MaxInt32
}

func (f *freshness) node() *node {
	if f == nil {
		return nil
	}
	units := []string{"d", "h", "m", "s"}
	unit := units[slices.IndexFunc(units, func(unit string) bool { return f.seconds%secondsByUnit[unit] == 0 })]
	n := yamldoc.NewMap().At(f.at)
	n.Set("field", asText(f.field.name))
	return n.Set("maxAge", yamldoc.NewText(fmt.Sprint(f.seconds/secondsByUnit[unit])+unit))
}

// elementIndex finds what a service level's element names.
type elementIndex struct {
	// byName holds each dataset under its name, its physical name and its id.
	byName map[string]*dataset
	// only is the contract's one dataset, whose name may be left out. It is nil if there are several.
	only *dataset
}

func newElementIndex(datasets []*dataset) elementIndex {
	index := elementIndex{byName: map[string]*dataset{}}
	for _, key := range []string{"id", "physicalName", "name"} {
		for _, d := range datasets {
			if name := d.object.Get(key).String(); name != "" {
				index.byName[name] = d
			}
		}
	}
	if len(datasets) == 1 {
		index.only = datasets[0]
	}
	return index
}

// find returns as much as a path is found to name: a dataset and its field, a dataset, or nothing.
func (index elementIndex) find(path string) (*dataset, *field) {
	path = pathByID.ReplaceAllString(path, "$1.$2")
	if index.only != nil && index.only.field(path) != nil {
		return index.only, index.only.field(path)
	}
	// An object's name may hold dots too.
	for i, r := range path {
		if r != '.' {
			continue
		}
		if d := index.byName[path[:i]]; d != nil {
			return d, d.field(path[i+1:])
		}
	}
	return index.byName[path], nil
}
