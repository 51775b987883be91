// Package odcs turns a contract in the Open Data Contract Standard, v3, into one in Invaract's format.
// Each node keeps its position in the original file.
//
// Nothing is lost in silence. A key is converted, or is documentation (keys.go), or becomes an Omission,
// or gets a warning (checkkeys.go).
package odcs

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"

	"github.com/invaract/invaract-lint/internal/formats/yamldoc"
	"github.com/invaract/invaract-lint/internal/suggest"
)

type node = yamldoc.Node

const kind = "DataContract"

// Is reports whether a document says that it is an ODCS contract, however it spells that.
func Is(root *node) bool {
	if root.Entry("outputs") != nil || root.Entry("apiVersion") == nil {
		return false
	}
	return suggest.Nearest(root.Get("kind").String(), []string{kind}) != ""
}

type converter struct {
	*yamldoc.Reader
	root *node
	// server gives the contract its locations, and dialect its physical types. It may be nil.
	server    *node
	dialect   string
	omissions Omissions
}

// Convert returns the contract, and what has no counterpart in it. What breaks ODCS itself is reported to r.
// In root, variables are replaced by their defaults.
func Convert(r *yamldoc.Reader, root *node) (*node, Omissions) {
	c := &converter{Reader: r, root: root}
	if c.checkHeader() {
		checkKeys(r, root)
	}
	c.applyDefaults()
	c.chooseServer()

	converted := yamldoc.NewMap().At(root)
	converted.Set("id", asText(root.Get("id")))
	converted.Set("version", c.version())
	converted.Set("status", asText(root.Get("status")))
	c.setExtensions(converted)

	var datasets []*dataset
	for object := range c.Maps(root.Get("schema")) {
		datasets = append(datasets, c.dataset(object, len(datasets)))
	}
	c.serviceLevels(datasets)
	var outputs *node
	for _, d := range datasets {
		outputs = outputs.Append(c.output(d))
	}
	return converted.Set("outputs", outputs), c.omissions
}

// checkHeader reports whether the document is of a version whose keys are known.
func (c *converter) checkHeader() bool {
	if n := c.root.Get("kind"); n.String() != kind {
		c.Fail(cmp.Or(n, c.root), fmt.Sprintf("ODCS has no kind '%s'", n), "Write "+kind+".")
	}
	version := c.root.Entry("apiVersion")
	if !strings.HasPrefix(version.String(), "v3.") {
		c.Fail(cmp.Or(version, c.root), fmt.Sprintf("ODCS %s is not supported", version),
			"Convert the contract to ODCS v3.0, v3.1 or v3.2.")
		return false
	}
	return true
}

var versionNumber = regexp.MustCompile(`\d{1,9}`)

// version takes the first three numbers of whatever the version is.
func (c *converter) version() *node {
	n := c.root.Get("version")
	if n == nil || n.Kind != yamldoc.Scalar {
		return n
	}
	numbers := versionNumber.FindAllString(n.Text, 3)
	if numbers == nil {
		c.omit(wholeContract, "the version '%s', which has no number and counts as 0.0.0", n.Text)
	}
	numbers = append(numbers, "0", "0", "0")
	return yamldoc.NewText(strings.Join(numbers[:3], ".")).At(n)
}
