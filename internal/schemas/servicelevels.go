package schemas

import (
	"slices"

	"github.com/invaract/invaract-lint/internal/keys"
)

var freshnessKeys = keys.List{
	{Name: "field", Type: keys.Text, Required: true, Help: "The top-level date or timestamp field that gives the age."},
	{Name: "maxAge", Type: keys.Text.With("pattern", `^\d+ ?[smhd]$`), Required: true,
		Help: "How old the newest value may be, such as 30m, 6h or 2d."},
}

var rowCountKeys = keys.List{
	{Name: "min", Type: keys.Integer, Help: "The fewest rows that are allowed."},
	{Name: "max", Type: keys.Integer, Help: "The most rows that are allowed."},
}

var thresholdKeys = slices.Concat(keys.List{
	{Name: "metric", Type: keys.Choice("nullValues", "missingValues", "invalidValues", "duplicateValues"), Required: true,
		Help: "Which rows are counted."},
	{Name: "fields", Type: keys.ListOf(keys.Text).NotEmpty(), Required: true,
		Help: "The top-level field that is measured. Only duplicateValues takes several."},
	{Name: "values", Type: keys.ListOf(keys.Scalar).NotEmpty(),
		Help: "For missingValues, what counts as missing besides NULL. For invalidValues, the valid values."},
	{Name: "regex", Type: keys.Text,
		Help: "For invalidValues, a Java regular expression that a valid value matches as a whole."},
	{Name: "unit", Type: keys.Choice("rows", "percent"), Help: "What the bounds are given in. By default, rows."},
}, bounds(keys.Number, "this many rows, or this share of them"))
