package odcs

import (
	"fmt"
	"math/big"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/invaract/invaract-lint/internal/formats/yamldoc"
	"github.com/invaract/invaract-lint/report"
)

// asText keeps a scalar such as NO or 2024 from being taken for a boolean or a number.
func asText(n *node) *node {
	if n == nil || n.Kind != yamldoc.Scalar {
		return n
	}
	return yamldoc.NewText(n.Text).At(n)
}

// isBlank reports whether a node is the empty text that tools write for a key without a value.
func isBlank(n *node) bool { return n.Kind == yamldoc.Scalar && strings.TrimSpace(n.Text) == "" }

// flag returns true as a node, and for false nil, which sets no key.
func flag(isSet bool) *node {
	if !isSet {
		return nil
	}
	return yamldoc.NewPlain("true")
}

// decimalText caps the digits and the exponent, which would otherwise cost memory without bound.
// It is slow to compile, so a run without ODCS does not.
var decimalText = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^[-+]?(\d{1,400}(\.\d{0,400})?|\.\d{1,400})([eE][-+]?\d{1,3})?$`)
})

// numberText returns a number, quoted or not, as decimal text. It returns "" for anything else.
func numberText(n *node) string {
	if n == nil {
		return ""
	}
	text, isNumber := n.Number()
	if !isNumber {
		text = strings.TrimSpace(n.String())
	}
	if !decimalText().MatchString(text) {
		return ""
	}
	return text
}

// number returns the value of a number, quoted or not, or nil.
func number(n *node) *big.Rat {
	if n == nil {
		return nil
	}
	value, _ := new(big.Rat).SetString(numberText(n))
	return value
}

// count returns the value of a whole number that is 0 or more.
func count(n *node) (value int64, ok bool) {
	exact := number(n)
	if exact == nil || !exact.IsInt() || exact.Sign() < 0 || !exact.Num().IsInt64() {
		return 0, false
	}
	return exact.Num().Int64(), true
}

func wholeNumber(value int64) *node { return yamldoc.NewPlain(strconv.FormatInt(value, 10)) }

// listOf is yamldoc.NewList in memory that the reader recycles.
func (c *converter) listOf(items []*node) *node {
	if len(items) == 0 {
		return nil
	}
	list := &node{Kind: yamldoc.List, Line: items[0].Line, Column: items[0].Column, Children: c.Room(len(items))}
	for _, item := range items {
		list.Append(item)
	}
	return list
}

// ofKind returns a node if it is of the kind. For another kind it warns, and returns nil.
func (c *converter) ofKind(n *node, kind yamldoc.Kind) *node {
	if n == nil || n.Kind == kind {
		return n
	}
	message := fmt.Sprintf("expected %s, found %s, which is not read", kind, yamldoc.Describe(n))
	c.Add(report.UnknownValue, n, message, fmt.Sprintf("Write %s.", kind))
	return nil
}

// scalars returns the items of a list that are not null. A lone scalar counts as a list of one.
func (c *converter) scalars(n *node) (all []*node) {
	if n != nil && n.Kind == yamldoc.Scalar {
		return []*node{n}
	}
	for item := range c.ofKind(n, yamldoc.List).All {
		if item.Kind != yamldoc.Null && c.ofKind(item, yamldoc.Scalar) != nil {
			all = append(all, item)
		}
	}
	return all
}
