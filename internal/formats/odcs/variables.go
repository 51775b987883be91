package odcs

import (
	"regexp"
	"strings"
)

// variable matches ${NAME} and ${NAME:-default}, which v3.2 allows in any text.
var variable = regexp.MustCompile(`\$\{([A-Za-z_]\w*)(:-([^}]*))?\}`)

func hasVariable(n *node) bool {
	return strings.Contains(n.String(), "${") && variable.MatchString(n.Text)
}

// applyDefaults gives each variable its default, since a verdict must not depend on the environment.
// One without a default stays as it is written. The extensions keep theirs.
func (c *converter) applyDefaults() {
	for _, key := range []string{"status", "servers", "schema", "tags", "slaProperties", "slaDefaultElement"} {
		if n := c.root.Get(key); n != nil {
			c.applyDefaultsIn(n)
		}
	}
}

func (c *converter) applyDefaultsIn(n *node) {
	for child := range n.All {
		c.applyDefaultsIn(child)
	}
	if !strings.Contains(n.Text, ":-") {
		return
	}
	n.Text = variable.ReplaceAllStringFunc(n.Text, func(reference string) string {
		parts := variable.FindStringSubmatch(reference)
		name, hasDefault, fallback := parts[1], parts[2] != "", parts[3]
		if !hasDefault {
			return reference
		}
		c.omit(wholeContract, "values of the variable %s other than its default", name)
		return fallback
	})
}
